import type { Span } from "../../finding.js";
import type { Rule } from "../../rule.js";
import { endOf, matchAt } from "../chars.js";
import type { Matches } from "../matches.js";
import { PLACEHOLDER_PATTERN } from "../placeholder.js";
import type { KeywordRule } from "../types.js";
import { isDummy } from "./dummy.js";
import { judgeValue } from "./judge.js";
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
      "http://user:pass:word@example.com",
      "https://example.com:8443/@scope/name",
    ],
  },
  keywords: ["://"],
  inspect: inspectUrl,
};

export const URL_TOKEN: Rule = {
  id: "url_token",
  why: "A URL holds a token in place of a user name.",
  examples: {
    match: [
      "https://{hex:40}@git.example.com/shop.git",
      "https://{alnum:32}:x-oauth-basic@git.example.com/shop.git",
      "https://{alnum:30}:@packages.example.com/simple",
    ],
    pass: [
      "ssh://git@git.example.com/shop.git",
      "https://maria.keller1987@git.example.com/shop.git",
      "https://${GIT_TOKEN}@git.example.com/shop.git",
      "https://{hex:32}@o450.ingest.example.com/4507",
    ],
  },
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

/** Most URLs have no user, and one cheap test turns them away. */
const HAS_USER = /[^\s/@]{0,1100}@/y;
const USER = /[^\s/:"'`<>\\?#,]{0,128}/;
// A password may hold a raw `@`, so it runs to the last one before the host.
const PASSWORD = /(?:[^\s/"'`<>\\]|(?<=\w)'(?=\w)){1,256}/;
const HOST_START = /(?=[\w[$({<%/])/;
const USER_INFO = new RegExp(`(${PLACEHOLDER_PATTERN}|${USER.source}):(${PASSWORD.source})@${HOST_START.source}`, "y");
const USER_ALONE = /([\w%+=.~-]{16,1024})(?::([\w-]{0,20}))?@(?=[\w[$({<%])/y;
/** What services ask for as the password when the user name is the token. */
const FILLER_PASSWORD = /^(?:x-oauth-basic|x-oauth-token|x-access-token|x-token-auth|api[_-]?token)$/i;
/** A login name, or the key of a Sentry DSN, which is public by design. */
const PUBLIC_USER = /(?<=(?:ssh|sftp):\/\/)|[\da-f]{32}@[\w.:-]{1,100}\/\d{1,20}(?![\w/.-])/y;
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
  if (endOf(HAS_USER, text, end) === -1) return end;
  const token = tokenAsUser(text, end);
  if (token !== undefined) found.addGenericSecret(URL_TOKEN, end, token);
  const [, user, password] = matchAt(USER_INFO, text, end) ?? [];
  if (user === undefined || password === undefined || FILLER_PASSWORD.test(password)) return end;
  // Digits and then a query or a comma are a port, and the `@` belongs to something else.
  if (password !== user && !/^\d{1,5}[?#,;)]/.test(password) && isRealPassword(password)) {
    found.addGenericSecret(URL_PASSWORD, end + user.length + 1, password);
  }
  return end;
}

/** Beside a real password, even a random user name is only a name. */
function tokenAsUser(text: string, at: number): string | undefined {
  const [, user, password = ""] = matchAt(USER_ALONE, text, at) ?? [];
  if (user === undefined || endOf(PUBLIC_USER, text, at) !== -1) return undefined;
  if (isRealPassword(password) && !FILLER_PASSWORD.test(password)) return undefined;
  return judgeValue(user, "key", "quoted") === "secret" ? user : undefined;
}
