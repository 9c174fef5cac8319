import type { Layout } from "../guard/layout.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { stringifyJson } from "../wire/json.js";
import type { Reply } from "../wire/message.js";

const FRAMING_KEYS = new Set(["type", "mimeType", "role", "uri"]);
const IN_BLOCK = /^result\.(?:content|contents|messages)\[/;

/** Tells the guard how MCP lays out its replies and content blocks. */
export const MCP_LAYOUT: Layout = {
  roleOf(position) {
    const { key } = position;
    if (key === "text") return "output";
    return FRAMING_KEYS.has(key) && IN_BLOCK.test(position.holder) ? "framing" : "field";
  },

  bytesAt({ type, uri }, key) {
    const isBytes = key === "data" ? type === "blob" || isMedia(type) : key === "blob" && typeof uri === "string";
    // A blob's MIME type says nothing: servers call any file that they do not know application/octet-stream.
    return isBytes ? (isMedia(type) ? "media" : "file") : undefined;
  },

  hashedText(body) {
    const reply = body as Reply;
    return "result" in reply ? (joinedText(reply.result) ?? stringifyJson(reply.result)) : undefined;
  },
};

function isMedia(type: unknown): boolean {
  return type === "image" || type === "audio";
}

function joinedText({ content, contents }: JsonObject): string | undefined {
  const blocks = content ?? contents;
  if (!Array.isArray(blocks)) return undefined;
  const texts = blocks.map((block) => isObject(block) && block.text).filter((text) => typeof text === "string");
  return texts.length > 0 ? texts.join("") : undefined;
}
