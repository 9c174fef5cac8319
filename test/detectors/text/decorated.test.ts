import fc from "fast-check";
import { expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { scan, secretsIn } from "./support.js";

const KEY = expand("{alnum:32}");
const OTHER = expand("{alnum:32}", 1);
const valuesIn = (text) => [...scan(text).secrets, ...scan(text).credentials].map(({ value }) => value);
const paint = (code, text) => `\x1b[${code}m${text}\x1b[m`;

test("colour codes anywhere in a line hide nothing, and a span is the value with the codes inside it", () => {
  const token = expand("ghp_{alnum:36}");
  const cases = [
    [`MAIL_API_KEY=${KEY}`, KEY],
    [`see ${token} here`, token],
    ["db_password: Fern-Lantern-4471", "Fern-Lantern-4471"],
  ];
  const code = fc.constantFrom("\x1b[m", "\x1b[01;31m\x1b[K", "\x1b[38;5;208m", "\\u001b[0m", "\x1b(B");
  const codes = fc.array(fc.tuple(fc.nat(), code), { maxLength: 6 });
  fc.assert(
    fc.property(fc.constantFrom(...cases), codes, ([line, value], inserted) => {
      const pieces = [...line, "\nnext"];
      for (const [at, mark] of inserted) pieces[at % pieces.length] = mark + pieces[at % pieces.length];
      const text = pieces.join("");
      const { secrets, credentials } = scan(text);
      const [match, ...others] = [...secrets, ...credentials];
      const first = line.indexOf(value);
      const covered = pieces.slice(first, first + value.length);
      expect([match.value, others]).toEqual([value, []]);
      expect(text.slice(match.start, match.end)).toBe(value[0] + covered.slice(1).join(""));
    }),
    { seed: 7 },
  );
});

test.each([
  ["cat -A", `PORT=80$\nDB_PASSWORD=Fern-4471$\nAPI_KEY=${KEY}$\n`, [KEY, "Fern-4471"]],
  ["cat -A of a Windows file", "DB_PASSWORD=Fern-4471^M$\n", ["Fern-4471"]],
  ["cat -A of tabs", `a:$\n^Itoken:^I${KEY}$\n`, [KEY]],
  ["cat -A inside JSON", JSON.stringify({ out: "A=1$\nDB_PASSWORD=Fern-4471$\n" }), ["Fern-4471"]],
  ["a password that ends in a dollar", "A=1\nDB_PASSWORD=Fern-4471$\nB=2\n", ["Fern-4471$"]],
  ["a word diff of settings", "[-DB_PASSWORD=Fern-4471-]{+DB_PASSWORD=Moss-9902+}\n", ["Fern-4471", "Moss-9902"]],
  ["a word diff of values", `@@ -1 +1 @@\napi_key: [-${KEY}-]{+${OTHER}+}\n`, [KEY, OTHER]],
  ["a word diff that only adds", "@@ -1 +1,2 @@\n{+DB_PASSWORD=Moss-9902+}\n", ["Moss-9902"]],
  ["a word diff in colour", `@@ -1 +1 @@\napi_key: ${paint(31, KEY)}${paint(32, OTHER)}\n`, [KEY, OTHER]],
  ["a word diff for scripts", `@@ -1 +1 @@\n api_key: \n-${KEY}\n+${OTHER}\n~\n`, [KEY, OTHER]],
])("%s", (_name, text, values) => {
  expect(valuesIn(text)).toEqual(values);
});

test("the marks of a word diff stay outside a span", () => {
  expect(secretsIn(`token: [-${KEY}-]{+${OTHER}+}`)).toEqual([KEY, OTHER]);
});
