import { exert } from "../../../util/effort.js";
import { codeAt } from "../chars.js";
import { Unescaper } from "../encoded/unescaper.js";
import type { MappedString, Mapping } from "./mapping.js";
import { yamlFields } from "./yaml-fields.js";

const [QUOTE, BACKSLASH, NEWLINE, OPEN, CLOSE, OPEN_LIST, CLOSE_LIST, COMMA] = Buffer.from('"\\\n{}[],');
const COLON = /[ \t]{0,8}:/y;
const MAX_NESTED_DOCUMENTS = 3;
const MAX_PATH = 300;

/** An object or a list that is still open. */
interface Container {
  readonly path: string;
  readonly parent: Container | undefined;
  /** Undefined in an object. */
  index: number | undefined;
}

/**
 * The strings of any JSON in a text, which may be cut off or stand among other lines. A string that `isDocument`
 * picks is read in turn, as JSON and as YAML.
 */
export function* jsonFields(text: string, isDocument: (inner: string) => boolean, depth = 0): Generator<MappedString> {
  let mapping: Mapping = { key: "", parent: undefined };
  let key = "";
  let open: Container | undefined;
  for (let at = 0; at < text.length; at++) {
    const code = codeAt(text, at);
    if (code === OPEN) mapping = { key, parent: mapping };
    if (code === CLOSE) [key, mapping] = [mapping.key, mapping.parent ?? mapping];
    if (code === OPEN || code === OPEN_LIST) {
      open = { path: pathIn(open, key), parent: open, index: code === OPEN ? undefined : 0 };
    }
    if (code === CLOSE || code === CLOSE_LIST) open = open?.parent;
    if (code === COMMA && open?.index !== undefined) open.index++;
    if (code !== QUOTE) continue;
    exert(1);
    const start = at + 1;
    at = endOfString(text, start);
    const value = { start, text: text.slice(start, at) };
    COLON.lastIndex = at + 1;
    if (COLON.test(text)) key = value.text;
    else yield { mapping, key, value, path: pathIn(open, key) };
    if (depth < MAX_NESTED_DOCUMENTS && value.text.includes("\\") && isDocument(value.text)) {
      const inner = new Unescaper(text, start);
      for (const { 0: escaped, index } of value.text.matchAll(/\\[^u]/g)) inner.undo(escaped, start + index);
      inner.finish(at);
      for (const field of [...yamlFields(inner.text), ...jsonFields(inner.text, isDocument, depth + 1)]) {
        const span = inner.locate({ start: field.value.start, end: field.value.start + field.value.text.length });
        yield { ...field, value: { start: span.start, text: text.slice(span.start, span.end) } };
      }
    }
  }
}

function pathIn(open: Container | undefined, key: string): string {
  if (open === undefined || open.path.length > MAX_PATH) return "";
  return open.index === undefined ? `${open.path}.${key.slice(0, MAX_PATH)}` : `${open.path}[${open.index}]`;
}

/** A stray quote costs no more than the rest of its line. */
function endOfString(text: string, start: number): number {
  for (let at = start; at < text.length; at++) {
    const code = codeAt(text, at);
    if (code === QUOTE || code === NEWLINE) return at;
    if (code === BACKSLASH) at++;
  }
  return text.length;
}
