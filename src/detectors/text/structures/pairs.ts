import type { Span } from "../../finding.js";
import { endOf, matchAt } from "../chars.js";
import type { Matches } from "../matches.js";
import { ASSIGNED_SECRET } from "../secrets/assignment.js";
import { addJudged, judgeValue } from "../secrets/judge.js";
import { readLabel } from "../secrets/labels.js";
import { readValue } from "../secrets/value.js";
import type { KeywordRule } from "../types.js";

const OWNER = "(?:(?:parameter|output|option|variable|setting|config|meta|secret|env)[_ ]?)?";
const NAME = `(?:${OWNER}(?:name|key)|variable|setting|parameter|property|field|label)`;

/** The two fields, or columns, of a record such as `{ name: "DB_PASSWORD", value: "…" }`. */
export const NAME_FIELD = new RegExp(`^${NAME}$`, "i");
export const VALUE_FIELD = new RegExp(`^${OWNER}value$`, "i");

/** Finds the name that belongs to a `value` field, in JSON, YAML, or a list of one field a line. */
export const PAIR_KEYWORD_RULE: KeywordRule = { keywords: ["value"], inspect: inspectValueField };

const QUOTE = String.raw`(?:\\{0,3}["'])?`;
const TIE = String.raw`${QUOTE} {0,40}[:=|\u2502] {0,40}`;
/** Only a value with a digit or a sign in it, or a long one, could be judged a credential. */
const VALUE_START = new RegExp(
  String.raw`${TIE}(?=${QUOTE}(?=[^\s"']{6})(?:[A-Za-z]{0,15}[\d@#$%^*!+/~-]|[A-Za-z]{16}))`,
  "y",
);
const NAMED = new RegExp(String.raw`(?:(?<![a-z_])|(?<=\\n))${NAME}${TIE}${QUOTE}([\w./:-]{1,120})`, "gi");
/** In `"DB_PASSWORD": { "type": "string", "value": "…" }` the name is the record's own key. */
const KEYED = /(?<=([\w.-]{1,80})\\{0,3}"? ?[:=] ?)\{/y;
/** A brace, an item of a list, a blank line, or the line that a database client puts between records. */
const BOUNDARY = /[{}]|(?:\n|\\n)(?: {0,40}- |\r?\n|(?:\\r)?\\n)|-\[ RECORD|\*{5}|\/>/g;
const REACH = 300;

function inspectValueField(text: string, keyword: Span, found: Matches): number {
  const start = endOf(VALUE_START, text, keyword.end);
  const value = start === -1 ? undefined : readValue(text, start, false);
  if (value === undefined) return 0;
  const end = value.start + value.text.length;
  const name = nameBefore(text, keyword.start) ?? nameAfter(text, end);
  found.addName(value.start, name);
  const label = readLabel(name ?? "");
  if (label === undefined) return start;
  const sensitivity = judgeValue(value.text, label, value.isQuoted ? "quoted" : "bare");
  addJudged(sensitivity, ASSIGNED_SECRET, value.start, value.text, found);
  return end;
}

function nameBefore(text: string, at: number): string | undefined {
  const from = Math.max(0, at - REACH);
  const before = text.slice(from, at);
  const boundary = [...before.matchAll(BOUNDARY)].at(-1)?.index;
  const name = [...before.slice(boundary).matchAll(NAMED)].at(-1)?.[1];
  if (name !== undefined || boundary === undefined) return name;
  const key = matchAt(KEYED, text, from + boundary)?.[1];
  return key !== undefined && readLabel(key) ? key : undefined;
}

function nameAfter(text: string, at: number): string | undefined {
  const [after = ""] = text.slice(at, at + REACH).split(BOUNDARY, 1);
  return [...after.matchAll(NAMED)][0]?.[1];
}
