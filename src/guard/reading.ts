import type { Scanner, TextScan } from "../detectors/text/types.js";
import type { ScannedText } from "../taint/visit.js";
import { type Place, rewriteStrings } from "./strings.js";

const LONG_TEXT = 1024;

export interface ReadText extends ScannedText, Place {}

/** Every string of one message, scanned once. */
export class Reading {
  readonly texts: ReadText[] = [];
  readonly hasMedia: boolean;
  /** True if some text lay past the byte budget and was not scanned. */
  isCut = false;

  readonly #scanner: Scanner;
  // Servers often send a long text twice. Its length finds it without hashing it.
  readonly #longTexts = new Map<number, ReadText>();
  #bytesLeft: number;

  /** A message from a server has a `maxBytes`, and may hold media. One on its way to a server is read whole. */
  constructor(message: unknown, scanner: Scanner, maxBytes?: number) {
    this.#scanner = scanner;
    this.#bytesLeft = maxBytes ?? Number.POSITIVE_INFINITY;
    this.hasMedia = maxBytes !== undefined;
    const keys = new Set<string>();
    rewriteStrings(message, this.hasMedia, (text, place) => {
      if (!place.isKey || keys.size < keys.add(text).size) this.#add(text, place);
      return text;
    });
  }

  /** Reuses the scan if the text is a long one from this message. */
  scanOf(text: string, key?: string): TextScan {
    return this.#known(text)?.scan ?? this.#scanner.scan(text, key);
  }

  #known(text: string): ReadText | undefined {
    const known = text.length < LONG_TEXT ? undefined : this.#longTexts.get(text.length);
    return known?.text === text ? known : undefined;
  }

  #add(text: string, { name, key, isKey }: Place): void {
    if (this.#known(text)) return;
    const scan = this.#scanner.scan(this.#withinBudget(text), key);
    const entry = { text, name, key, isKey, scan };
    this.texts.push(entry);
    if (text.length >= LONG_TEXT) this.#longTexts.set(text.length, entry);
  }

  #withinBudget(text: string): string {
    const left = this.#bytesLeft;
    if (left === Number.POSITIVE_INFINITY) return text;
    this.#bytesLeft -= Buffer.byteLength(text);
    if (this.#bytesLeft >= 0) return text;
    this.isCut = true;
    return left > 0 ? text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(left)).read) : "";
  }
}
