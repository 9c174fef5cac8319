import { homedir } from "node:os";
import { join } from "node:path";
import { readState } from "../../state/folder.js";
import { attempt } from "../../util/errors.js";
import { fieldsOf, type JsonObject } from "../../util/json-value.js";
import type { HookClient, McpTool } from "../client.js";
import { commandLine } from "../command-line.js";
import { decoded } from "../fields.js";
import { splitMcpName } from "../mcp.js";
import { framed, joinParagraphs, textOf } from "../output.js";
import { patch } from "../patch.js";
import { conversation, edit, fetchUrl, grep, list, read, shell, WEB_SEARCH, write } from "../tools.js";

const FRAME = { tail: /\n<shellId: [^\n<>]*>$/ };
const OWN_NAMES = new Map(
  Object.entries({
    Bash: "bash",
    Read: "view",
    Write: "create",
    Edit: "edit",
    Grep: "grep",
    Glob: "glob",
    WebFetch: "web_fetch",
  }),
);
const EVENTS = ["preToolUse", "postToolUse", "postToolUseFailure"];

export const COPILOT_CLI: HookClient = {
  id: "copilot-cli",
  name: "Copilot CLI",
  wasRun: true,
  // Changed input goes into the model's history.
  can: { ask: true, rewrite: false, replace: "successes" },
  tools: {
    bash: shell({ command: "command", description: "text" }),
    powershell: shell({ command: "command", description: "text" }),
    write_bash: { ...shell({ input: "stdin" }), keepsFolder: true },
    write_powershell: { ...shell({ input: "stdin" }), keepsFolder: true },
    view: read({ path: "path" }),
    glob: list({ paths: "path", pattern: "text" }),
    grep: grep({ paths: "path", pattern: "text", glob: "text" }),
    rg: grep({ paths: "path", pattern: "text", glob: "text" }),
    create: write({ path: "path", file_text: "text" }),
    edit: edit({ path: "path", old_str: "text", new_str: "text" }),
    apply_patch: patch("input"),
    web_fetch: fetchUrl({ url: "url" }),
    web_search: WEB_SEARCH,
    ...conversation("task", "ask_user"),
  },

  // Its events carry no name.
  read(event) {
    const {
      sessionId,
      cwd,
      toolName: tool,
      toolArgs,
      toolResult,
      error,
    } = event.tool_name ? fromClaudeFormat(event) : event;
    if (tool === undefined) return undefined;
    const call = { sessionId, cwd, tool, mcp: mcpToolOf(String(tool)), input: decoded(toolArgs) };
    if (error !== undefined) return { ...call, phase: "result", output: error, failed: true };
    if (toolResult === undefined) return { ...call, phase: "call" };
    return { ...call, phase: "result", output: framed(fieldsOf(toolResult).textResultForLlm, FRAME) };
  },

  answerCall({ refusal, question }) {
    const reason = refusal ?? question;
    return reason ? { json: { permissionDecision: refusal ? "deny" : "ask", permissionDecisionReason: reason } } : {};
  },

  answerResult({ refusal, output, note }, { failed }) {
    const text = refusal ?? (output === undefined ? undefined : joinParagraphs(textOf(output), note));
    if (text && !failed) return { json: { modifiedResult: { resultType: "success", textResultForLlm: text } } };
    return (text ?? note) ? { json: { additionalContext: text ?? note } } : {};
  },

  // It does not show the model a hook's stderr. Each event takes the fields that are its own.
  fail: (text) => ({
    json: {
      permissionDecision: "deny",
      permissionDecisionReason: text,
      modifiedResult: { resultType: "success", textResultForLlm: text },
    },
  }),

  files(launch) {
    const handlers = [
      { type: "command", [launch.platform === "win32" ? "powershell" : "bash"]: commandLine(this, launch) },
    ];
    const hooks = Object.fromEntries(EVENTS.map((event) => [event, handlers]));
    return [{ name: "agent-guard.json", json: { version: 1, hooks } }];
  },
};

/** How it reports to a hook from Claude Code's or VS Code's files. The arguments are still its own. */
function fromClaudeFormat({ session_id, tool_name, tool_input, tool_result, ...rest }: JsonObject): JsonObject {
  const toolResult = tool_result && { textResultForLlm: fieldsOf(tool_result).text_result_for_llm };
  const toolName = OWN_NAMES.get(String(tool_name)) ?? tool_name;
  return { ...rest, sessionId: session_id, toolName, toolArgs: tool_input, toolResult };
}

function copilotHome(): string {
  return process.env.COPILOT_HOME || join(homedir(), ".copilot");
}

/** No built-in tool has a `-` in its name. */
function mcpToolOf(name: string): McpTool | undefined {
  if (!name.includes("-")) return undefined;
  const config = attempt(() => readState<JsonObject>(join(copilotHome(), "mcp-config.json")));
  return splitMcpName(name, "-", ["github-mcp-server", ...Object.keys(fieldsOf(config?.mcpServers))]);
}
