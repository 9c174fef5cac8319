import { fieldsOf } from "../../util/json-value.js";
import type { PathEffect } from "../types.js";
import { setOf, wordsOf } from "../words.js";

const WRITES_WHOLE = setOf("write overwrite rewrite create save put update set");
const WRITES_PART = setOf(
  "edit append prepend insert patch replace modify delete remove rm unlink truncate touch mkdir chmod",
);
const READS = setOf("read view get list search find show");

/** Arguments that hold all of a file's new content. */
const CONTENT = /^(?:(?:new|file) )?(?:contents?|text|data|body)$/;
/** Arguments that confine a write to a part of the file. */
const PART = /^(?:append|old|search|edits|offset|line|lines|range|position)\b|\bline$/;

/**
 * What a tool does to the file that it is given, by the words of its name, the verbs among its arguments, such as
 * `mode: "append"`, and the names of its other arguments.
 */
export function effectOfCall(
  name: readonly string[],
  verbs: readonly string[][],
  args: unknown,
): PathEffect | undefined {
  // A longer value is a command line or a sentence.
  const stated = verbs.filter(({ length }) => length <= 2).flat();
  const words = stated.some(isWriting) ? stated : name;
  if (!words.some(isWriting) || (words === name && READS.has(name[0] ?? ""))) return undefined;

  const given = Object.entries(fieldsOf(args)).filter(([, value]) => value !== false && value !== null);
  const keys = given.map(([key]) => wordsOf(key).join(" "));
  const isPartial =
    words.some((word) => WRITES_PART.has(word) && word !== "replace") || keys.some((key) => PART.test(key));
  return !isPartial && keys.some((key) => CONTENT.test(key)) ? "replace" : "modify";
}

function isWriting(word: string): boolean {
  return WRITES_WHOLE.has(word) || WRITES_PART.has(word);
}
