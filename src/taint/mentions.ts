import { runsCommands } from "../classify/commands.js";
import type { Span } from "../detectors/finding.js";
import { findLookalikes, type Lookalike } from "../detectors/text/placeholder.js";
import type { CallContext } from "./call-context.js";
import type { SecretFile } from "./files/secret-file.js";
import { findPlaceOfOrigin, type Reach, reachOf } from "./origin.js";
import type { Placeholders } from "./placeholders.js";
import { quotingAt, respell } from "./quoting.js";

/** A placeholder in a call's arguments. `original` is its secret, spelt to stand in its place. */
export type Mention = Span &
  (
    | { readonly kind: "stale" }
    | { readonly kind: "issued"; readonly rule: string; readonly original: string; readonly writeBack: boolean }
  );

export interface MentionSources {
  readonly placeholders: Placeholders;
  /** Whether a tag may be ours, though this session did not issue it. */
  knowsTag(tag: string): boolean;
  /** The one file on this disk that the call writes, if it is such a call. */
  targetFile(): SecretFile | undefined;
}

/** Says what each placeholder in one call stands for. */
export class MentionFinder {
  readonly #context: CallContext;
  readonly #sources: MentionSources;
  #knownReach: Reach | undefined;
  #rulesAtPlace: Set<string> | undefined;

  constructor(context: CallContext, sources: MentionSources) {
    this.#context = context;
    this.#sources = sources;
  }

  /** The placeholders in one string, in order. Literal text is left out. */
  find(text: string): Mention[] {
    return findLookalikes(text).flatMap((found) => this.#resolve(found, text) ?? []);
  }

  get #reach(): Reach {
    this.#knownReach ??= reachOf(this.#context);
    return this.#knownReach;
  }

  #resolve(found: Lookalike, text: string): Mention | undefined {
    const { start, end, written, tag = "" } = found;
    const { placeholders } = this.#sources;
    const restored = (rule: string, original: string, writeBack: boolean): Mention => {
      return { start, end, kind: "issued", rule, original, writeBack };
    };
    // The file itself shows how the secret is to be spelt there.
    const inFile = found.isIntact ? this.#sources.targetFile()?.valuesByTag.get(tag) : undefined;
    if (inFile) return restored(inFile.rule, inFile.secret, true);

    const issued = placeholders.issuedAs(tag);
    const isAsIssued = issued?.placeholder === written;
    // Whatever a command is given, even as its input, it may send anywhere.
    const mayRestore = !runsCommands(this.#context.call);
    const origin = isAsIssued && mayRestore ? findPlaceOfOrigin(issued.origins ?? [], this.#reach) : undefined;
    if (issued && origin)
      return restored(issued.rule, respell(issued.secret, origin.quoting, quotingAt(text, start)), true);

    if (this.#isLiteral(found)) return undefined;
    if (isAsIssued) return restored(issued.rule, respell(issued.secret, issued.quoting, quotingAt(text, start)), false);
    return issued || found.isIntact || this.#isDamaged(found) ? { start, end, kind: "stale" } : undefined;
  }

  /** Text that a result really held may go back there. It may go elsewhere only if it cannot land on a key. */
  #isLiteral({ written, tag }: Lookalike): boolean {
    const { placeholders, knowsTag, targetFile } = this.#sources;
    if (tag === undefined && !written.includes(":")) return true;
    if (targetFile()?.text.includes(written)) return true;
    if (!placeholders.isLiteral(written)) return false;
    if (targetFile()?.secrets.length) return false;
    if (placeholders.isLiteral(written, this.#reach)) return true;
    return tag === undefined || !(placeholders.issuedAs(tag) || knowsTag(tag));
  }

  /** Known by its tag; or, with that lost, by naming the rule of a secret at the very place that it goes to. */
  #isDamaged({ tag, rule }: Lookalike): boolean {
    const { placeholders, knowsTag, targetFile } = this.#sources;
    if (tag !== undefined && (knowsTag(tag) || targetFile()?.valuesByTag.has(tag))) return true;
    if (rule === undefined) return false;
    this.#rulesAtPlace ??= new Set([
      ...placeholders.rulesMaskedAt(this.#reach),
      ...(targetFile()?.secrets ?? []).map((secret) => secret.rule.toLowerCase()),
    ]);
    return this.#rulesAtPlace.has(rule);
  }
}
