import { exert, giveUp } from "../util/effort.js";
import { encodingOf } from "../util/encoding.js";
import { isNumber, isUnparsed } from "../util/json-value.js";
import { type Layout, Position } from "./layout.js";

type Rewrite = (text: string, position: Position) => string;
type Members = Record<string, unknown>;

/** Shorter numbers cannot be a credential or a personal number. */
const SMALLEST_SCANNED_NUMBER = 100_000;
/** A longer key is left out of names. */
const MAX_KEY_CHARS = 100;
const NOT_BASE64 = /[^A-Za-z0-9+/=\r\n]/;
/** Less than this is no real picture or sound, and may be a key that is labelled as one. */
const SHORTEST_MEDIA = 48;

/**
 * Passes every string in a JSON value through `rewrite`, keys and long numbers too, and shares all that is unchanged.
 * The bytes of media and of binary files are left out, and those of a text file are passed decoded.
 */
export function rewriteStrings<Value>(value: Value, layout: Layout, rewrite: Rewrite): Value {
  const visit = (node: unknown, position: Position): unknown => {
    exert(typeof node === "string" ? 3 + node.length / 100 : 1);
    if (typeof node === "string") return rewrite(node, position);
    if (isNumber(node)) {
      if (Math.abs(node.valueOf()) < SMALLEST_SCANNED_NUMBER) return node;
      const digits = String(node);
      const rewritten = rewrite(digits, position);
      return rewritten === digits ? node : rewritten;
    }
    if (typeof node !== "object" || node === null) return node;
    if (isUnparsed(node)) giveUp("a part of it has not been parsed.");
    return Array.isArray(node) ? visitItems(node, position) : visitMembers(node as Members, position);
  };

  const visitItems = (items: unknown[], list: Position): unknown[] => {
    let copy: unknown[] | undefined;
    for (let index = 0; index < items.length; index++) {
      const item = visit(items[index], new Position(list, index, list.key));
      if (item === items[index]) continue;
      copy ??= [...items];
      copy[index] = item;
    }
    return copy ?? items;
  };

  const visitMembers = (members: Members, object: Position): Members => {
    const keys = Object.keys(members);
    let copy: [string, unknown][] | undefined;
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] as string;
      const label = key.length > MAX_KEY_CHARS ? "…" : key;
      const newKey = rewrite(key, new Position(object, label, "", true));
      const value = members[key];
      const bytes = typeof value === "string" && layout.bytesAt(members, key);
      if (bytes) exert(value.length / (bytes === "file" ? 100 : 500));
      const isBytes = bytes && !NOT_BASE64.test(value);
      const member = isBytes ? visitBytes(value, bytes, object, key) : visit(value, new Position(object, label, label));
      if (newKey === key && member === value) continue;
      copy ??= Object.entries(members);
      copy[index] = [newKey, member];
    }
    return copy ? Object.fromEntries(copy) : members;
  };

  const visitBytes = (encoded: string, kind: "media" | "file", object: Position, key: string): unknown => {
    const bytes = kind === "file" ? Buffer.from(encoded, "base64") : undefined;
    const encoding = bytes && encodingOf(bytes);
    if (!bytes || (encoding !== "utf16le" && bytes.includes(0))) {
      return encoded.length < SHORTEST_MEDIA ? visit(encoded, new Position(object, key, key)) : encoded;
    }
    const text = bytes.toString(encoding);
    const rewritten = rewrite(text, new Position(object, key, "text"));
    return rewritten === text ? encoded : Buffer.from(rewritten, encoding).toString("base64");
  };

  return visit(value, new Position(undefined, "", "")) as Value;
}
