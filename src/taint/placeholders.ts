import type { Span } from "../detectors/finding.js";
import { findLookalikes, formatPlaceholder, TAG_LENGTH } from "../detectors/text/placeholder.js";
import type { CallContext } from "./call-context.js";
import { rewriteEncodedPlaceholders } from "./encoded-placeholders.js";
import type { Fingerprinter } from "./lookup/fingerprinter.js";
import { findPlaceOfOrigin, type Origin, originOf, type Reach, withOrigin } from "./origin.js";
import { type Quoting, quotingAt } from "./quoting.js";
import { detach, dropOldest, touch } from "./recent.js";
import { type Section, sectionAt, sectionsOf } from "./sections.js";

type Origins<Kind> = readonly [Kind, ...Kind[]] | undefined;

/** A secret, or one line of it. */
export interface MaskedValue {
  readonly secret: string;
  readonly rule: string;
}

export interface Issued extends MaskedValue {
  readonly quoting: Quoting;
  readonly tag: string;
  readonly placeholder: string;
  readonly origins: Origins<Origin & { readonly quoting: Quoting }>;
}

/** Past these limits the oldest placeholders can be restored only from their files. */
const MAX_ENTRIES = 100_000;
const MAX_CHARACTERS = 2 ** 26;

/** The placeholders that this session has given out, and the text of that form that it has really read. */
export class Placeholders {
  readonly #fingerprinter: Fingerprinter;
  readonly #issuedByTag = new Map<string, Issued>();
  /** Text that only looks like a placeholder, because a file or page really holds it. By fingerprint. */
  readonly literals = new Map<string, Origins<Origin>>();
  readonly #lastText = new WeakMap<CallContext, { text: string; sections: (Section & { origin: Origin })[] }>();
  #characters = 0;

  constructor(fingerprinter: Fingerprinter) {
    this.#fingerprinter = fingerprinter;
  }

  /** The placeholder for a part of a text. Without the call that read it, the secret has no place to go back to. */
  issue(context: CallContext | undefined, text: string, match: Span & { readonly rule: string }): Issued {
    const secret = text.slice(match.start, match.end);
    const tag = this.tagFor(secret);
    const quoting = quotingAt(text, match.start);
    const known = this.#issuedByTag.get(tag) ?? newEntry(secret, match.rule, tag, quoting);
    const origin = context && { ...this.#originAt(context, text, match), quoting };
    const issued = origin ? { ...known, origins: withOrigin(known.origins, origin) } : known;
    this.#keep(issued);
    return issued;
  }

  /** By tag, and oldest first. */
  get issued(): ReadonlyMap<string, Issued> {
    return this.#issuedByTag;
  }

  /** Takes in a placeholder that another thread has given out. This one may have met its secret meanwhile. */
  adopt(issued: Issued): void {
    const known = this.#issuedByTag.get(issued.tag);
    const isKnown = known?.secret === issued.secret;
    this.#keep(isKnown ? { ...known, origins: (issued.origins ?? []).reduce(withOrigin, known.origins) } : issued);
  }

  #keep(issued: Issued): void {
    this.#characters += issued.secret.length - (this.#issuedByTag.get(issued.tag)?.secret.length ?? 0);
    touch(this.#issuedByTag, issued.tag, issued);
    dropOldest(
      this.#issuedByTag,
      () => this.#issuedByTag.size > MAX_ENTRIES || this.#characters > MAX_CHARACTERS,
      (dropped) => (this.#characters -= dropped.secret.length),
    );
  }

  issuedAs(tag: string): Issued | undefined {
    return this.#issuedByTag.get(tag);
  }

  hasIssued(secret: string): boolean {
    return this.#issuedByTag.size > 0 && this.#issuedByTag.has(this.tagFor(secret));
  }

  /** The same for all of the user's guards. Eight digits collide now and then, and the later secret then gets another tag. */
  tagFor(secret: string): string {
    for (let attempt = 0; ; attempt++) {
      const tag = this.#fingerprinter.idOf(secret, attempt).slice(0, TAG_LENGTH);
      const holder = this.#issuedByTag.get(tag);
      if (holder === undefined || holder.secret === secret) return tag;
    }
  }

  /** The rules of the secrets that were masked at a place, in lower case. */
  rulesMaskedAt(destination: Reach): string[] {
    const here = [...this.#issuedByTag.values()].filter(({ origins }) => findPlaceOfOrigin(origins ?? [], destination));
    return here.map(({ rule }) => rule.toLowerCase());
  }

  /** Takes in one string of a result, before it is masked. */
  noteLiterals(text: string, context?: CallContext): void {
    const note = (written: string, at: Span): void => {
      const id = this.#fingerprinter.formIdOf(written);
      const known = this.literals.get(id);
      this.keepLiteral(id, context ? withOrigin(known, this.#originAt(context, text, at)) : known);
    };
    for (const found of findLookalikes(text)) note(found.written, found);
    rewriteEncodedPlaceholders(text, (decoded, run) => {
      for (const { written } of findLookalikes(decoded)) note(written, run);
      return decoded;
    });
  }

  keepLiteral(id: string, origins: Origins<Origin>): void {
    touch(this.literals, id, origins);
    dropOldest(this.literals, () => this.literals.size > MAX_ENTRIES);
  }

  /** Whether a result really held this text: any result, or one from the given place. */
  isLiteral(written: string, place?: Reach): boolean {
    const id = this.#fingerprinter.formIdOf(written);
    if (!place) return this.literals.has(id);
    return findPlaceOfOrigin(this.literals.get(id) ?? [], place) !== undefined;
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
}

function newEntry(secret: string, rule: string, tag: string, quoting: Quoting): Issued {
  return { tag, placeholder: formatPlaceholder(rule, tag), rule, secret: detach(secret), quoting, origins: undefined };
}
