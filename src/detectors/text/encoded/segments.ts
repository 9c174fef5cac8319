import { codeAt } from "../chars.js";
import { type Decoded, toAlignedText } from "./decoded.js";

/** What a group of encoded characters holds. */
const BINARY = 0;
const TEXT = 1;
const ASCII = 2;

/** The fewest bytes of ASCII in a row that are worth reading. Random data almost never has as many. */
const MIN_BYTES = 18;

const BLOCK = 2048;
const SCRATCH = Buffer.alloc(BLOCK);
const ALL_TEXT = /^[\t\n\r -~\x80-\xff]*$/;

interface Encoding {
  readonly name: "base64" | "hex";
  /** The characters in one group, and the bytes that they stand for. */
  readonly chars: number;
  readonly bytes: number;
  kindAt(run: string, at: number): number;
}

const BYTE_KINDS = Uint8Array.from({ length: 256 }, (_, byte) => {
  if (byte > 127) return TEXT;
  return (byte >= 32 && byte < 127) || byte === 9 || byte === 10 || byte === 13 ? ASCII : BINARY;
});

const ALPHANUMERICS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const SEXTETS = digitValues(`${ALPHANUMERICS}+/`, `${ALPHANUMERICS}-_`);
const NIBBLES = digitValues("0123456789abcdef", "0123456789ABCDEF");

const ENCODINGS: readonly Encoding[] = [
  { name: "base64", chars: 4, bytes: 3, kindAt: base64KindAt },
  { name: "hex", chars: 2, bytes: 1, kindAt: hexKindAt },
];

/**
 * Decodes the segments of a base64 or hex run that hold text. Every alignment is tried, because a run can start with a
 * path or a prefix. Groups are sampled just often enough to land in any segment, so binary data is never decoded.
 */
export function decodeSegments(run: string, read: (decoded: Decoded) => void): void {
  const { length } = run;
  for (const encoding of ENCODINGS) {
    const { chars } = encoding;
    const stride = (MIN_BYTES / encoding.bytes) * chars;
    for (let alignment = 0; alignment < chars; alignment++) {
      for (let at = alignment + stride - chars; at + chars <= length; at += stride) {
        if (encoding.kindAt(run, at) !== ASCII) continue;
        const start = firstGroup(run, at, encoding, ASCII);
        const end = pastGroups(run, at, start + stride, encoding, ASCII);
        if (end - start < stride) continue;
        at = pastGroups(run, pastBlocks(run, end, encoding), length, encoding, TEXT);
        // The groups on either side can hold a byte or two of the text.
        const from = Math.max(firstGroup(run, start, encoding, TEXT) - chars, alignment);
        read(decode(run, from, at + chars, encoding));
      }
    }
  }
}

function firstGroup(run: string, from: number, encoding: Encoding, kind: number): number {
  let at = from;
  while (at >= encoding.chars && encoding.kindAt(run, at - encoding.chars) >= kind) at -= encoding.chars;
  return at;
}

/** Passes over whole blocks of text, which native code decodes many times faster than groups can be looked up. */
function pastBlocks(run: string, from: number, { name, chars, bytes }: Encoding): number {
  let at = from;
  for (; at + BLOCK <= run.length; at += BLOCK) {
    const size = SCRATCH.write(run.slice(at, at + BLOCK), name);
    if (size < (BLOCK / chars) * bytes || !ALL_TEXT.test(SCRATCH.toString("latin1", 0, size))) break;
  }
  return at;
}

function pastGroups(run: string, from: number, to: number, encoding: Encoding, kind: number): number {
  const last = Math.min(to, run.length) - encoding.chars;
  let at = from;
  while (at <= last && encoding.kindAt(run, at) >= kind) at += encoding.chars;
  return at;
}

function decode(run: string, from: number, to: number, { name, chars, bytes }: Encoding): Decoded {
  // Decoding hex stops at the first character that is not hex.
  const start = name === "hex" && hexAt(run, from) < 0 ? from + chars : from;
  return {
    text: toAlignedText(Buffer.from(run.slice(start, to), name)),
    locate: (span) => ({
      start: start + Math.floor((span.start * chars) / bytes),
      end: start + Math.ceil((span.end * chars) / bytes),
    }),
  };
}

function base64KindAt(run: string, at: number): number {
  const high = (digit(SEXTETS, run, at) << 18) | (digit(SEXTETS, run, at + 1) << 12);
  const bits = high | (digit(SEXTETS, run, at + 2) << 6) | digit(SEXTETS, run, at + 3);
  return Math.min(kindOf(bits >> 16), kindOf(bits >> 8), kindOf(bits));
}

function hexKindAt(run: string, at: number): number {
  const byte = hexAt(run, at);
  return byte < 0 ? BINARY : kindOf(byte);
}

function hexAt(run: string, at: number): number {
  return (digit(NIBBLES, run, at) << 4) | digit(NIBBLES, run, at + 1);
}

function kindOf(byte: number): number {
  return BYTE_KINDS[byte & 255] as number;
}

function digit(values: Int8Array, run: string, at: number): number {
  return values[codeAt(run, at) & 127] as number;
}

function digitValues(...alphabets: string[]): Int8Array {
  const values = new Int8Array(128).fill(-1);
  for (const alphabet of alphabets) {
    for (let value = 0; value < alphabet.length; value++) values[alphabet.charCodeAt(value)] = value;
  }
  return values;
}
