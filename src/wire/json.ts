import { randomUUID } from "node:crypto";

export const MAX_DEPTH = 256;
/** A value takes some hundred bytes of memory while it is checked, however short its text. */
export const MAX_VALUES = 2 ** 20;

// Carries a number's text through JSON.parse and JSON.stringify as a string that no peer can guess.
const MARK = `number-${randomUUID()}:`;
const MARKED_NUMBER = new RegExp(`"${MARK}([^"]+)"`, "g");
// Does not match before a colon, because marking makes a string, which would turn the invalid `{1.0:2}` into valid JSON.
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?=\s*(?:[,\]}]|$))/y;

/** Stands in JSON for what is left as bytes. As a key, it stands for all of an object's members. */
export const UNPARSED = `unparsed-${MARK}`;
const UNPARSED_PLACE = new RegExp(`(?:"${UNPARSED}":)?"${UNPARSED}"`);

// `toJSON` sets these, so that `piecesOf` knows what its output holds. Searching the output instead makes
// writing a large message a quarter slower. `JSON.stringify` is synchronous, so no other call can interfere.
let wroteMark = false;
const wroteUnparsed: Unparsed[] = [];

/** A number that JavaScript would write differently, such as a 64-bit id or `1.0`. It keeps its text. */
export class ExactNumber extends Number {
  readonly #text: string;

  constructor(text: string) {
    super(text);
    this.#text = text;
  }

  override toString(): string {
    return this.#text;
  }

  toJSON(): string {
    wroteMark = true;
    return MARK + this.#text;
  }
}

/** The JSON of a long string, or of all the members of a large list or object. It is written out as it is. */
export class Unparsed extends Uint8Array {
  toJSON(): string {
    wroteUnparsed.push(this);
    return UNPARSED;
  }

  /** It would otherwise read as a list of numbers. */
  override toString(): never {
    throw new TypeError("An unparsed part was taken for text.");
  }
}

/** What is to be written one after another. */
export type Pieces = readonly (string | Uint8Array)[];

/** What one pass over JSON text tells, before it is parsed. */
export interface JsonOutline {
  /** The text with inexact numbers marked, if it has any. */
  readonly marked: string | undefined;
  /** How many keys are written, repeated ones too. */
  readonly keys: number;
  readonly commas: number;
  /** From the start of the first object or list inside the outer one, to the end of the last. */
  readonly innerStart: number;
  readonly innerEnd: number;
}

/** Like `JSON.parse`, but numbers keep their digits, and a text past `MAX_DEPTH` or `MAX_VALUES` throws a `RangeError`. */
export function parseJson(text: string): unknown {
  const outline = outlineOf(text, MAX_VALUES);
  checkValues(outline.commas, MAX_VALUES);
  return parseOutlined(text, outline);
}

export function parseOutlined(text: string, { marked }: JsonOutline): unknown {
  return marked === undefined
    ? JSON.parse(text)
    : reviveMarked(JSON.parse(marked), MARK, (digits) => new ExactNumber(digits));
}

export function stringifyJson(value: unknown): string {
  const pieces = piecesOf(value);
  if (pieces.length === 1) return pieces[0] as string;
  return pieces.map((piece) => (typeof piece === "string" ? piece : new TextDecoder().decode(piece))).join("");
}

/** The JSON of a value: one text, unless parts of it are unparsed. */
export function piecesOf(value: unknown): Pieces {
  wroteMark = false;
  wroteUnparsed.length = 0;
  const marked = JSON.stringify(value);
  const text = wroteMark ? marked.replace(MARKED_NUMBER, "$1") : marked;
  if (wroteUnparsed.length === 0) return [text];
  const unparsed = wroteUnparsed.splice(0);
  return text.split(UNPARSED_PLACE).flatMap((between, index) => [between, ...unparsed.slice(index, index + 1)]);
}

/** Checks the depth before `JSON.parse` can spend memory on it. It stops at the first comma past `maxCommas`. */
export function outlineOf(text: string, maxCommas = Infinity): JsonOutline {
  let marked = "";
  let copied = 0;
  let depth = 0;
  let keys = 0;
  let commas = 0;
  let innerStart = 0;
  let innerEnd = 0;
  for (let at = 0; at < text.length && commas <= maxCommas; at++) {
    const char = text[at] as string;
    if (char === '"') at = closingQuote(text, at);
    else if (char === ":") keys++;
    else if (char === ",") commas++;
    else if (char === "]" || char === "}") {
      if (--depth === 1) innerEnd = at + 1;
    } else if (char === "[" || char === "{") {
      checkDepth(++depth);
      if (depth === 2) innerStart ||= at;
    } else if (char === "-" || (char >= "0" && char <= "9")) {
      const number = numberAt(text, at);
      if (String(Number(number)) !== number) {
        marked += `${text.slice(copied, at)}"${MARK}${number}"`;
        copied = at + number.length;
      }
      at += number.length - 1;
    }
  }
  return { marked: copied === 0 ? undefined : marked + text.slice(copied), keys, commas, innerStart, innerEnd };
}

export function checkValues(commas: number, maxValues: number): void {
  if (commas >= maxValues) throw new RangeError(`holds more than ${maxValues} values`);
}

export function checkDepth(depth: number): void {
  if (depth > MAX_DEPTH) throw new RangeError(`is nested more than ${MAX_DEPTH} levels deep`);
}

function numberAt(text: string, at: number): string {
  NUMBER.lastIndex = at;
  const number = NUMBER.exec(text)?.[0];
  if (number === undefined) throw new SyntaxError(`Bad number in JSON at position ${at}`);
  return number;
}

export function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at !== -1; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at;
  }
  return text.length;
}

/** Replaces each string that begins with `mark`. Several times faster than a reviver given to `JSON.parse`. */
export function reviveMarked(value: unknown, mark: string, revive: (rest: string) => unknown): unknown {
  if (typeof value === "string") return value.startsWith(mark) ? revive(value.slice(mark.length)) : value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => reviveMarked(item, mark, revive));
  const members = value as Record<string, unknown>;
  for (const key of Object.keys(members)) members[key] = reviveMarked(members[key], mark, revive);
  return members;
}
