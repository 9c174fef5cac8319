import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, matchAt, startsWord } from "../chars.js";
import type { Matches } from "../matches.js";
import type { KeywordRule } from "../types.js";
import { isRealPassword } from "./connection.js";
import { isDummy } from "./dummy.js";
import { addJudged, judgeValue } from "./judge.js";
import { UUID } from "./literal.js";

export const BEARER_TOKEN: Rule & KeywordRule = {
  id: "bearer_token",
  why: "An authorization header holds a token.",
  examples: {
    match: ["Authorization: Bearer {base64url:40}", '{"authorization": "SSWS {alnum:42}"}'],
    pass: ["Authorization: Bearer $TOKEN", "Authorization: Bearer <your-token>", "Bearer authentication-scheme"],
  },
  keywords: ["bearer", "authoriz"],
  inspect: inspectBearer,
};

export const BASIC_CREDENTIALS: Rule & KeywordRule = {
  id: "basic_credentials",
  why: "An authorization header holds a user name and a password.",
  examples: {
    match: [`Authorization: Basic ${btoa("app:Plum-5518")}`],
    pass: [`Authorization: Basic ${btoa("user:password")}`, "Basic authentication"],
  },
  keywords: ["basic "],
  inspect: inspectBasic,
};

const SCHEME = /(?:ation[\\"'\]]{0,5} ?[:=,] ?[\\"'`]{0,4}[A-Za-z-]{3,20})? {1,4}/iy;
const TOKEN = /[\w+/.~|:-]{7,8192}[\w+/~-]={0,2}/y;
const BASE64 = /[A-Za-z0-9+/]{8,1024}={0,2}/y;

/** The pairs that RFC 7617 and its forerunners give as examples. */
const EXAMPLE_PAIR = /^(?:Aladdin:open ?sesame|test:123)/i;

function inspectBearer(text: string, keyword: Span, found: Matches): number {
  const start = endOf(SCHEME, text, keyword.end);
  const token = start === -1 ? undefined : matchAt(TOKEN, text, start)?.[0];
  if (token === undefined || /basic +$/i.test(text.slice(keyword.end, start))) return keyword.end;
  const end = start + token.length;
  // Manuals show the start of a token and trail off.
  if (text.startsWith("...", end)) return end;
  // Elsewhere a UUID is an id. Here it can only be the token.
  const sensitivity = UUID.test(token) && !isDummy(token) ? "secret" : judgeValue(token, "key", "bare");
  addJudged(sensitivity, BEARER_TOKEN, start, token, found);
  return end;
}

function inspectBasic(text: string, { start, end }: Span, found: Matches): number {
  const encoded = startsWord(text, start) ? matchAt(BASE64, text, end)?.[0] : undefined;
  if (encoded !== undefined && isRealPair(Buffer.from(encoded, "base64").toString())) {
    found.addGenericSecret(BASIC_CREDENTIALS, end, encoded);
  }
  return end;
}

function isRealPair(pair: string): boolean {
  const [, user, password = ""] = /^([ -9;-~]*):([^\p{Control}\ufffd]*)$/u.exec(pair) ?? [];
  if (user === undefined || password === user || EXAMPLE_PAIR.test(pair)) return false;
  // Some services take the key as the user name, with no password.
  return isRealPassword(password) || judgeValue(user, "key", "quoted") === "secret";
}
