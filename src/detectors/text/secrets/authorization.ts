import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, matchAt, startsWord } from "../chars.js";
import type { Matches, Probe } from "../probe.js";
import { isRealPassword } from "./connection.js";
import { judgeValue } from "./judge.js";

export const BEARER_TOKEN: Rule & Probe = {
  id: "bearer_token",
  why: "An authorization header holds a token.",
  examples: {
    match: ["Authorization: Bearer {base64url:40}", '{"authorization": "SSWS {alnum:42}"}'],
    pass: ["Authorization: Bearer $TOKEN", "Authorization: Bearer <your-token>", "Bearer authentication-scheme"],
  },
  keywords: ["bearer", "authoriz"],
  inspect: inspectBearer,
};

export const BASIC_CREDENTIALS: Rule & Probe = {
  id: "basic_credentials",
  why: "A user name and password are given for HTTP basic authentication.",
  examples: {
    match: ["curl -u deploy:{alnum:24} https://example.com"],
    pass: ["Authorization: Basic dXNlcjpwYXNzd29yZA==", "curl -u user:$PASSWORD", "docker run -u 1000:1000 app"],
  },
  keywords: ["basic ", " -u ", "--user"],
  inspect: inspectBasic,
};

const SCHEME = /(?:ation[\\"'\]]{0,5} ?[:=,] ?[\\"'`]{0,4}[A-Za-z-]{3,20})? {1,4}/iy;
const TOKEN = /[\w+/.~|:-]{7,8192}[\w+/~-]={0,2}/y;
const BASE64 = /[A-Za-z0-9+/]{8,1024}={0,2}/y;
const USER_AND_PASSWORD = /[ =]?\\?["']?[\w.@+-]{1,64}:([^\s"'`\\]{6,256})/y;

/** The pairs that RFC 7617 and its forerunners give as examples. */
const STOCK_PAIR = /^(?:Aladdin:open ?sesame|test:123)/i;

function inspectBearer(text: string, keyword: Span, found: Matches): number {
  const start = endOf(SCHEME, text, keyword.end);
  const token = start === -1 ? undefined : matchAt(TOKEN, text, start)?.[0];
  if (token === undefined || /basic +$/i.test(text.slice(keyword.end, start))) return keyword.end;
  // Manuals show the start of a token and trail off.
  const verdict = text.startsWith("...", start + token.length) ? undefined : judgeValue(token, "key", "bare");
  if (verdict === "secret") found.addGuess(BEARER_TOKEN, start, token);
  if (verdict === "credential") found.addCredential(start, start + token.length);
  return start + token.length;
}

function inspectBasic(text: string, keyword: Span, found: Matches): number {
  if (/[ -]/.test(text[keyword.start] as string)) inspectUserFlag(text, keyword.end, found);
  else if (startsWord(text, keyword.start)) inspectBasicHeader(text, keyword.end, found);
  return keyword.end;
}

function inspectBasicHeader(text: string, start: number, found: Matches): void {
  const encoded = matchAt(BASE64, text, start)?.[0];
  if (encoded === undefined) return;
  const pair = Buffer.from(encoded, "base64").toString();
  const [, user, password] = /^([ -9;-~]*):([^\p{Control}\ufffd]*)$/u.exec(pair) ?? [];
  if (user === undefined || password === user || STOCK_PAIR.test(pair)) return;
  // Some services take the key as the user name, with no password.
  const isReal = isRealPassword(password as string) || judgeValue(user, "key", "quoted") === "secret";
  if (isReal) found.addGuess(BASIC_CREDENTIALS, start, encoded);
}

function inspectUserFlag(text: string, at: number, found: Matches): void {
  const match = matchAt(USER_AND_PASSWORD, text, at);
  const password = match?.[1];
  if (match === null || password === undefined || !/\bcurl\b/.test(text.slice(Math.max(0, at - 300), at))) return;
  const start = at + match[0].length - password.length;
  const verdict = judgeValue(password, "password", "quoted");
  if (verdict === "secret") found.addGuess(BASIC_CREDENTIALS, start, password);
  if (verdict === "credential") found.addCredential(start, start + password.length);
}
