import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, startsWord } from "../chars.js";
import type { Matches } from "../matches.js";
import type { KeywordRule } from "../types.js";
import { isMarkedAsDummy, isStockWords } from "./dummy.js";

export const JWT: Rule & KeywordRule = {
  id: "jwt",
  why: "A signed JSON Web Token lets its holder act as the one that it was issued to.",
  examples: {
    match: ["eyJhbGciOiJIUzI1NiJ9.eyJ{base64url:60}.{base64url:43}", "eyJ{alnum:30}.{alnum:40}.{alnum:43}"],
    pass: ["eyJhbGciOiJIUzI1NiJ9.eyJ{base64url:60}.signature", "cursor=eyJ{base64url:60}"],
  },
  // The base64 of `{"`, and of `{` before a space or a line break.
  keywords: ["eyJ", "eyAi", "ewog"],
  inspect: inspectJwt,
};

const SEGMENT = /[\w-]*/y;
// Three parts when signed, five when encrypted.
const REST = /\.[\w-]*\.[\w-]+(?:\.[\w-]+\.[\w-]{20,90})?/y;
const MIN_PART = 16;

/** How the signatures start in the tokens that jwt.io and RFC 7515 show, and countless manuals after them. */
const EXAMPLE_SIGNATURE = /^(?:SflKxwRJSM|TJVA95OrM7|KMUFsIDTnF|dBjftJeZ4C)/;

/** Such a token is public under any label. */
export function isExampleJwt(token: string): boolean {
  return EXAMPLE_SIGNATURE.test(token.slice(token.lastIndexOf(".") + 1));
}

function inspectJwt(text: string, { start, end }: Span, found: Matches): number {
  if (text[start] !== "e" || !startsWord(text, start)) return end;
  const headerEnd = endOf(SEGMENT, text, start);
  const tokenEnd = endOf(REST, text, headerEnd);
  if (tokenEnd === -1) return headerEnd;
  const token = text.slice(start, tokenEnd);
  if (!isSigned(token.split("."))) return headerEnd;
  found.addSecret(JWT, start, tokenEnd, token);
  return tokenEnd;
}

function isSigned(parts: readonly string[]): boolean {
  const [header = "", payload = ""] = parts;
  const signature = parts.at(-1) as string;
  if (signature.length < MIN_PART || EXAMPLE_SIGNATURE.test(signature)) return false;
  if (isMarkedAsDummy(signature) || isStockWords(signature)) return false;
  // Signed cursors start with JSON too, but name no algorithm and have at most a time in the middle.
  return payload.length >= MIN_PART || payload.startsWith("eyJ") || Buffer.from(header, "base64").includes('"alg"');
}
