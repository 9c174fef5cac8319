import { fieldsOf, type JsonObject } from "../../util/json-value.js";
import type { HookClient, McpTool } from "../client.js";
import { commandLine } from "../command-line.js";
import { decoded, firstOf } from "../fields.js";
import { contentOfFile, withheld } from "../output.js";
import { conversation, edit, fetchUrl, grep, list, read, remove, shell, WEB_SEARCH, write } from "../tools.js";

const EVENTS = ["preToolUse", "beforeMCPExecution", "postToolUse", "postToolUseFailure"];
const MCP_PREFIX = "MCP:";
const RUNS_PROXY = /agent-guard(?:\.js)?["']? run /;

export const CURSOR: HookClient = {
  id: "cursor",
  name: "Cursor",
  wasRun: false,
  // preToolUse does not enforce "ask", and its docs do not say whether the model sees changed input.
  can: { ask: false, rewrite: false, replace: "mcp" },
  tools: {
    Shell: shell({ command: "command", working_directory: "folder", cwd: "folder", description: "text" }),
    Read: read({ file_path: "path", path: "path" }),
    Glob: list({ target_directory: "path", glob_pattern: "text" }),
    Grep: grep({ file_path: "path", path: "path", pattern: "text", glob: "text" }),
    Write: write({ file_path: "path", path: "path", content: "text", contents: "text" }),
    StrReplace: edit({ file_path: "path", path: "path", old_string: "text", new_string: "text" }),
    Delete: remove({ file_path: "path", path: "path" }),
    WebFetch: fetchUrl({ url: "url" }),
    WebSearch: WEB_SEARCH,
    ...conversation("Task"),
  },

  read(event) {
    const name = String(event.tool_name);
    const input = decoded(event.tool_input);
    const cwd = event.cwd || firstOf(event.workspace_roots);
    const common = { sessionId: event.conversation_id, cwd, tool: event.tool_name, input, durationMs: event.duration };
    // Only beforeMCPExecution names the server, and it has no id to be joined by.
    const mcp = name.startsWith(MCP_PREFIX) ? { server: undefined, tool: name.slice(MCP_PREFIX.length) } : undefined;
    const call = { ...common, mcp, toolUseId: mcp ? undefined : event.tool_use_id };
    switch (event.hook_event_name) {
      case "preToolUse":
        return mcp ? { phase: "duplicate" } : { ...call, phase: "call" };
      case "beforeMCPExecution":
        return { ...common, phase: "call", mcp: mcpToolOf(event) };
      case "postToolUse": {
        const { file_path, path } = fieldsOf(input);
        const output = name === "Read" ? contentOfFile(file_path ?? path) : "";
        return { ...call, phase: "result", output: output || decoded(event.tool_output) };
      }
      case "postToolUseFailure":
        return { ...call, phase: "result", output: event.error_message, failed: true };
      default:
        return undefined;
    }
  },

  // It takes no output at all for a failure.
  answerCall: ({ refusal }) => ({
    json: refusal ? { permission: "deny", user_message: refusal, agent_message: refusal } : {},
  }),

  answerResult: ({ refusal, output, note }, event) => ({
    json: {
      updated_mcp_tool_output: refusal && event.mcp ? withheld(event.output, refusal) : output,
      additional_context: refusal ?? note,
    },
  }),

  files(launch) {
    const handlers = [{ command: commandLine(this, launch), failClosed: true }];
    const hooks = Object.fromEntries(EVENTS.map((event) => [event, handlers]));
    return [{ name: "hooks.json", json: { version: 1, hooks } }];
  },
};

/** Older versions give only the server's command or address. */
function mcpToolOf({ mcp_server_name: name, command, url, tool_name }: JsonObject): McpTool {
  const server = name ?? (RUNS_PROXY.test(String(command)) ? "agent-guard" : "mcp");
  return { server: String(server), tool: String(tool_name), isLocal: Boolean(command) && !url };
}
