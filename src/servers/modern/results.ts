import { isObject, type JsonObject } from "../../util/json-value.js";
import { stringifyJson } from "../../wire/json.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import { Meta } from "./revision.js";

export function toInitializeResult(discovered: JsonObject, protocolVersion: unknown): JsonObject {
  const { capabilities, instructions, _meta } = discovered;
  const serverInfo = (isObject(_meta) && _meta[Meta.serverInfo]) || { name: "unknown", version: "unknown" };
  return { protocolVersion, capabilities: capabilities ?? {}, serverInfo, ...(instructions ? { instructions } : {}) };
}

/** Removes what only the newer revision knows, and reshapes what an older client would reject. */
export function toLegacyReply(method: string, reply: Reply): Reply {
  if ("error" in reply) return reply;
  const { resultType = "complete", ttlMs: _ttl, cacheScope: _scope, ...fields } = reply.result;
  if (resultType !== "complete") {
    return failure(
      ErrorCode.internal,
      `The server sent a result of the type ${stringifyJson(resultType)}, which is not supported.`,
    );
  }
  const result = withoutModernMeta(fields);
  if (method === "tools/call") return { result: withObjectOutput(result) };
  if (method !== "tools/list" || !Array.isArray(result.tools)) return { result };
  return { result: { ...result, tools: result.tools.map(withObjectSchema) } };
}

export function withoutModernMeta(fields: JsonObject): JsonObject {
  const { _meta, ...rest } = fields;
  if (!isObject(_meta)) return fields;
  const { [Meta.serverInfo]: _server, [Meta.subscriptionId]: _subscription, ...kept } = _meta;
  return Object.keys(kept).length > 0 ? { ...rest, _meta: kept } : rest;
}

/** Older clients reject a whole list over one output schema that does not describe an object. */
function withObjectSchema(tool: unknown): unknown {
  if (!isObject(tool)) return tool;
  const { outputSchema, ...rest } = tool;
  return isObject(outputSchema) && outputSchema.type === "object" ? tool : rest;
}

/** Wraps other structured content as the SDK does for an older client, and makes sure that the model gets to see it. */
function withObjectOutput(result: JsonObject): JsonObject {
  const { structuredContent: value, content } = result;
  if (value === undefined || isObject(value)) return result;
  const blocks = Array.isArray(content) ? content : [];
  const hasText = blocks.some((block) => isObject(block) && block.type === "text");
  return {
    ...result,
    content: hasText ? blocks : [...blocks, { type: "text", text: stringifyJson(value) }],
    structuredContent: { result: value },
  };
}
