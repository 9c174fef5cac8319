import type { RecordedDetection } from "../audit/record.js";
import { escapeGlob } from "../classify/glob.js";
import { printable } from "../util/printable.js";

const NEVER_EXCEPTED = new Set(["kill_switch", "stale_placeholder", "inspection_failed"]);
/** Findings in a tool's definition, which the tool's name pins down. */
const ABOUT_THE_TOOL = new Set(["tool_poisoning"]);
const ESCAPED_WILDCARD = /\[[*?{]\]/g;
const PLAIN_TEXT = /^[ !#-[\]-~]*$/;
const PLAIN_WORD = /^(?!(?:true|false|null)$)[a-z][\w-]*$/i;

/** The item for the config's `exceptions` list that allows this finding and no more, if one can. It is safe to print. */
export function exceptionLine(tool: string, detection: RecordedDetection): string | undefined {
  if (NEVER_EXCEPTED.has(detection.type) || isTooWide(detection)) return undefined;
  const when = detection.when === undefined ? "" : `, when: ${quote(detection.when)}`;
  // `tool` is a pattern, and a server chooses its tools' names: one called `*` must not cover the rest.
  const pattern = escapeGlob(tool);
  const finding = `detection: ${word(detection.type)}, rule: ${word(detection.rule)}${when}`;
  return `- { tool: ${quote(pattern)}, ${finding}, action: allow }`;
}

/** What to say in place of an exception that would allow more than this finding. */
export function explainMissingException(detection: RecordedDetection): string | undefined {
  if (NEVER_EXCEPTED.has(detection.type) || !isTooWide(detection)) return undefined;
  return `No exception fits this alone: it would lift ${detection.rule || detection.type} for other calls of this tool too.`;
}

/** A record has no `when` if its subject was too long to log, held a secret, or was one of several or none. */
function isTooWide({ type, rule, when }: RecordedDetection): boolean {
  if (rule === "") return true;
  // A host is logged as the agent spelt it, which may be `*.com`.
  return when === undefined ? !ABOUT_THE_TOOL.has(type) : /[*?{]/.test(when.replace(ESCAPED_WILDCARD, ""));
}

function word(text: string): string {
  return PLAIN_WORD.test(text) ? text : quote(text);
}

// A JSON string is also a double-quoted YAML string.
function quote(text: string): string {
  return PLAIN_TEXT.test(text) ? `"${text}"` : printable(JSON.stringify(text));
}
