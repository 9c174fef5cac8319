import type { RecordedDetection } from "../audit/record.js";
import { escapeGlob } from "../classify/glob.js";
import { GUARDS_ITSELF } from "../detectors/rule.js";
import { printable } from "../util/printable.js";

const NEVER_EXCEPTED = new Set([
  "kill_switch",
  "policy_halt",
  "stale_placeholder",
  "inspection_failed",
  "audit_log_unwritable",
]);
/** Findings in a tool's definition, which the tool's name pins down. */
const ABOUT_THE_TOOL = new Set(["tool_poisoning"]);
const ESCAPED_WILDCARD = /\[[*?{]\]/g;
const PLAIN_TEXT = /^[ !#-[\]-~]*$/;
const PLAIN_WORD = /^(?!(?:true|false|null)$)[a-z][\w-]*$/i;

/** The line for the config's `exceptions` list that allows this finding and no more, if one can. It is safe to print. */
export function exceptionLine(tool: string, detection: RecordedDetection): string | undefined {
  const item = exceptionItem(tool, detection);
  return item && `- ${item}${detection.by_exception ? " # put it first: another exception matches too" : ""}`;
}

/** The same as a bare flow map. */
export function exceptionItem(tool: string, detection: RecordedDetection): string | undefined {
  if (isNeverExcepted(detection) || isTooWide(detection)) return undefined;
  const { to, from, variable, fingerprint } = detection.scope ?? {};
  const scope = Object.entries({ when: detection.when, variable, from, to, fingerprint })
    .map(([key, value]) => (value === undefined ? "" : `, ${key}: ${quoteAll([value].flat())}`))
    .join("");
  // `tool` is a pattern, and a server chooses its tools' names: one called `*` must not cover the rest.
  const pattern = escapeGlob(tool);
  const finding = `detection: ${word(detection.type)}, rule: ${word(detection.rule)}${scope}`;
  return `{ tool: ${quote(pattern)}, ${finding}, action: allow }`;
}

/** What to say in place of an exception that would allow more than this finding. */
export function explainMissingException(detection: RecordedDetection): string | undefined {
  if (isNeverExcepted(detection) || !isTooWide(detection)) return undefined;
  return `No exception fits this alone: one for ${detection.rule || detection.type} would not work, or would cover other calls too.`;
}

function isNeverExcepted({ type, rule }: RecordedDetection): boolean {
  return NEVER_EXCEPTED.has(type) || GUARDS_ITSELF.has(rule);
}

/** A record has no scope if no exception would work, or if an earlier release wrote it. */
function isTooWide({ type, rule, when, scope }: RecordedDetection): boolean {
  if (rule === "") return true;
  if (scope?.to?.length || scope?.fingerprint) return false;
  // A host is logged as the agent spelt it, which may be `*.com`.
  return when === undefined ? !ABOUT_THE_TOOL.has(type) : /[*?{]/.test(when.replace(ESCAPED_WILDCARD, ""));
}

function word(text: string): string {
  return PLAIN_WORD.test(text) ? text : quote(text);
}

function quoteAll(texts: readonly string[]): string {
  const quoted = texts.map(quote).join(", ");
  return texts.length === 1 ? quoted : `[${quoted}]`;
}

// A JSON string is also a double-quoted YAML string.
function quote(text: string): string {
  return PLAIN_TEXT.test(text) ? `"${text}"` : printable(JSON.stringify(text));
}
