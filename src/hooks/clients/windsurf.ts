import { fieldsOf } from "../../util/json-value.js";
import type { HookClient } from "../client.js";
import { commandLine } from "../command-line.js";
import { contentOfFile } from "../output.js";
import { edit, read, shell } from "../tools.js";

const ACTIONS = ["run_command", "read_code", "write_code", "mcp_tool_use"];

export const WINDSURF: HookClient = {
  id: "windsurf",
  name: "Windsurf",
  wasRun: false,
  can: { ask: false, rewrite: false, replace: "none" },
  tools: {
    run_command: shell({ command_line: "command", cwd: "folder" }),
    read_code: read({ file_path: "path" }),
    write_code: edit({ file_path: "path", edits: "text" }),
  },

  read({ agent_action_name: name, trajectory_id: sessionId, tool_info }) {
    const [, when, tool = ""] = /^(pre|post)_(.*)/.exec(String(name)) ?? [];
    if (!ACTIONS.includes(tool)) return undefined;
    const { mcp_result, ...info } = fieldsOf(tool_info);
    const mcp =
      tool === "mcp_tool_use" ? { server: String(info.mcp_server_name), tool: String(info.mcp_tool_name) } : undefined;
    const call = { sessionId, cwd: info.cwd, tool, mcp, input: mcp ? (info.mcp_tool_arguments ?? {}) : tool_info };
    if (when === "pre") return { ...call, phase: "call" };
    return { ...call, phase: "result", output: tool === "read_code" ? contentOfFile(info.file_path) : mcp_result };
  },

  answerCall: ({ refusal }) => (refusal ? { stderr: refusal, status: 2 } : {}),

  answerResult: ({ refusal }) => (refusal ? { stderr: refusal, status: 2 } : {}),

  files(launch) {
    const handlers = [{ [launch.platform === "win32" ? "powershell" : "command"]: commandLine(this, launch) }];
    const events = ACTIONS.flatMap((action) => [`pre_${action}`, `post_${action}`]);
    return [{ name: "hooks.json", json: { hooks: Object.fromEntries(events.map((event) => [event, handlers])) } }];
  },
};
