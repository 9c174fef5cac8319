import { linesFrom, type Piece, unwrapped } from "./lines.js";
import type { MappedString, Mapping } from "./mapping.js";

interface Level extends Mapping {
  readonly indent: number;
  readonly parent: Level | undefined;
  lastKey: string;
}

/** A line number and the signs of a diff count as indentation. */
const MARGIN = /^(?: {0,8}\d{1,7}(?:\t|\u2192|: ?))?([ +-]{0,200})/;
const KEY = /^["']?([\w./-]{1,253})["']?:(?: {1,80}|$)/;
const FLOW_MAPPING = /^\{ ?[\w.-]{1,253}: /;
const FLOW_FIELD = /[{,] ?([\w.-]{1,253}): ([^,{}]{1,8192})/g;
const BLOCK_SCALAR = /^[|>][+-]?$/;

/**
 * The scalars of YAML, read by indentation alone. A parser would refuse what servers really print:
 * excerpts, numbered lines, templates. A value on the lines below its key is given line by line.
 */
export function* yamlFields(text: string): Generator<MappedString> {
  let level: Level | undefined;
  for (const line of linesFrom(text, 0)) {
    const [margin = "", indentation = ""] = MARGIN.exec(line.text) ?? [];
    const rest = line.text.slice(margin.length);
    if (indentation.trimStart().endsWith("---") && rest === "") level = undefined;
    if (rest === "" || rest[0] === "#") continue;
    const indent = indentation.length;
    const [head = "", key] = KEY.exec(rest) ?? [];
    if (key !== undefined) {
      const isItem = indentation.endsWith("- ");
      while (level && (level.indent > indent || (isItem && level.indent === indent))) level = level.parent;
      if (level?.indent !== indent) level = { key: level?.lastKey ?? "", parent: level, indent, lastKey: key };
      level.lastKey = key;
    }
    if (level === undefined || (key === undefined && indent <= level.indent)) continue;
    const [written = ""] = rest.slice(head.length).split(" #", 1);
    const value = unwrapped({ start: line.start + margin.length + head.length, text: written });
    if (FLOW_MAPPING.test(value.text)) yield* flowFields({ key: level.lastKey, parent: level }, value);
    const isScalar = value.text !== "" && !BLOCK_SCALAR.test(value.text);
    if (isScalar && (key !== undefined || !/\s/.test(value.text))) yield { mapping: level, key: level.lastKey, value };
  }
}

function* flowFields(mapping: Mapping, { start, text }: Piece): Generator<MappedString> {
  for (const { 0: field, 1: key = "", 2: value = "", index } of text.matchAll(FLOW_FIELD)) {
    yield { mapping, key, value: unwrapped({ start: start + index + field.length - value.length, text: value }) };
  }
}
