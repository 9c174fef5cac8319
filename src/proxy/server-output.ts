import type { Span } from "../detectors/finding.js";
import { splice } from "../detectors/spans.js";
import { scanPlainViews } from "../detectors/text/decorated/views.js";
import { Matches } from "../detectors/text/matches.js";
import { keyLinesIn } from "../detectors/text/printed/key-lines.js";
import { readLabel } from "../detectors/text/secrets/labels.js";
import type { Guard } from "../guard/guard.js";
import { HIDDEN } from "../guard/scrub.js";

/** The last words of a line, and a word that is alone on the next line but for a logger's `[tags]`. */
const WORD_UNDER_NAME =
  /(?=\n)(?<=([\w -]{1,60})["']?[ :=]{0,3}\r?)((?:\r?\n){1,3}(?:[ \t]{0,8}\[[^\]\n]{1,40}\]){0,3}[ \t]{0,40})(?=(\S{6,4096})[ \t\r]{0,8}(?:\n|$))/g;

/**
 * Makes lines that a server printed fit to be shown or logged. They are read together with the lines `before` them,
 * where their label or their armour may stand. Nobody works with this text, so a mere likeness of a key is hidden too.
 */
export function scrubOutput(guard: Guard, text: string, before: string, limit: number): string {
  const whole = `${before}\n${text}`;
  const offset = before.length + 1;
  const { secrets, credentials } = guard.rules.scanner.scan(whole);
  const spans = [...secrets, ...credentials, ...likelySecretsIn(whole)]
    .filter(({ end }) => end > offset)
    .map(({ start, end }) => ({ start: Math.max(0, start - offset), end: end - offset }));
  return guard.scrub(
    splice(text, spans, () => HIDDEN),
    limit,
  );
}

function likelySecretsIn(text: string): readonly Span[] {
  return scanPlainViews(text, (plain) => {
    const found = new Matches();
    for (const line of keyLinesIn(plain)) found.addCredential(line.start, line.text);
    for (const { 1: name = "", 2: lead = "", 3: word = "", index } of plain.matchAll(WORD_UNDER_NAME)) {
      if (readLabel(name.trim().replace(/ is$/, ""))) found.addCredential(index + lead.length, word);
    }
    return found.toScan(plain);
  }).credentials;
}
