import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, isEscapedSpace, matchAt } from "../chars.js";
import type { Matches } from "../matches.js";
import type { KeywordRule } from "../types.js";
import { CONNECTION_STRING_PASSWORD, isConnectionPassword } from "./connection.js";
import { addJudged, judgeValue, MIN_VALUE_LENGTH, type ValueSyntax } from "./judge.js";
import { LABEL_KEYWORDS, type Label, readLabel } from "./labels.js";
import { isOneValue, MAX_TOKEN, readSetting, readValue, type Value } from "./value.js";

export const ASSIGNED_SECRET: Rule = {
  id: "assigned_secret",
  why: "A random-looking value is assigned to the name of a credential.",
  examples: {
    match: [
      "AWS_SECRET_ACCESS_KEY={base64:40}",
      '{"client_secret": "{alnum:32}"}',
      "const apiKey = '{hex:32}';",
      "X-Auth-Token: {base64url:43}",
      "deploy --token {alnum:30}",
      '{"Name": "/shop/db/password", "Type": "SecureString", "Value": "{alnum:24}"}',
    ],
    pass: [
      "API_KEY=${API_KEY}",
      'key_env = "MY_SECRET"',
      "tokenizationId: {hex:32}",
      '{"nextPageToken": "{base64url:40}"}',
      "token = getTokenFromEnvironment()",
      "api_key: your-api-key-goes-here",
    ],
  },
};

export const ASSIGNMENT_KEYWORD_RULE: KeywordRule = { keywords: LABEL_KEYWORDS, inspect: inspectAssignment };

const QUOTE = String.raw`\\{0,3}["'\x60]`;
const BREAK = String.raw`(?:\r?\n|(?:\\r)?\\n)`;
// What may follow a keyword within a label. Words such as `author`, `passed` and `tokens` fail this test.
const NAME_REST = /(?:word|wd|phrase|code|orization|(?<=credential)s)?(?![a-z])[\w-]{0,32}/y;
const NAME_START = /(?<=([\w-]{0,40}(?: [\w-]{0,40})?))/y;

