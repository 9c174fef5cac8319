import { fieldsOf, isObject } from "../../util/json-value.js";
import type { HookClient, ToolEvent } from "../client.js";
import { commandLine } from "../command-line.js";
import { decoded } from "../fields.js";
import { withheld } from "../output.js";
import { conversation, edit, fetchUrl, grep, list, read, shell, WEB_SEARCH, write } from "../tools.js";
import { answerCall, proxyHandler, readEvent, specific, warnAtStart } from "./claude-format.js";

const STRICT_NOTICE =
  "Agent Guard: --strict-mcp-config leaves out the entry that answers its hooks, so every call is refused unless " +
  "--mcp-config lists that entry. To mend this, the user should run: agent-guard init --standalone-hooks";

export const CLAUDE_CODE: HookClient = {
  id: "claude-code",
  name: "Claude Code",
  wasRun: true,
  can: { ask: true, rewrite: true, replace: "successes" },
  tools: {
    Bash: shell({ command: "command", description: "text" }),
    PowerShell: shell({ command: "command", description: "text" }),
    Monitor: shell({ command: "command", description: "text" }),
    Read: read({ file_path: "path" }),
    Glob: list({ path: "path", pattern: "text" }),
    Grep: grep({ path: "path", pattern: "text", glob: "text" }),
    Write: write({ file_path: "path", content: "text" }),
    Edit: edit({ file_path: "path", old_string: "text", new_string: "text" }),
    MultiEdit: edit({ file_path: "path", edits: "text" }),
    NotebookEdit: edit({ notebook_path: "path", new_source: "text" }),
    WebFetch: fetchUrl({ url: "url", prompt: "text" }),
    WebSearch: WEB_SEARCH,
    ...conversation("Agent", "Task", "TodoWrite", "TaskCreate", "TaskUpdate", "AskUserQuestion", "ExitPlanMode"),
  },
  // It looks for old_string in the file before any hook runs.
  editAdvice:
    "Edit cannot find a placeholder, so keep them out of old_string and match the text beside them. " +
    "Or Write the whole file with each placeholder exactly as it is, and the real value is restored.",

  read(raw) {
    const event = readEvent(raw);
    return event?.phase === "result" && !event.failed ? { ...event, output: outputOf(event) } : event;
  },

  answerCall,

  answerResult({ refusal, output, note }, event) {
    if (event.failed)
      return (refusal ?? note) ? specific("PostToolUseFailure", { additionalContext: refusal ?? note }) : {};
    if (refusal)
      return specific("PostToolUse", {
        updatedToolOutput: withheld(event.output, refusal),
        additionalContext: refusal,
      });
    return (output ?? note) ? specific("PostToolUse", { updatedToolOutput: output, additionalContext: note }) : {};
  },

  warnAtStart,

  files(launch) {
    const { server, platform } = launch;
    const shell = platform === "win32" ? { shell: "powershell" } : {};
    const command = { type: "command", command: commandLine(this, launch), ...shell };
    const on = (...fields: string[]) => [
      {
        hooks: [server ? proxyHandler(server, this.id, ["mcp_server", ...fields]) : { ...command, onFailure: "block" }],
      },
    ];
    // A proxy that does not start cannot say why.
    const atStart = [commandLine(this, launch, warnAtStart), ...(platform === "win32" ? [] : [strictNoticeLine()])];
    const hooks = {
      PreToolUse: on(),
      PostToolUse: on("tool_response", "duration_ms"),
      PostToolUseFailure: on("error", "duration_ms"),
      ...(server && { SessionStart: atStart.map((line) => ({ hooks: [{ ...command, command: line }] })) }),
    };
    return [{ name: "settings.json", json: { hooks } }];
  },
};

/**
 * Claude Code cannot fall back from an `mcp_tool` hook to a command, and the words of its refusal are its own. So a
 * run that leaves the entry out is told how to mend that as it starts.
 */
function strictNoticeLine(): string {
  const answer = JSON.stringify(warnAtStart(STRICT_NOTICE).json);
  return `case $(ps -ww -o args= -p $PPID 2>&1) in *--strict-mcp-config*) echo '${answer}';; esac`;
}

/** Over MCP every result comes as a string, also one that is really an object or a list of content blocks. */
function outputOf({ output, mcp }: ToolEvent): unknown {
  const value = decoded(output);
  const isBlocks = Array.isArray(value) && value.length > 0 && value.every((block) => isContentBlock(block));
  if (mcp?.tool !== undefined) return isBlocks ? value : output;
  // An edit's result carries the whole file, which the model is not shown.
  return isObject(value) && typeof value.originalFile === "string" ? { ...value, originalFile: "" } : value;
}

function isContentBlock(block: unknown): boolean {
  const { type, text, source } = fieldsOf(block);
  return type === "text" ? typeof text === "string" : source !== undefined;
}
