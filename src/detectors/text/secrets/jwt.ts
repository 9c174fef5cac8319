import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, startsWord } from "../chars.js";
import type { Matches, Probe } from "../probe.js";
import { isStock } from "./stock.js";

export const JWT: Rule & Probe = {
  id: "jwt",
  why: "A signed JSON Web Token lets its holder act as the one that it was issued to.",
  examples: {
    match: ["eyJhbGciOiJIUzI1NiJ9.eyJ{base64url:60}.{base64url:43}"],
    pass: ["eyJhbGciOiJIUzI1NiJ9.eyJ{base64url:60}.signature", "cursor=eyJ{base64url:60}"],
  },
  // The base64 of `{"`, and of `{` before a space or a line break.
  keywords: ["eyJ", "eyAi", "ewog"],
  inspect: inspectJwt,
};

const SEGMENT = /[\w-]*/y;
// Three parts when signed, five when encrypted.
const REST = /\.[\w-]*\.[\w-]+(?:\.[\w-]+\.[\w-]{20,90})?/y;
const MIN_SIGNATURE = 16;

/** How the signatures start in the tokens that jwt.io and RFC 7515 show, and countless manuals after them. */
const STOCK_SIGNATURE = /^(?:SflKxwRJSM|TJVA95OrM7|KMUFsIDTnF|dBjftJeZ4C)/;

function inspectJwt(text: string, { start, end }: Span, found: Matches): number {
  if (text[start] !== "e" || !startsWord(text, start)) return end;
  const headerEnd = endOf(SEGMENT, text, start);
  const tokenEnd = endOf(REST, text, headerEnd);
  if (tokenEnd === -1) return headerEnd;
  const token = text.slice(start, tokenEnd);
  const signature = token.slice(token.lastIndexOf(".") + 1);
  // Signed cursors start with JSON too, but name no algorithm and have only two parts.
  const isJwt = token.includes(".eyJ") || Buffer.from(text.slice(start, headerEnd), "base64").includes('"alg"');
  if (!isJwt || signature.length < MIN_SIGNATURE || STOCK_SIGNATURE.test(signature) || isStock(signature)) {
    return headerEnd;
  }
  found.addSecret(JWT, start, tokenEnd, token);
  return tokenEnd;
}
