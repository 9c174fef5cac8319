import type { Span } from "../../detectors/finding.js";

/** Shorter text turns up by chance. */
export const MIN_LENGTH = 6;

/** One way in which a value can be written. */
export interface Form {
  readonly text: string;
  readonly encoding: "plain" | "hex" | "base64";
  /** For base64: how many bytes of its first group of three come before the value. */
  readonly offset?: number;
}

const SEPARATED_NUMBER = /^\+?[\d ().-]+$/;

/** Escapes such as `%40` can stand in any mixture, so they are undone in the searched text instead (escapes.ts). */
export function formsOf(value: string): Form[] {
  const bytes = Buffer.from(value);
  const spellings = new Set([value, value.replaceAll(" ", "+")]);
  if (SEPARATED_NUMBER.test(value)) spellings.add(value.replace(/\D/g, ""));
  const forms: Form[] = [...spellings].map((text) => ({ text, encoding: "plain" }));
  forms.push({ text: bytes.toString("hex"), encoding: "hex" });
  for (const offset of [0, 1, 2]) forms.push(...base64Forms(bytes, offset));
  return forms.filter((form) => form.text.length >= MIN_LENGTH);
}

/** The span of a form that stands at `start`, or undefined if it does not stand there. */
export function matchForm(form: Form, text: string, start: number): Span | undefined {
  const end = start + form.text.length;
  const found = text.slice(start, end);
  const ignoresCase = form.encoding === "hex" || form.text.includes("@");
  if (ignoresCase ? found.toLowerCase() !== form.text.toLowerCase() : found !== form.text) return undefined;
  if (form.encoding === "base64") return widenBase64(form, text, start);
  if (form.encoding === "hex" || isUnmistakable(form.text)) return { start, end };
  return runsOn(text, start) || runsOn(text, end) ? undefined : { start, end };
}

/** Only the characters that depend on the value alone: the first and the last may share bits with its neighbours. */
function base64Forms(bytes: Buffer, offset: number): Form[] {
  const whole = Buffer.concat([Buffer.alloc(offset), bytes]).toString("base64");
  const standard = whole.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
  const urlSafe = standard.replaceAll("+", "-").replaceAll("/", "_");
  return (urlSafe === standard ? [standard] : [standard, urlSafe]).map((text) => ({
    text,
    encoding: "base64",
    offset,
  }));
}

/** Takes in the shared characters at each end, and the padding. */
function widenBase64(form: Form, text: string, start: number): Span {
  const end = start + form.text.length;
  const skipped = Math.ceil(((form.offset ?? 0) * 4) / 3);
  const endsMidGroup = (skipped + form.text.length) % 4 !== 0;
  const head = skipped > 0 && /[\w+/-]/.test(text.charAt(start - 1)) ? 1 : 0;
  const tail = endsMidGroup ? (/^[\w+/-]={0,2}/.exec(text.slice(end, end + 3))?.[0].length ?? 0) : 0;
  return { start: start - head, end: end + tail };
}

/** Whether a match counts even inside a longer word. An address does not, since it may be the tail of another. */
function isUnmistakable(text: string): boolean {
  return text.length >= 12 && /\d/.test(text) && /[a-z]/i.test(text) && !/^[\w.+-]+@[\w.-]+\.[a-z]+$/i.test(text);
}

/** Whether one word or number continues across this position. */
function runsOn(text: string, at: number): boolean {
  return at > 0 && /^(?:[a-z]{2}|\d{2})$/i.test(text.slice(at - 1, at + 1));
}
