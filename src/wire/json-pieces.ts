import { randomUUID } from "node:crypto";
import { checkDepth, checkValues, closingQuote, type JsonOutline, outlineOf, parseOutlined } from "./json.js";
import type { Sliced } from "./slices.js";

/** `JSON.parse` takes a millisecond or two for this many values. */
const PIECE_VALUES = 4096;
/** And some ten for this much text. */
const PIECE_CHARS = 4 * 1024 * 1024;
const LONG_TEXT = 1024 * 1024;
/** Before a backslash that follows none, or out of the reach of any. */
const BETWEEN_ESCAPES = /(?<!\\)\\|(?<=[^\\]{5})/g;
/** Stands in JSON for a member that is dealt with apart. No peer can guess it. */
const HOLE = `hole-${randomUUID()}`;

/** What had too many values for one piece. Even listing the keys of such an object takes long. */
const largeContainers = new WeakSet<object>();

export function isLargeContainer(value: unknown): boolean {
  return largeContainers.has(value as object);
}

export interface Parsed extends Pick<JsonOutline, "innerStart" | "innerEnd"> {
  readonly value: unknown;
  hasRepeatedKey(): boolean;
}

/** An object or a list whose end has not been reached. */
interface Container {
  readonly start: number;
  /** Where the members that are not parsed yet begin. */
  from: number;
  readonly commasBefore: number;
  commasParsed: number;
  /** Set once it has proved too large for one piece. */
  built?: object;
  /** A large member among those that are not parsed yet. */
  inner?: { readonly start: number; readonly end: number; readonly value: unknown } | undefined;
}

/** Gives what `parseJson` would, but takes a large text in pieces. Past `maxValues` it throws a `RangeError`. */
export function* parseInPieces(
  text: string,
  maxValues = Infinity,
  pieceValues = PIECE_VALUES,
  pieceChars = PIECE_CHARS,
): Sliced<Parsed> {
  const outline = text.length > pieceChars ? undefined : outlineOf(text, pieceValues);
  if (!outline || outline.commas > pieceValues) {
    return yield* new PieceParser(text).parse(maxValues, pieceValues, pieceChars);
  }
  if (text.length > LONG_TEXT) yield;
  return parseAtOnce(text, outline);
}

/** For a short text, or a thread that nobody waits for. It sets no limit on values. */
export function parseAtOnce(text: string, outline = outlineOf(text)): Parsed {
  const { innerStart, innerEnd, keys } = outline;
  const value = parseOutlined(text, outline);
  return { value, innerStart, innerEnd, hasRepeatedKey: () => countKeys(value) !== keys };
}

/** Cuts large containers at their commas. Every character goes through `JSON.parse`, which alone knows the grammar. */
class PieceParser {
  readonly #text: string;
  #hasRepeatedKey = false;

  constructor(text: string) {
    this.#text = text;
  }

  *parse(maxValues: number, pieceValues: number, pieceChars: number): Sliced<Parsed> {
    const text = this.#text;
    const root: Container = { start: -1, from: 0, commasBefore: 0, commasParsed: 0 };
    const outer: Container[] = [];
    let [open, commas, innerStart, innerEnd] = [root, 0, 0, 0];
    for (let at = 0; at < text.length; at++) {
      const char = text[at];
      if (char === '"') {
        const start = at;
        at = closingQuote(text, at);
        if (at - start <= pieceChars || isKeyEnd(text, at)) continue;
        setInner(open, start, at + 1, yield* parseString(text, start, at, pieceChars));
      } else if (char === "[" || char === "{") {
        checkDepth(outer.push(open));
        if (outer.length === 2) innerStart ||= at;
        open = { start: at, from: at + 1, commasBefore: commas, commasParsed: commas };
      } else if (char === "]" || char === "}") {
        const parent = outer.pop();
        if (!parent) throw new SyntaxError(`Unexpected ${char} in JSON at position ${at}`);
        if (outer.length === 1) innerEnd = at + 1;
        if (open.built || open.inner) {
          const built = this.#addPiece(open, at, char);
          if (commas - open.commasBefore >= pieceValues) largeContainers.add(built);
          setInner(parent, open.start, at + 1, built);
        }
        open = parent;
      } else if (char === ",") {
        if (open === root) throw new SyntaxError(`Unexpected comma in JSON at position ${at}`);
        checkValues(++commas, maxValues);
        if (!open.inner && commas - open.commasParsed < pieceValues && at - open.from < pieceChars) continue;
        this.#addPiece(open, at, text[open.start] === "[" ? "]" : "}");
        open.commasParsed = commas;
        yield;
      }
    }
    if (open !== root) throw new SyntaxError("Unexpected end of JSON");
    const [value] = this.#addPiece(root, text.length, "]") as unknown[];
    return { value, innerStart, innerEnd, hasRepeatedKey: () => this.#hasRepeatedKey };
  }

  /** Parses a container's members up to `end`, and adds them to those before. */
  #addPiece(container: Container, end: number, closer: string): object {
    const text = this.#text;
    const { start, from, inner } = container;
    const members = inner
      ? `${text.slice(from, inner.start)}"${HOLE}"${text.slice(inner.end, end)}`
      : text.slice(from, end);
    if (members.trim() === "") throw new SyntaxError(`Missing value in JSON at position ${end}`);
    const piece = (text[start] ?? "[") + members + closer;
    const { value: parsed, hasRepeatedKey } = parseAtOnce(piece);
    this.#hasRepeatedKey ||= hasRepeatedKey();

    const built = container.built ?? (Array.isArray(parsed) ? [] : {});
    const filled = (member: unknown): unknown => (member === HOLE ? inner?.value : member);
    if (Array.isArray(built)) for (const item of parsed as unknown[]) built.push(filled(item));
    else for (const [key, member] of Object.entries(parsed as object)) this.#addMember(built, key, filled(member));
    Object.assign(container, { built, from: end + 1, inner: undefined });
    return built;
  }

  #addMember(built: object, key: string, value: unknown): void {
    // A large member in the place of a key is a mistake that the hole would hide.
    if (key === HOLE) throw new SyntaxError("Bad key in JSON");
    this.#hasRepeatedKey ||= Object.hasOwn(built, key);
    // An assignment would take `__proto__` for the prototype.
    Object.defineProperty(built, key, { value, enumerable: true, writable: true, configurable: true });
  }
}

function setInner(container: Container, start: number, end: number, value: unknown): void {
  if (container.inner) throw new SyntaxError(`Missing comma in JSON at position ${start}`);
  container.inner = { start, end, value };
}

function isKeyEnd(text: string, quote: number): boolean {
  return /^\s*:/.test(text.slice(quote + 1));
}

/** Takes the string between two quotes, and cuts it only between escapes. */
function* parseString(text: string, opening: number, closing: number, pieceChars: number): Sliced<string> {
  if (closing === text.length) throw new SyntaxError("Unterminated string in JSON");
  let value = "";
  for (let from = opening + 1; from < closing; ) {
    yield;
    BETWEEN_ESCAPES.lastIndex = from + pieceChars;
    const to = Math.min(BETWEEN_ESCAPES.exec(text)?.index ?? closing, closing);
    value += JSON.parse(`"${text.slice(from, to)}"`);
    from = to;
  }
  return value;
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const isList = Array.isArray(value);
  const members = isList ? value : Object.values(value);
  let count = isList ? 0 : members.length;
  for (const member of members) count += countKeys(member);
  return count;
}
