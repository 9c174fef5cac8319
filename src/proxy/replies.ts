import type { CallEnding } from "../guard/message.js";
import type { Refused } from "../guard/verdict.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { stringifyJson } from "../wire/json.js";
import { ErrorCode, failure, type Reply } from "../wire/message.js";
import type { Definition } from "./lists.js";
import { NOTE_KEY, withRoomForNote } from "./note.js";
import { fitsOutputSchema } from "./output-schema.js";

const UNFIT =
  "Agent Guard: the call succeeded, but its structured result does not fit the tool's schema once it is masked or flagged.";

/**
 * A tool's refusal is a result, so that the model reads it. Clients would check `structuredContent` against the schema.
 */
export function refusal(method: string, { text }: Refused): Reply {
  return method === "tools/call"
    ? { result: { content: [{ type: "text", text }], isError: true } }
    : failure(ErrorCode.blocked, text);
}

/** Adds the guard's note as a result's last block. */
export function withNote(method: string, reply: Reply, note: string | undefined): Reply {
  if (note === undefined || "error" in reply) return reply;
  const block = { type: "text", text: note };
  if (method === "tools/call") return { result: withLast(reply.result, "content", block) };
  if (method === "prompts/get") return { result: withLast(reply.result, "messages", { role: "user", content: block }) };
  if (method !== "resources/read") return reply;
  return {
    result: withLast(reply.result, "contents", { uri: "agent-guard:note", mimeType: "text/plain", text: note }),
  };
}

/**
 * Adds the note to a tool's structured result. Where that, or masking, breaks the tool's output schema,
 * the data goes out as the text of an error result instead.
 */
export async function keptValid(checked: JsonObject, tool: Definition, note: string | undefined): Promise<Reply> {
  const { structuredContent, ...result } = checked;
  if (!isObject(structuredContent)) return { result: checked };
  const noted = note === undefined ? structuredContent : { ...structuredContent, [NOTE_KEY]: note };
  const { outputSchema } = withRoomForNote(tool);
  if (outputSchema === undefined || (await fitsOutputSchema(outputSchema, noted))) {
    return { result: { ...result, structuredContent: noted } };
  }
  return {
    result: {
      ...withLast(result, "content", { type: "text", text: `${UNFIT}\n${stringifyJson(structuredContent)}` }),
      isError: true,
    },
  };
}

export function endingOf(reply: Reply, sentAt: number): CallEnding {
  const durationMs = performance.now() - sentAt;
  if ("error" in reply) return { failed: true, reason: reply.error.message, durationMs };
  if (reply.result.isError !== true) return { failed: false, durationMs };
  const [first] = Array.isArray(reply.result.content) ? reply.result.content : [];
  return { failed: true, reason: typeof first?.text === "string" ? first.text : undefined, durationMs };
}

function withLast(result: JsonObject, key: string, item: JsonObject): JsonObject {
  return { ...result, [key]: [...(Array.isArray(result[key]) ? result[key] : []), item] };
}
