import { fieldsOf, isObject } from "../../util/json-value.js";
import type { HookClient } from "../client.js";
import { commandLine } from "../command-line.js";
import { framed, joinParagraphs, textOf } from "../output.js";
import { conversation, edit, fetchUrlsIn, grep, list, read, shell, WEB_SEARCH, write } from "../tools.js";
import { specific } from "./claude-format.js";

const FRAME = {
  head: /^(?:<untrusted_context>\n)?(?:Output: )?/,
  tail: /(?:\nExit Code: \d+)?(?:\nProcess Group PGID: \d+)?\n<\/untrusted_context>$/,
};
/** Only a denial can take a result's place, and the model gets it as an error. */
const NOT_AN_ERROR = "The call ran, so do not repeat it. This is its result, with secrets masked:";

export const GEMINI_CLI: HookClient = {
  id: "gemini-cli",
  name: "Gemini CLI",
  wasRun: true,
  // Without a user, its question waits for ever.
  can: { ask: false, rewrite: true, replace: "all" },
  tools: {
    run_shell_command: shell({ command: "command", dir_path: "folder", description: "text" }),
    read_file: read({ file_path: "path" }),
    read_many_files: read({ include: "path", exclude: "text" }),
    list_directory: list({ dir_path: "path" }),
    glob: list({ dir_path: "path", pattern: "text" }),
    grep_search: grep({ dir_path: "path", pattern: "text" }),
    write_file: write({ file_path: "path", content: "text" }),
    replace: edit({ file_path: "path", old_string: "text", new_string: "text", instruction: "text" }),
    web_fetch: fetchUrlsIn("prompt"),
    google_web_search: WEB_SEARCH,
    ...conversation("invoke_agent", "complete_task", "write_todos", "ask_user", "update_topic"),
  },
  editAdvice:
    "Change such a file with replace or write_file, with each placeholder exactly as it is, and the real value is restored.",

  read({ hook_event_name: name, session_id: sessionId, cwd, tool_name: tool, tool_input: input, ...event }) {
    const { mcp_context: context } = event;
    const mcp = isObject(context)
      ? { server: String(context.server_name), tool: String(context.tool_name), isLocal: Boolean(context.command) }
      : undefined;
    const call = { sessionId, cwd, tool, mcp, input };
    if (name === "BeforeTool") return { ...call, phase: "call" };
    if (name !== "AfterTool") return undefined;
    const { llmContent, error } = fieldsOf(event.tool_response);
    const output = framed(fieldsOf(error).message ?? llmContent, FRAME);
    return { ...call, phase: "result", output, failed: Boolean(error) };
  },

  answerCall({ refusal, input }) {
    if (refusal) return { json: { decision: "deny", reason: refusal } };
    return input === undefined ? {} : specific("BeforeTool", { tool_input: input });
  },

  answerResult({ refusal, output, note }) {
    const reason = refusal ?? (output === undefined ? undefined : joinParagraphs(NOT_AN_ERROR, textOf(output), note));
    if (reason) return { json: { decision: "deny", reason } };
    return note ? specific("AfterTool", { additionalContext: note }) : {};
  },

  files(launch) {
    const groups = [{ hooks: [{ type: "command", name: "agent-guard", command: commandLine(this, launch) }] }];
    return [{ name: "settings.json", json: { hooks: { BeforeTool: groups, AfterTool: groups } } }];
  },
};
