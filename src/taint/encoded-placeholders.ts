import type { Span } from "../detectors/finding.js";
import { base64Core, encodingOf } from "../util/encoding.js";

const OPENINGS = (["utf8", "utf16le"] as const).flatMap((encoding) =>
  ([0, 1, 2] as const).map((offset) => base64Core(Buffer.from("[REDACTED:", encoding), offset)),
);
const ENCODED_OPENING = new RegExp(OPENINGS.map((opening) => opening.replaceAll("+", "\\+")).join("|"));
const RUN = /[A-Za-z0-9+/]{24,}={0,2}/g;

/**
 * A text file that is read as a blob is masked inside its base64, so that is how its placeholders come back.
 * This passes each such run through `rewrite`, decoded.
 */
export function rewriteEncodedPlaceholders(text: string, rewrite: (decoded: string, run: Span) => string): string {
  if (!ENCODED_OPENING.test(text)) return text;
  return text.replace(RUN, (run, start: number) => {
    if (!ENCODED_OPENING.test(run)) return run;
    const bytes = Buffer.from(run, "base64");
    const encoding = encodingOf(bytes);
    const decoded = bytes.toString(encoding);
    const rewritten = rewrite(decoded, { start, end: start + run.length });
    return rewritten === decoded ? run : Buffer.from(rewritten, encoding).toString("base64");
  });
}
