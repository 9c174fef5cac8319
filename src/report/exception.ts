import type { RecordedDetection } from "../audit/record.js";
import { escapeGlob } from "../classify/glob.js";
import { printable } from "../util/printable.js";

const NEVER_EXCEPTED = new Set(["kill_switch", "stale_placeholder", "inspection_failed"]);
const PLAIN_TEXT = /^[ !#-[\]-~]*$/;
const PLAIN_WORD = /^(?!(?:true|false|null)$)[a-z][\w-]*$/i;

/** The item for the config's `exceptions` list that allows this finding, if one can. It is safe to print. */
export function exceptionLine(tool: string, detection: RecordedDetection): string | undefined {
  if (NEVER_EXCEPTED.has(detection.type)) return undefined;
  const when = detection.when === undefined ? "" : `, when: ${quote(detection.when)}`;
  // `tool` is a pattern, and a server chooses its tools' names: one called `*` must not cover the rest.
  const pattern = escapeGlob(tool);
  const finding = `detection: ${word(detection.type)}, rule: ${word(detection.rule)}${when}`;
  return `- { tool: ${quote(pattern)}, ${finding}, action: allow }`;
}

function word(text: string): string {
  return PLAIN_WORD.test(text) ? text : quote(text);
}

// A JSON string is also a double-quoted YAML string.
function quote(text: string): string {
  return PLAIN_TEXT.test(text) ? `"${text}"` : printable(JSON.stringify(text));
}
