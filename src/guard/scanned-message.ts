import { joinScans } from "../detectors/text/matches.js";
import { withSiblingLabels } from "../detectors/text/structures/siblings.js";
import type { Scanner, TextScan } from "../detectors/text/types.js";
import type { CallContext, ResultText, ScannedText } from "../taint/call-context.js";
import { printedSecretFinder } from "../taint/learn/printed.js";
import { type Layout, PLAIN_LAYOUT, type Position } from "./layout.js";
import { rewriteStrings } from "./strings.js";

const LONG_TEXT = 1024;

/** Every string of one message, scanned once. */
export interface ScannedMessage {
  readonly texts: readonly (ScannedText & Position)[];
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
  const texts: (ScannedText & Position)[] = [];
  const keys = new Set<string>();
  // Servers often send a long text twice. Its length finds it without hashing it.
  const longTexts = new Map<number, ScannedText>();
  const earlierScan = (text: string): TextScan | undefined => {
    const earlier = text.length < LONG_TEXT ? undefined : longTexts.get(text.length);
    return earlier?.text === text ? earlier.scan : undefined;
  };
  const findPrinted = resultOf && printedSecretFinder(resultOf);
  let bytesLeft = maxBytes;

  rewriteStrings(body, layout, (text, position) => {
    const { name, key, isKey } = position;
    if ((isKey && keys.has(text)) || earlierScan(text)) return text;
    if (isKey) keys.add(text);
    const budget = bytesLeft;
    if (budget !== Number.POSITIVE_INFINITY) bytesLeft -= Buffer.byteLength(text);
    const head = bytesLeft < 0 ? headOf(text, budget) : text;
    let scan = scanner.scan(head, key);
    if (findPrinted && !isKey && layout.roleOf(position) !== "framing") {
      scan = joinScans(head, scan, findPrinted(head, position));
    }
    const scanned = { text, name, key, isKey, scan };
    texts.push(scanned);
    if (text.length >= LONG_TEXT) longTexts.set(text.length, scanned);
    return text;
  });
  return {
    texts: withSiblingLabels(texts),
    layout,
    isCut: bytesLeft < 0,
    scanOf: (text, key) => earlierScan(text) ?? scanner.scan(text, key),
  };
}

/** The texts that a result really holds, without keys and framing. */
export function contentOf({ texts, layout }: ScannedMessage): ResultText[] {
  const content: ResultText[] = [];
  for (const scanned of texts) {
    const role = scanned.isKey ? "framing" : layout.roleOf(scanned);
    const { text, key, name, scan } = scanned;
    if (role !== "framing") content.push({ text, key, name, scan, isWholeOutput: role === "output" });
  }
  return content;
}

function headOf(text: string, bytes: number): string {
  return bytes > 0 ? text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read) : "";
}
