import { fieldsOf, type JsonObject } from "../../util/json-value.js";
import type { CallAnswer, HookEvent, HookReply, McpTool } from "../client.js";
import { decoded } from "../fields.js";
import { splitMcpName } from "../mcp.js";

// Claude Code's format of events and answers, which Codex and VS Code share.

/** The proxy's unlisted tool. No server's tool can have this name, since a dot is never exposed. */
export const HOOK_TOOL = "agent-guard.hook";

const COMMON_FIELDS = ["hook_event_name", "session_id", "cwd", "tool_name", "tool_input", "tool_use_id"];
const RESOURCE_TOOL = /^(?:ReadMcpResourceTool|read_mcp_resource)$/;

export function readEvent(event: JsonObject, mcp = mcpToolOf(event)): HookEvent | undefined {
  const call = {
    sessionId: event.session_id ?? event.sessionId,
    toolUseId: event.tool_use_id,
    cwd: event.cwd,
    tool: event.tool_name,
    mcp,
    input: decoded(event.tool_input),
    isRemote: event.tool_target_is_remote === true,
    durationMs: event.duration_ms,
  };
  switch (event.hook_event_name) {
    case "SessionStart":
      return { phase: "start" };
    case "PreToolUse":
      return { ...call, phase: "call" };
    case "PostToolUse":
      return { ...call, phase: "result", output: event.tool_response };
    case "PostToolUseFailure":
      return { ...call, phase: "result", output: event.error, failed: true };
    default:
      return undefined;
  }
}

export function answerCall({ refusal, question, input }: CallAnswer): HookReply {
  const permissionDecision = refusal ? "deny" : question && "ask";
  if (!permissionDecision && input === undefined) return {};
  return specific("PreToolUse", {
    permissionDecision,
    permissionDecisionReason: refusal ?? question,
    updatedInput: input,
  });
}

export function warnAtStart(text: string): HookReply {
  return { json: { systemMessage: text, ...specific("SessionStart", { additionalContext: text }).json } };
}

export function specific(hookEventName: string, fields: JsonObject): HookReply {
  return { json: { hookSpecificOutput: { hookEventName, ...fields } } };
}

/** A handler that sends the event's common fields, and these others, to the running proxy. */
export function proxyHandler(server: string, client: string, others: readonly string[]): JsonObject {
  const event = Object.fromEntries([...COMMON_FIELDS, ...others].map((field) => [field, `\${${field}}`]));
  return { type: "mcp_tool", server, tool: HOOK_TOOL, input: { client, ...event }, onFailure: "block" };
}

function mcpToolOf({ tool_name, tool_input, mcp_server }: JsonObject): McpTool | undefined {
  const name = String(tool_name);
  if (RESOURCE_TOOL.test(name)) return { server: String(fieldsOf(decoded(tool_input)).server), tool: undefined };
  if (!name.startsWith("mcp__")) return undefined;
  const { name: server } = fieldsOf(decoded(mcp_server));
  return splitMcpName(name.slice("mcp__".length), "__", typeof server === "string" ? [server] : []);
}
