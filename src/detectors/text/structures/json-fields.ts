import { exert } from "../../../util/effort.js";
import { codeAt, endOf } from "../chars.js";
import { Unescaper } from "../encoded/unescaper.js";
import type { MappedString, Mapping, Place } from "./mapping.js";
import { yamlFields } from "./yaml-fields.js";

const [QUOTE, OPEN, CLOSE, OPEN_LIST, CLOSE_LIST, COMMA] = Buffer.from('"{}[],');
const BETWEEN_MARKS = /[^"{}[\],]*/y;
const PLAIN_CHARACTERS = /[^"\\\n]*/y;
const COLON = /[ \t]{0,8}:/y;
const MAX_NESTED_DOCUMENTS = 3;

export type JsonField = MappedString & Place;

/** An object or a list that is still open. */
interface Container extends Place {
  readonly parent: Container | undefined;
  /** Undefined in an object. */
  index: number | undefined;
}

/**
 * The strings of any JSON in a text, which may be cut off or stand among other lines. A string that `isDocument`
 * picks is read in turn, as JSON and as YAML.
 */
export function* jsonFields(text: string, isDocument: (inner: string) => boolean, depth = 0): Generator<JsonField> {
  let mapping: Mapping = { key: "", parent: undefined };
  let key = "";
  let open: Container | undefined;
  for (let at = nextMark(text, 0); at < text.length; at = nextMark(text, at + 1)) {
    const code = codeAt(text, at);
    if (code === OPEN) mapping = { key, parent: mapping };
    if (code === CLOSE) [key, mapping] = [mapping.key, mapping.parent ?? mapping];
    if (code === OPEN || code === OPEN_LIST) {
      open = { parent: open, step: open?.index ?? key, index: code === OPEN ? undefined : 0 };
    }
    if (code === CLOSE || code === CLOSE_LIST) open = open?.parent;
    if (code === COMMA && open?.index !== undefined) open.index++;
    if (code !== QUOTE) continue;
    exert(1);
    const start = at + 1;
    at = endOfString(text, start);
    const string = text.slice(start, at);
    if (endOf(COLON, text, at + 1) !== -1) key = string;
    else yield { mapping, key, value: { start, text: string }, parent: open, step: open?.index ?? key };
    if (depth < MAX_NESTED_DOCUMENTS && string.includes("\\") && isDocument(string)) {
      const inner = new Unescaper(text, start);
      for (const { 0: escaped, index } of string.matchAll(/\\[^u]/g)) inner.undo(escaped, start + index);
      inner.finish(at);
      for (const fields of [yamlFields(inner.text), jsonFields(inner.text, isDocument, depth + 1)]) {
        for (const field of fields) {
          const span = inner.locate({ start: field.value.start, end: field.value.start + field.value.text.length });
          const value = { start: span.start, text: text.slice(span.start, span.end) };
          yield { parent: undefined, step: "", ...field, value };
        }
      }
    }
  }
}

/** A pattern passes over the rest many times faster than a loop does. */
function nextMark(text: string, from: number): number {
  return from < text.length ? endOf(BETWEEN_MARKS, text, from) : text.length;
}

/** A stray quote costs no more than the rest of its line. */
function endOfString(text: string, start: number): number {
  for (let at = start; at < text.length; at += 2) {
    at = endOf(PLAIN_CHARACTERS, text, at);
    if (text[at] !== "\\") return at;
  }
  return text.length;
}
