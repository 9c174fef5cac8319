import type { Finding } from "../detectors/finding.js";
import type { Scanner } from "../detectors/text/types.js";
import { detach, dropOldest, touch } from "../taint/recent.js";
import type { TaintTracker } from "../taint/tracker.js";
import type { Reading } from "./reading.js";

/** A shorter secret, out of its context, is as likely an ordinary word. */
const SHORTEST = 12;
const LONGEST = 512;
const MAX_SECRETS = 10_000;

/** A secret that was known by its label may come again without it, as in an error message. It is still a secret. */
export class Echoes {
  readonly #secrets = new Map<string, Pick<Finding, "rule" | "why">>();

  /** Keeps only those that the scanner would miss on their own, so that most sessions never pay for `find`. */
  learn(reading: Reading, scanner: Scanner): void {
    for (const { scan } of reading.texts) {
      for (const { value, rule, why } of scan.secrets) {
        if (value.length < SHORTEST || value.length > LONGEST || scanner.scan(value).secrets.length > 0) continue;
        touch(this.#secrets, detach(value), { rule, why });
      }
    }
    dropOldest(this.#secrets, () => this.#secrets.size > MAX_SECRETS);
  }

  /** The taint store holds every such value too, and finds them all in one pass. */
  find(reading: Reading, taint: TaintTracker): Finding[] {
    if (this.#secrets.size === 0) return [];
    return reading.texts.flatMap(({ text, name, scan }) => {
      const labelled = new Set(scan.secrets.map(({ start }) => start));
      return taint.findCredentials(text).flatMap(({ start, end }): Finding[] => {
        const reason = labelled.has(start) ? undefined : this.#secrets.get(text.slice(start, end));
        return reason ? [{ detection: "secret_in_output", ...reason, argument: name, span: { text, start, end } }] : [];
      });
    });
  }
}
