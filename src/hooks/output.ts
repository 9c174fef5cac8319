import { type Layout, PLAIN_LAYOUT } from "../guard/layout.js";
import { rewriteStrings } from "../guard/strings.js";
import { readTextFile } from "../taint/files/secret-file.js";
import { isObject } from "../util/json-value.js";

const OUTPUT_KEY = /^(?:|stdout|stderr|content|text|output|result|error)$/;
const FRAMING_KEY = /^(?:type|mode|status|mimeType|filePath|head|tail)$/;
/** May be one of the few values that the client accepts in its place. */
const KEYWORD = /^[a-z_]{1,24}$|^[a-z]+\/[\w.+-]{1,40}$/;
const MAX_FILE_BYTES = 1024 * 1024;

/** Clients give a result as a text, as an object of texts, or as MCP's content blocks. */
export const HOOK_LAYOUT: Layout = {
  roleOf: ({ key }) => (OUTPUT_KEY.test(key) ? "output" : FRAMING_KEY.test(key) ? "framing" : "field"),
  bytesAt({ type, mimeType }, key) {
    const isMedia = key === "base64" || (key === "data" && (mimeType !== undefined || type === "base64"));
    return isMedia ? "media" : key === "blob" ? "file" : undefined;
  },
  hashedText: PLAIN_LAYOUT.hashedText,
};

/** Parts a tool's own text from what the client prints around it, which would hide that it is a bare value. */
export function framed(whole: unknown, { head, tail }: { head?: RegExp; tail: RegExp }): unknown {
  if (typeof whole !== "string") return whole;
  const start = head?.exec(whole)?.[0].length ?? 0;
  const end = Math.max(start, tail.exec(whole)?.index ?? whole.length);
  return { head: whole.slice(0, start), text: whole.slice(start, end), tail: whole.slice(end) };
}

/** For a client that takes only text in place of a result. */
export function textOf(output: unknown): string {
  if (typeof output === "string") return output;
  if (Array.isArray(output)) return output.map(textOf).join("\n");
  if (!isObject(output)) return JSON.stringify(output) ?? "";
  if (typeof output.text === "string") return [output.head, output.text, output.tail].join("");
  if (Array.isArray(output.content) && output.content.length > 0) return textOf(output.content);
  return (output.data ?? output.inlineData) ? "[media left out]" : JSON.stringify(output);
}

/** For a client that takes only a result of the same shape. The refusal stands where its first text stood. */
export function withheld(output: unknown, refusal: string): unknown {
  let next = refusal;
  return rewriteStrings(output, HOOK_LAYOUT, (text, position) => {
    const isOutput = HOOK_LAYOUT.roleOf(position) === "output";
    if (position.isKey || (!isOutput && (KEYWORD.test(text) || /^\d+$/.test(text)))) return text;
    const replacement = isOutput ? next : "";
    if (isOutput) next = "";
    return replacement;
  });
}

/** For a client that does not show its hooks what a read gave, so that the file's secrets are still remembered. */
export function contentOfFile(path: unknown): string {
  return readTextFile(String(path), MAX_FILE_BYTES)?.text ?? "";
}

export function joinParagraphs(...texts: readonly (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}
