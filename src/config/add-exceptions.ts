import { isDeepStrictEqual } from "node:util";
import { isMap, isScalar, isSeq, parse, parseDocument } from "yaml";
import { editConfigFile } from "./edit-file.js";
import { settingsOf } from "./load.js";
import type { Config } from "./schema.js";

/**
 * Puts items, each a flow map, at the top of a config's `exceptions`, where no other can shadow them. Every other byte
 * stays as it is. Gives false, and changes nothing, if the file is laid out so that this cannot be done.
 */
export function addExceptions(file: string, items: readonly string[]): boolean {
  // One that stands below an exception of another action may be shadowed, and is written again.
  const missingFrom = ({ exceptions }: Config): string[] => {
    const end = exceptions.findIndex(({ action }) => action !== "allow");
    const inForce = end === -1 ? exceptions : exceptions.slice(0, end);
    return items.filter((item) => !inForce.some((exception) => isDeepStrictEqual(exception, parse(item))));
  };
  return editConfigFile(
    file,
    (text, before) => withExceptions(text, missingFrom(before)),
    (after, before) => {
      const exceptions = [...missingFrom(before).map((item) => parse(item)), ...before.exceptions];
      return isDeepStrictEqual(settingsOf(after), { ...settingsOf(before), exceptions });
    },
  );
}

function withExceptions(text: string, items: readonly string[]): string {
  if (items.length === 0) return text;
  const { contents } = parseDocument(text);
  const newline = /\r\n|\n/.exec(text)?.[0] ?? "\n";
  const insert = (at: number, added: string, end = at): string => text.slice(0, at) + added + text.slice(end);
  const block = (indent: string): string => items.map((item) => `${newline}${indent}- ${item}`).join("");

  const root = isMap(contents) ? contents : undefined;
  const indent = indentAt(text, root?.range[0] ?? 0);
  const pair = root?.items.find(({ key }) => isScalar(key) && key.value === "exceptions");
  if (!pair) {
    if (root?.flow) return insert(root.range[0] + 1, `"exceptions": [${items.join(", ")}], `);
    const end = root?.range[1] ?? text.length;
    const opening = /(?:^\uFEFF?|\n)$/.test(text.slice(0, end)) ? "" : newline;
    return insert(end, `${opening}${indent}exceptions:${block(`${indent}  `)}${newline}`);
  }

  const { value } = pair;
  const keyEnd = pair.key.range[1];
  const [start, end] = value?.range ?? [keyEnd, keyEnd];
  const isEmpty = isSeq(value) ? value.items.length === 0 : isScalar(value);
  const isOnKeyLine = end <= lineEnd(text, keyEnd);
  if (isEmpty && isOnKeyLine && !root?.flow) {
    // `[]` or `null` gives way to a list, and a comment after it stays on its line.
    const rest = text.slice(end, lineEnd(text, end));
    const from = start === end ? start : text.slice(0, start).trimEnd().length;
    return insert(from, `${rest}${block(`${indent}  `)}`, end + rest.length);
  }
  if (!isSeq(value)) return isEmpty ? insert(start, `[${items.join(", ")}]`, end) : text;
  if (value.flow) return insert(start + 1, `${items.join(", ")}${isEmpty ? "" : ", "}`);
  // Right below the key, so that a comment stays with the item under it.
  return insert(lineEnd(text, keyEnd), block(indentAt(text, start)));
}

function indentAt(text: string, offset: number): string {
  return /^ */.exec(text.slice(text.lastIndexOf("\n", offset) + 1).replace(/^\uFEFF/, ""))?.[0] ?? "";
}

function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}
