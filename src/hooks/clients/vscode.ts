import { fieldsOf } from "../../util/json-value.js";
import type { HookClient } from "../client.js";
import { commandLine } from "../command-line.js";
import { splitMcpName } from "../mcp.js";
import { contentOfFile } from "../output.js";
import { patch } from "../patch.js";
import { type BuiltIn, conversation, edit, fetchUrl, grep, list, read, shell, WEB_SEARCH, write } from "../tools.js";
import { answerCall, readEvent, specific } from "./claude-format.js";

const MCP_PREFIX = "mcp_";

const TASK = shell({ command: "command", workspaceFolder: "folder" });
/** Its command and arguments stand one level down, in `task`. */
const RUN_TASK: BuiltIn = {
  stepsOf(input) {
    const { task, ...others } = fieldsOf(input);
    return TASK.stepsOf({ ...others, ...fieldsOf(task) });
  },
  rebuild: (input) => input,
};

export const VSCODE: HookClient = {
  id: "vscode",
  name: "VS Code",
  wasRun: false,
  // Its docs do not say whether the model sees changed input.
  can: { ask: true, rewrite: false, replace: "none" },
  tools: {
    run_in_terminal: { ...shell({ command: "command", explanation: "text", goal: "text" }), keepsFolder: true },
    send_to_terminal: { ...shell({ command: "command" }), keepsFolder: true },
    create_and_run_task: RUN_TASK,
    read_file: read({ filePath: "path" }),
    list_dir: list({ path: "path" }),
    grep_search: grep({ query: "text", includePattern: "text" }),
    create_file: write({ filePath: "path", content: "text" }),
    create_directory: edit({ dirPath: "path" }),
    replace_string_in_file: edit({ filePath: "path", oldString: "text", newString: "text" }),
    multi_replace_string_in_file: edit({ replacements: "text", explanation: "text" }),
    insert_edit_into_file: edit({ filePath: "path", code: "text", explanation: "text" }),
    edit_notebook_file: edit({ filePath: "path", newCode: "text" }),
    apply_patch: patch("input"),
    fetch_webpage: fetchUrl({ urls: "url", query: "text" }),
    github_repo: WEB_SEARCH,
    ...conversation("runSubagent", "manage_todo_list"),
  },

  read(raw) {
    const name = String(raw.tool_name);
    const event = readEvent(
      raw,
      name.startsWith(MCP_PREFIX) ? splitMcpName(name.slice(MCP_PREFIX.length), "_") : undefined,
    );
    if (event?.phase !== "result" || name !== "read_file" || event.output) return event;
    return { ...event, output: contentOfFile(fieldsOf(event.input).filePath) };
  },

  answerCall,

  answerResult({ refusal, note }) {
    if (refusal) return { json: { decision: "block", reason: refusal } };
    return note ? specific("PostToolUse", { additionalContext: note }) : {};
  },

  files(launch) {
    const handlers = [{ type: "command", command: commandLine(this, launch) }];
    const hooks = { PreToolUse: handlers, PostToolUse: handlers };
    return [{ name: "agent-guard-vscode.json", json: { version: 1, hooks } }];
  },
};
