import { fieldsOf, isObject } from "../../util/json-value.js";
import type { HookClient, HookReply } from "../client.js";
import { commandLine } from "../command-line.js";
import { decoded, firstOf } from "../fields.js";
import { splitMcpName } from "../mcp.js";
import { patch } from "../patch.js";
import { conversation, edit, fetchUrl, grep, read, shell } from "../tools.js";

const EVENTS = ["PreToolUse", "PostToolUse"];
/** These tools also take their list bare, or one item of it. */
const LIST_KEYS = new Map([
  ["run_commands", "commands"],
  ["read_files", "files"],
  ["search_codebase", "queries"],
]);

export const CLINE: HookClient = {
  id: "cline",
  name: "Cline",
  wasRun: false,
  // Only its command line takes changed input, and only the run as a whole can be stopped.
  can: { ask: false, rewrite: false, replace: "none" },
  tools: {
    run_commands: { ...shell({ commands: "command", command: "command" }), keepsFolder: true },
    read_files: read({ files: "path" }),
    search_codebase: grep({ queries: "text" }),
    editor: edit({ path: "path", old_text: "text", new_text: "text" }),
    apply_patch: patch("input"),
    fetch_web_content: fetchUrl({}),
    ...conversation("ask_question", "submit_and_exit"),
  },

  read({ taskId, sessionContext, workspaceRoots, preToolUse, postToolUse, tool_call, tool_result }) {
    if (!preToolUse && !postToolUse) return undefined;
    const { toolName: tool, parameters, result, success, executionTimeMs } = fieldsOf(preToolUse ?? postToolUse);
    // Only the command line sends these. `parameters` has every value as a string.
    const { id: toolUseId, input: exact } = fieldsOf(tool_call ?? tool_result);
    const given = exact ?? Object.fromEntries(Object.entries(fieldsOf(parameters)).map(decodeList));
    const listKey = LIST_KEYS.get(String(tool));
    const call = {
      sessionId: fieldsOf(sessionContext).rootSessionId ?? taskId,
      toolUseId,
      cwd: firstOf(workspaceRoots),
      tool,
      mcp: splitMcpName(String(tool), "__"),
      input: listKey && !isObject(given) ? { [listKey]: given } : given,
    };
    if (preToolUse) return { ...call, phase: "call" };
    return {
      ...call,
      phase: "result",
      output: decoded(result),
      failed: success === false,
      durationMs: executionTimeMs,
    };
  },

  answerCall: ({ refusal }) => (refusal ? cancel(refusal) : { json: { cancel: false } }),

  answerResult: ({ refusal, note }) =>
    refusal ? cancel(refusal) : { json: { cancel: false, contextModification: note } },

  fail: cancel,

  files(launch) {
    const isWindows = launch.platform === "win32";
    const text = `${isWindows ? "\ufeff" : "#!/bin/sh\n"}# Written by agent-guard init, which replaces it.\n${commandLine(this, launch)}\n`;
    return EVENTS.map((event) => ({ name: isWindows ? `${event}.ps1` : event, text, isExecutable: true }));
  },
};

function cancel(errorMessage: string): HookReply {
  return { json: { cancel: true, errorMessage } };
}

/** A file's new text may be JSON too, and stays text. */
function decodeList([key, value]: [string, unknown]): [string, unknown] {
  return [key, key.endsWith("_text") ? value : decoded(value)];
}
