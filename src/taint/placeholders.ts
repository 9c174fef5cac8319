import { createHmac, randomBytes } from "node:crypto";
import type { Span } from "../detectors/finding.js";
import { findLookalikes, formatPlaceholder, type Lookalike, TAG_LENGTH } from "../detectors/text/placeholder.js";
import type { CallContext } from "./call-context.js";
import { type Destination, destinationOf, findPlaceOfOrigin, type Origin, originOf, withOrigin } from "./origin.js";
import { type Quoting, quotingAt, respell } from "./quoting.js";
import { detach, dropOldest, touch } from "./recent.js";
import { type Section, sectionAt, sectionsOf } from "./sections.js";

/** A placeholder in a call's arguments. `original` is spelt to stand in its place. */
export type Mention = Span &
  (
    | { readonly kind: "stale" }
    | { readonly kind: "issued"; readonly rule: string; readonly original: string; readonly writeBack: boolean }
  );

type Origins<Kind> = readonly [Kind, ...Kind[]] | undefined;

interface Issued {
  readonly placeholder: string;
  readonly rule: string;
  readonly secret: string;
  readonly quoting: Quoting;
  readonly origins: Origins<Origin & { readonly quoting: Quoting }>;
}

/** Past these limits the oldest placeholders go stale, so a call that carries one is blocked and no key is lost. */
const MAX_ENTRIES = 100_000;
const MAX_CHARACTERS = 2 ** 26;

/** Replaces the secrets in results, and knows where each may be put back. */
export class Placeholders {
  readonly #key: Buffer;
  readonly #issuedByTag = new Map<string, Issued>();
  /** Text that only looks like a placeholder, because a file or page really holds it. */
  readonly #literals = new Map<string, Origins<Origin>>();
  readonly #lastText = new WeakMap<CallContext, { text: string; sections: (Section & { origin: Origin })[] }>();
  #characters = 0;

  constructor(key: Buffer = randomBytes(32)) {
    this.#key = key;
  }

  /** The placeholder for a part of a text. Without the call that read it, the secret has no place to go back to. */
  issue(context: CallContext | undefined, text: string, match: Span & { readonly rule: string }): string {
    const secret = text.slice(match.start, match.end);
    const tag = this.#tagFor(secret);
    const quoting = quotingAt(text, match.start);
    const known = this.#issuedByTag.get(tag) ?? this.#newEntry(secret, match.rule, tag, quoting);
    const origins = context
      ? withOrigin(known.origins, { ...this.#originAt(context, text, match), quoting })
      : known.origins;
    touch(this.#issuedByTag, tag, { ...known, origins });
    dropOldest(
      this.#issuedByTag,
      () => this.#issuedByTag.size > MAX_ENTRIES || this.#characters > MAX_CHARACTERS,
      (dropped) => (this.#characters -= dropped.secret.length),
    );
    return known.placeholder;
  }

  /** Takes in one string of a result, before it is masked. */
  noteLiterals(text: string, context?: CallContext): void {
    for (const found of findLookalikes(text)) {
      const known = this.#literals.get(found.written);
      const origins = context ? withOrigin(known, this.#originAt(context, text, found)) : known;
      touch(this.#literals, detach(found.written), origins);
    }
    dropOldest(this.#literals, () => this.#literals.size > MAX_ENTRIES);
  }

  /** The placeholders in one string of a call's arguments, in order. Literal text is left out. */
  find(context: CallContext, text: string): Mention[] {
    const lookalikes = findLookalikes(text);
    if (lookalikes.length === 0) return [];
    const destination = destinationOf(context);
    // Whatever a command is given, even as its input, it may send anywhere.
    const mayRestore = context.call.commands.every(({ guessed }) => guessed);
    let rulesHere: Set<string> | undefined;

    return lookalikes.flatMap((found): Mention[] => {
      const { start, end, written } = found;
      const issued = found.tag === undefined ? undefined : this.#issuedByTag.get(found.tag);
      if (issued?.placeholder === written) {
        const origin = mayRestore ? findPlaceOfOrigin(issued.origins ?? [], destination) : undefined;
        if (!origin && this.#isLiteralAt(found, destination)) return [];
        const original = respell(issued.secret, (origin ?? issued).quoting, quotingAt(text, start));
        return [{ start, end, kind: "issued", rule: issued.rule, original, writeBack: origin !== undefined }];
      }
      if (this.#literals.has(written)) return [];
      if (issued || found.isIntact) return [{ start, end, kind: "stale" }];
      if (found.rule === undefined) return [];
      // With its tag lost, it is known only by naming the rule of a secret that was masked in this very place.
      rulesHere ??= this.#rulesMaskedAt(destination);
      return rulesHere.has(found.rule) ? [{ start, end, kind: "stale" }] : [];
    });
  }

  /** Eight hex digits collide now and then, so a tag that another secret holds is drawn again. */
  #tagFor(secret: string): string {
    for (let attempt = 0; ; attempt++) {
      const digest = createHmac("sha256", this.#key).update(`${attempt}:`).update(secret).digest("hex");
      const tag = digest.slice(0, TAG_LENGTH);
      const holder = this.#issuedByTag.get(tag);
      if (holder === undefined || holder.secret === secret) return tag;
    }
  }

  #newEntry(secret: string, rule: string, tag: string, quoting: Quoting): Issued {
    this.#characters += secret.length;
    return { placeholder: formatPlaceholder(rule, tag), rule, secret: detach(secret), quoting, origins: undefined };
  }

  /** A text may hold thousands of secrets, so it is split into its files only once. */
  #originAt(context: CallContext, text: string, { start }: Span): Origin {
    let last = this.#lastText.get(context);
    if (last?.text !== text) {
      const sections = sectionsOf(context, text).map((part) => ({ ...part, origin: originOf(context, part.file) }));
      last = { text, sections };
      this.#lastText.set(context, last);
    }
    return sectionAt(last.sections, start).origin;
  }

  /** One of our own placeholders reaches a file through a tool that we do not see. That file may keep it. */
  #isLiteralAt({ written }: Lookalike, destination: Destination): boolean {
    return findPlaceOfOrigin(this.#literals.get(written) ?? [], destination) !== undefined;
  }

  #rulesMaskedAt(destination: Destination): Set<string> {
    const here = [...this.#issuedByTag.values()].filter(({ origins }) => findPlaceOfOrigin(origins ?? [], destination));
    return new Set(here.map(({ rule }) => rule.toLowerCase()));
  }
}
