import { findNodeAtLocation, type Node } from "jsonc-parser";
import { lineEnd } from "./format.js";
import { indentStep, membersOf, readTree, removals } from "./json-tree.js";
import { applySplices, indentAt, type Splice, textAt } from "./splice.js";

/** Keys, and places in lists. */
type JsonPath = readonly (string | number)[];

/** Adds a value at a path that holds none, after what is there already. The way to it is made if it is missing. */
export function addJson(text: string, path: JsonPath, value: unknown): string {
  const key = path.at(-1);
  const eol = lineEnd(text);
  if (key === undefined) {
    const start = text === "" || text.endsWith("\n") ? text : text + eol;
    return start + `${JSON.stringify(value, null, 2)}\n`.replaceAll("\n", eol);
  }
  const parent = nodeAt(text, path.slice(0, -1));
  if (!parent) return addJson(text, path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });
  return applySplices(text, append(text, parent, typeof key === "number" ? undefined : key, value));
}

export function replaceJson(text: string, path: JsonPath, value: unknown): string {
  const node = nodeAt(text, path);
  if (!node) return addJson(text, path, value);
  const { offset: start, length } = node;
  const indent = indentAt(text, (node.parent?.type === "property" ? node.parent : node).offset);
  return applySplices(text, [{ start, end: start + length, text: render(text, value, indent) }]);
}

export function removeJson(text: string, path: JsonPath): string {
  const value = nodeAt(text, path);
  const member = value?.parent?.type === "property" ? value.parent : value;
  if (!member?.parent) return text;
  return applySplices(
    text,
    removals(text, membersOf(text, member.parent), ({ node }) => node === member),
  );
}

/** Removes a list or an object if it holds nothing, not even a comment. */
export function removeEmptyJson(text: string, path: JsonPath): string {
  const node = nodeAt(text, path);
  const isEmpty = node && /^[[{]\s*[\]}]$/.test(text.slice(node.offset, node.offset + node.length));
  return isEmpty ? removeJson(text, path) : text;
}

function nodeAt(text: string, path: JsonPath): Node | undefined {
  const root = readTree(text);
  return root && findNodeAtLocation(root, [...path]);
}

function append(text: string, container: Node, key: string | undefined, value: unknown): Splice[] {
  const eol = lineEnd(text);
  const insert = (start: number, added: string): Splice => ({ start, end: start, text: added });
  const member = (indent?: string): string =>
    (indent ?? "") + (key === undefined ? "" : `${JSON.stringify(key)}: `) + render(text, value, indent);
  const last = membersOf(text, container).at(-1);
  const close = container.offset + container.length - 1;
  const closeIndent = indentAt(text, close);
  const comma = last && last.comma === undefined ? [insert(last.end, ",")] : [];
  const trailingComma = last?.comma === undefined ? "" : ",";

  // On a line of its own above the closing bracket, so that a comment stays beside what it describes.
  if (closeIndent !== undefined) {
    const indent = (last && indentAt(text, last.node.offset)) ?? closeIndent + indentStep(text);
    return [...comma, insert(close - closeIndent.length, member(indent) + trailingComma + eol)];
  }
  if (last)
    return [...comma, insert(last.comma === undefined ? last.end : last.comma + 1, ` ${member()}${trailingComma}`)];
  const outer = textAt(/[ \t]*/y, text, text.lastIndexOf("\n", close) + 1) ?? "";
  return [insert(close, eol + member(outer + indentStep(text)) + eol + outer)];
}

/** On one line, unless there is an indentation to continue. */
function render(text: string, value: unknown, indent: string | undefined): string {
  if (indent === undefined) return JSON.stringify(value);
  return JSON.stringify(value, null, indentStep(text)).replaceAll("\n", lineEnd(text) + indent);
}
