import { joinScans } from "../detectors/text/matches.js";
import { addSiblingLabels } from "../detectors/text/structures/siblings.js";
import type { Scanner, TextScan } from "../detectors/text/types.js";
import type { CallContext, ResultText, ScannedText } from "../taint/call-context.js";
import { printedSecretFinder } from "../taint/learn/printed.js";
import { type Layout, PLAIN_LAYOUT, Position } from "./layout.js";
import { rewriteStrings } from "./strings.js";

const LONG_TEXT = 1024;
const MAX_BYTES_PER_CHARACTER = 3;

/** A message may hold a million of these, so each is one small object. */
export class ScannedString extends Position implements ResultText {
  readonly text: string;
  scan: TextScan;
  readonly role: ReturnType<Layout["roleOf"]>;

  constructor(text: string, scan: TextScan, role: ScannedString["role"], { parent, step, key, isKey }: Position) {
    super(parent, step, key, isKey);
    this.text = text;
    this.scan = scan;
    this.role = role;
  }

  get isWholeOutput(): boolean {
    return this.role === "output";
  }
}

/** Every string of one message, scanned once. */
export interface ScannedMessage {
  readonly texts: readonly ScannedString[];
  readonly layout: Layout;
  /** True if some text lay past the byte budget and was not scanned. */
  readonly isCut: boolean;
  /** Reuses the scan if the text is a long one from this message. */
  scanOf(text: string, key?: string): TextScan;
}

interface ScanOptions {
  readonly layout?: Layout;
  readonly maxBytes?: number;
  /** For a result: the call that it answers, which may say that it is a secret. */
  readonly resultOf?: CallContext | undefined;
}

/** A message from a server has a layout and a byte budget. One on its way to a server is read whole, as text. */
export function scanMessage(
  body: unknown,
  scanner: Scanner,
  { layout = PLAIN_LAYOUT, maxBytes = Number.POSITIVE_INFINITY, resultOf }: ScanOptions = {},
): ScannedMessage {
  const texts: ScannedString[] = [];
  const keys = new Set<string>();
  // Servers often send a long text twice. Its length finds it without hashing it.
  const longTexts = new Map<number, ScannedText>();
  const earlierScan = (text: string): TextScan | undefined => {
    const earlier = text.length < LONG_TEXT ? undefined : longTexts.get(text.length);
    return earlier?.text === text ? earlier.scan : undefined;
  };
  const findPrinted = resultOf && printedSecretFinder(resultOf);
  const budget = new ByteBudget(maxBytes, texts);

  rewriteStrings(body, layout, (text, position) => {
    const { key, isKey } = position;
    if ((isKey && keys.has(text)) || earlierScan(text)) return text;
    if (isKey) keys.add(text);
    const head = budget.take(text);
    let scan = scanner.scan(head, key);
    const role = isKey ? "framing" : layout.roleOf(position);
    if (findPrinted && role !== "framing") {
      scan = joinScans(head, scan, findPrinted(head, position));
    }
    const scanned = new ScannedString(text, scan, role, position);
    texts.push(scanned);
    if (text.length >= LONG_TEXT) longTexts.set(text.length, scanned);
    return text;
  });
  addSiblingLabels(texts);
  return {
    texts,
    layout,
    isCut: budget.isSpent,
    scanOf: (text, key) => earlierScan(text) ?? scanner.scan(text, key),
  };
}

/** The texts that a result really holds, without keys and framing. */
export function contentOf({ texts }: ScannedMessage): ResultText[] {
  return texts.filter(({ role }) => role !== "framing");
}

/** Counting a text's bytes is a pass over it, so that starts only once the texts could be too long. */
class ByteBudget {
  readonly #maxBytes: number;
  readonly #taken: readonly ScannedText[];
  #characters = 0;
  #left: number | undefined;

  constructor(maxBytes: number, taken: readonly ScannedText[]) {
    this.#maxBytes = maxBytes;
    this.#taken = taken;
  }

  get isSpent(): boolean {
    return (this.#left ?? 0) < 0;
  }

  /** As much of the text as still fits. */
  take(text: string): string {
    this.#characters += text.length;
    if (this.#characters * MAX_BYTES_PER_CHARACTER <= this.#maxBytes) return text;
    const room = this.#left ?? this.#taken.reduce((left, one) => left - Buffer.byteLength(one.text), this.#maxBytes);
    this.#left = room - Buffer.byteLength(text);
    if (this.#left >= 0) return text;
    return room > 0 ? text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(room)).read) : "";
  }
}
