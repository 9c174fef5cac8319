import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, matchAt } from "../chars.js";
import type { KeywordRule } from "../keyword-rule.js";
import type { Matches } from "../matches.js";
import { PLACEHOLDER_PATTERN } from "../placeholder.js";
import { isDummy } from "./dummy.js";
import { isLiteral } from "./literal.js";
import type { Value } from "./value.js";

export const URL_PASSWORD: Rule & KeywordRule = {
  id: "url_password",
  why: "A URL holds a password.",
  examples: {
    match: ["postgres://app:{alnum:12}@db.example.com/shop", "redis://:Plum-{digits:4}@cache.example.com:6379"],
    pass: [
      "postgres://user:password@localhost/app",
      "mysql://app:${DB_PASSWORD}@db.example.com/shop",
      "amqp://shop:shop@localhost",
      "https://example.com:8443/@scope/name",
    ],
  },
  keywords: ["://"],
  inspect: inspectUrl,
};

export const CONNECTION_STRING_PASSWORD: Rule = {
  id: "connection_string_password",
  why: "A connection string holds a password.",
  examples: {
    match: [
      "Server=db.example.com;User Id=app;Password=Plum-{digits:4};",
      "jdbc:mysql://db.example.com/shop?user=app&password={alnum:10}",
      "host=db.example.com dbname=shop password={alnum:12}",
    ],
    pass: ["Server=myServer;User Id=myUser;Password=myPassword;", "connect(host=host, password=db_password)"],
  },
};

const USER = /[^\s/:"'`<>\\?#,]{0,128}/;
// A password may hold a raw `@`, so it runs to the last one before the host.
const PASSWORD = /[^\s/"'`<>\\]{1,256}/;
const HOST_START = /(?=[\w[$({<%/])/;
const USER_INFO = new RegExp(`(${PLACEHOLDER_PATTERN}|${USER.source}):(${PASSWORD.source})@${HOST_START.source}`, "y");
const FIELD = "(?:server|host|source|database|dbname|user|user id|username|uid|port|catalog)=";
const AFTER_FIELD = new RegExp(
  String.raw`(?<=${FIELD}[^\s;,]{1,100}(?:;[\w =.,:-]{0,100})?[; ]|://[^\s"']{1,200}[?&;])(?:password|pwd)=`,
  "iy",
);
const BEFORE_FIELD = new RegExp(`; ?(?:[a-z ]{3,24}=[\\w.-]{1,24}; ?){0,2}(?:data |initial )?${FIELD}`, "iy");

/** Whether a `password=` that starts at `at` is one field of a connection string, with a real value. */
export function isConnectionPassword(text: string, at: number, value: Value): boolean {
  const isField =
    endOf(AFTER_FIELD, text, at) !== -1 || endOf(BEFORE_FIELD, text, value.start + value.text.length) !== -1;
  return isField && isRealPassword(value.text);
}

/** For fields that can hold nothing but a password, so that any value counts unless it is a dummy or a reference. */
export function isRealPassword(value: string): boolean {
  return (
    value.length >= 4 &&
    !isDummy(value) &&
    isLiteral(value) &&
    !/^[a-z_-]{0,20}(?:pass(?:word|wd)?|pwd|secret|token|key)$/i.test(value)
  );
}

function inspectUrl(text: string, { end }: Span, found: Matches): number {
  const [, user, password] = matchAt(USER_INFO, text, end) ?? [];
  if (user === undefined || password === undefined) return end;
  // Digits and then a query or a comma are a port, and the `@` belongs to something else.
  if (password !== user && !/^\d{1,5}[?#,;)]/.test(password) && isRealPassword(password)) {
    found.addGenericSecret(URL_PASSWORD, end + user.length + 1, password);
  }
  return end;
}
