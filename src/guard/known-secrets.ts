import type { Finding } from "../detectors/finding.js";
import type { Scanner } from "../detectors/text/types.js";
import { ValueIndex } from "../taint/lookup/value-index.js";
import { detach, dropOldest, touch } from "../taint/recent.js";
import type { ScannedMessage } from "./scanned-message.js";

/** A shorter secret, out of its context, is as likely an ordinary word. */
const SHORTEST = 12;
const LONGEST = 512;
const MAX_SECRETS = 10_000;

type Reasons = Map<string, Pick<Finding, "rule" | "why">>;

/** A secret that was known by its label may come again without it, as in an error message. It is still a secret. */
export class KnownSecrets {
  readonly #reasons: Reasons = new Map();
  #index: ValueIndex | undefined;

  remember(scanned: ScannedMessage, scanner: Scanner): void {
    for (const [value, reason] of labelledSecretsIn(scanned, scanner)) {
      if (!this.#reasons.has(value)) this.#index = undefined;
      touch(this.#reasons, detach(value), reason);
    }
    dropOldest(this.#reasons, () => this.#reasons.size > MAX_SECRETS);
  }

  /** Finds the session's secrets, and those that have a label elsewhere in this same message. */
  find(scanned: ScannedMessage, scanner: Scanner): Finding[] {
    const own = labelledSecretsIn(scanned, scanner);
    for (const value of own.keys()) if (this.#reasons.has(value)) own.delete(value);
    const findings = own.size === 0 ? [] : findUnlabelled(scanned, indexOf(own), own);
    if (this.#reasons.size === 0) return findings;
    this.#index ??= indexOf(this.#reasons);
    return [...findings, ...findUnlabelled(scanned, this.#index, this.#reasons)];
  }
}

/** Only those that the scanner would miss on their own, so that most sessions never pay for a second pass. */
function labelledSecretsIn({ texts }: ScannedMessage, scanner: Scanner): Reasons {
  const reasons: Reasons = new Map();
  for (const { scan } of texts) {
    for (const { value, rule, why } of scan.secrets) {
      if (value.length < SHORTEST || value.length > LONGEST || scanner.scan(value).secrets.length > 0) continue;
      reasons.set(value, { rule, why });
    }
  }
  return reasons;
}

function indexOf(reasons: Reasons): ValueIndex {
  const index = new ValueIndex(reasons.size);
  for (const value of reasons.keys()) index.add(value);
  return index;
}

function findUnlabelled({ texts }: ScannedMessage, index: ValueIndex, reasons: Reasons): Finding[] {
  return texts.flatMap(({ text, name, scan }) => {
    const labelled = new Set(scan.secrets.map(({ start }) => start));
    return index.find(text).flatMap(({ start, end }): Finding[] => {
      const reason = labelled.has(start) ? undefined : reasons.get(text.slice(start, end));
      return reason ? [{ detection: "secret_in_output", ...reason, argument: name, span: { text, start, end } }] : [];
    });
  });
}