/** What can separate a name from its value. */
const SEPARATORS = [
  // A typed declaration, and a value alone on the next line
  ": ?&?(?:[Ss]tring|str) ?= ?",
  String.raw`(?::(?:\*\*| [|>]-?)?| =)${BREAK}[ \t]{0,40}(?=${QUOTE}[^\s"\x27]{1,256}["\x27](?!:)|[^\s:=\\]{1,128}={0,2}(?:${BREAK}|$))`,
  // Configs, code, Markdown and tables
  String.raw`(?:${QUOTE}\]?|\*\*)?(?: \([\w ]{1,30}\))?[ \t]{0,40}(?::=|=>|\?=|[:=\uff1a])(?:\*\*)?[ \t]{0,40}(?:[br@](?=${QUOTE}))?`,
  String.raw`(?:\x60|\*\*)? {1,80}[|\u2502\u2503\u2551] {1,40}`,
  String.raw`(?:\|| {9,80})(?=[^\s|]{1,128} {0,80}(?:${BREAK}|$))`,
  // XML, and a name with its value right after it
  ">",
  String.raw`(?:${QUOTE})?(?:,|,?(?:\s|\\[nr]){1,40})(?:${QUOTE})?[Vv]alue(?:${QUOTE})? ?[:=] ?`,
  // Prose
  String.raw`(?: (?:for|of|to|on)(?: [\w.@'-]{1,30}){1,5}?)?(?::| (?:is |was |has been )?(?:set|reset|changed) to| (?:is|was)(?: now| still)?:?)\s{1,4}(?:\*\*)?`,
];
const SEPARATOR = new RegExp(SEPARATORS.join("|"), "y");
// A flag, a line of .netrc, SQL's `PASSWORD '…'`, or two arguments of a call
const LOOSE_SEPARATOR = new RegExp(String.raw`[ \t]{1,8}|${QUOTE}, ?(?=${QUOTE})`, "y");
// These label nothing: "then pass `force_zip64`", "fix auth 3f2a9c1", the tag of `team/auth:3f2a9c1`, a test's verdict.
const NO_LABEL = /(?<=(?<![\w-])(?:[Pp]ass|auth)) (?![:=|])|(?<=\w\/[\w-]{1,40}):[\da-f]{7,64}\b|(?<=PASS): [Tt]est/y;
// In `https://x-access-token:KEY@host` the label is a user's name, and the rule for URLs knows where the key ends.
const URL_USER = /(?<=:\/\/[\w.-]{1,64}):[^\s/"'`<>\\]{1,256}@[\w[$]/y;
// The basic scheme has a rule of its own.
const SCHEME = /^(?!basic)[a-z-]{3,20} /i;
// A cheap first test that skips most code and prose: six characters or more, and long or with a digit or a sign.
const PROMISING =
  /(?:\\{0,3}["'`](?=\S{6})|(?=[^\s,;"']{6}))(?:[A-Za-z_.\u00c0-\u024f]{0,15}[\d@#$%^*!+/~-]|[A-Za-z_]{16})/y;
// What a person chose can start in any way.
const CHOSEN = /pass|pwd|_pw|secret/iy;

// A value that is little but further labels, as in `token=token=token=`. Only the last of them can have a real one.
const NEXT_LABEL = String.raw`[^\s&,;]{0,12}?(?:${LABEL_KEYWORDS.join("|")})[a-z]{0,7}[:=]`;
const MORE_LABELS = new RegExp(NEXT_LABEL + NEXT_LABEL, "iy");

/** Judges a whole string by the object key that it stands under. */
export function inspectKeyedValue(key: string, text: string, found: Matches): void {
  if (text.length < MIN_VALUE_LENGTH || text.length > MAX_TOKEN) return;
  const label = readLabel(key);
  if (label === undefined) return;
  const value = /authorization$/i.test(key) ? text.trim().replace(SCHEME, "") : text.trim();
  const syntax = isVariableName(key) && !/\s/.test(value) ? "variable" : "quoted";
  found.addName(text.indexOf(value), key);
  report({ start: text.indexOf(value), text: value }, label, syntax, found);
}

function inspectAssignment(text: string, keyword: Span, found: Matches): number {
  const nameEnd = endOf(NAME_REST, text, keyword.end);
  if (nameEnd === -1) return keyword.end;
  const tieEnd = endOf(SEPARATOR, text, nameEnd);
  const valueStart = tieEnd === -1 ? endOf(LOOSE_SEPARATOR, text, nameEnd) : tieEnd;
  if (valueStart === -1) return nameEnd;
  const isTight = valueStart === nameEnd + 1 && text[nameEnd] === "=";
  const mayBeChosen = tieEnd !== -1 && endOf(CHOSEN, text, keyword.start) !== -1;
  if (!isTight && !mayBeChosen && endOf(PROMISING, text, valueStart) === -1) return nameEnd;
  if (endOf(MORE_LABELS, text, valueStart) !== -1) return nameEnd;

  const name = readName(text, nameEnd);
  const label = readLabel(name);
  if (label === undefined || endOf(NO_LABEL, text, nameEnd) !== -1) return nameEnd;
  if (endOf(URL_USER, text, nameEnd) !== -1) return nameEnd;
  const isVariable = isTight && isVariableName(name);
  const value = tieEnd === -1 ? readValue(text, valueStart, false) : readAssigned(text, valueStart, label, isVariable);
  if (value === undefined) return nameEnd;
  found.addName(value.start, name.slice(name.lastIndexOf(" ") + 1).replace(/^-{1,2}/, ""));

  if (isTight && label === "password" && isConnectionPassword(text, keyword.start, value)) {
    found.addGenericSecret(CONNECTION_STRING_PASSWORD, value.start, value.text);
  } else if (tieEnd !== -1) {
    report(value, label, isVariable ? "variable" : value.isQuoted ? "quoted" : "bare", found);
  } else if (text[nameEnd] === " " || text[nameEnd] === "\t" || isVariableName(name)) {
    report(value, label, "loose", found);
  }
  return nameEnd;
}

/** A setting's value runs to the end of its line, unless its first word is the value and the rest is something else. */
function readAssigned(text: string, start: number, label: Label, isVariable: boolean): Value | undefined {
  const first = readValue(text, start, isVariable);
  const whole = label === "token" ? undefined : readSetting(text, start);
  if (whole === undefined || whole.text.length <= (first?.text.length ?? 0)) return first;
  const isSensitive = (value: Value | undefined, syntax: ValueSyntax): boolean =>
    value !== undefined && judgeValue(value.text, label, syntax) !== undefined;
  const syntax = isVariable ? "variable" : "bare";
  if (isOneValue(whole.text)) return isSensitive(whole, syntax) ? whole : first;
  return !isSensitive(first, syntax) && !isVariable && isSensitive(whole, "bare") ? whole : first;
}

/** The name with the word before it, as in `API key` or `page token`. */
function readName(text: string, end: number): string {
  const name = matchAt(NAME_START, text, end)?.[1] as string;
  return isEscapedSpace(text, end - name.length) ? name.slice(1) : name;
}

function isVariableName(name: string): boolean {
  return /^[A-Z][A-Z\d_]*$/.test(name.slice(name.lastIndexOf(" ") + 1));
}

function report(
  { start, text }: Pick<Value, "start" | "text">,
  label: Label,
  syntax: ValueSyntax,
  found: Matches,
): void {
  addJudged(judgeValue(text, label, syntax), ASSIGNED_SECRET, start, text, found);
}
