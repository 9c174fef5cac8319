import { isUnlikeWords } from "../../detectors/text/secrets/randomness.js";
import { QUOTED_QUOTE } from "../../detectors/text/secrets/value.js";
import { unescapeJson } from "../quoting.js";

const QUOTED_QUOTES = new RegExp(QUOTED_QUOTE.source, "g");
/** What a reader may take for the end of a value. */
const GAP = /[\s"'`\\<,;\u2018-\uffff]+/;
const MAX_PARTS = 8;

/**
 * A credential as it was written, as it reads without its file's escapes, and its random parts. Where its end was
 * misjudged, the real value is one of those parts.
 */
export function credentialSpellings(written: string): string[] {
  if (!GAP.test(written) || written.includes("\n")) return [written];
  const unescaped = unescapeJson(written.replace(QUOTED_QUOTES, "'")).trim();
  const parts = [written, unescaped].flatMap((value) => value.split(GAP, MAX_PARTS)).filter(isUnlikeWords);
  return [...new Set([...parts, unescaped, written])];
}
