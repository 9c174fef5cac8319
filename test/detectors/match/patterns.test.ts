import fc from "fast-check";
import { expect, test } from "vitest";
import { compileExpressions } from "../../../src/detectors/match/expression.js";
import { compileHostPatterns, isBrokenRange } from "../../../src/detectors/match/host.js";
import { indexByLiteral } from "../../../src/detectors/match/literal-index.js";
import { compilePathPatterns } from "../../../src/detectors/match/path.js";
import { compileWildcards } from "../../../src/detectors/match/wildcard.js";
import { compileRe2 } from "../../../src/util/re2.js";

const base = { home: "/home/ada", configFolder: "/srv/[app]" };

test.each([
  ["*send*", "gmail__SendEmail", true],
  ["*.env", "file:///srv/app/.env", true],
  ["http__*", "my_http__get", false],
  ["fs__{read,list}_*", "fs__list_directory", true],
])("the wildcard %s against %s is %s", (pattern, name, expected) => {
  expect(compileWildcards([pattern])(name)).toBe(expected);
});

test.each([
  [".env", "/srv/a/.env", true],
  [".env", "/srv/a/.env/bin/python", false],
  ["*secret*", "/srv/a/secrets/db.txt", true],
  ["*.pem", "/srv/.hidden/.Key.PEM", true],
  ["*.pem", "/srv/a.pem.txt", false],
  ["*.{pem,key}", "/srv/a.key", true],
  ["~/notes/**", "/home/ada/notes/a/b", true],
  ["$HOME/notes/*", "/home/ada/notes/a/b", false],
  ["/srv/private", "/srv/private/a", true],
  ["/srv/private/", "/srv/private", true],
  ["/srv/private", "/srv/private2", false],
  ["data/*.csv", "/srv/[app]/data/a.csv", true],
  ["data/*.csv", "/srv/a/data/a.csv", false],
  ["../shared/**", "/srv/shared/a", true],
  ["**/data/*.csv", "/srv/a/data/a.csv", true],
  ["*/data/*", "/srv/a/data/a.csv", true],
  ["/**", "/a", true],
  ["c:\\Users\\ada\\**", "C:/users/ada/a", true],
  ["caf\u00e9.txt", "/srv/cafe\u0301.txt", true],
])("the path pattern %s against %s is %s", (pattern, path, expected) => {
  expect(compilePathPatterns(["other", pattern], base)(path)).toBe(expected ? pattern : undefined);
});

test.each([
  ["*.example.com", "a.b.example.com", true],
  ["*.example.com", "example.com", false],
  ["*.example.com", "notexample.com", false],
  ["*.example.com", "a.example.com.other.test", false],
  ["https://Example.com:8443/docs", "example.com", true],
  ["*.bücher.test.", "a.xn--bcher-kva.test", true],
  ["192.0.2.*", "192.0.2.7", true],
  ["192.*", "192.other.test", false],
  ["192.0.2.0/24", "192.0.2.7", true],
  ["192.0.2.0/24", "198.51.100.7", false],
  ["[2001:db8::1]", "2001:db8::1", true],
])("the host pattern %s against %s is %s", (pattern, host, expected) => {
  expect(compileHostPatterns([pattern])(host)).toBe(expected);
});

test("a range that cannot be is told from a sound one and from a URL", () => {
  const patterns = ["192.0.2.0/33", "192.0.2/24", "2001:db8::/64", "example.com/24"];
  expect(patterns.map(isBrokenRange)).toEqual([true, true, false, false]);
});

test("of thousands of patterns, only those whose literal is in the text are left to try", () => {
  const patterns = Array.from({ length: 5000 }, (_, n) => ["/srv/a/long/folder/that/all/share/", `/team-${n}/`]);
  const candidatesFor = indexByLiteral(patterns, (literals) => literals);
  expect(candidatesFor("/srv/a/long/folder/that/all/share/x/team-42/y")).toEqual([patterns[42]]);
});

test("skipping expressions by their literals never changes the answer", () => {
  const piece = fc.constantFrom(
    ..."abB|()*+?^$. ",
    "\\.",
    "\\b",
    "\\x61",
    "[a|(]",
    "[]a]",
    "{0,2}",
    "{2}",
    "(?i)",
    "\\pL",
  );
  const text = fc.string({ unit: fc.constantFrom(..."abB. (|"), maxLength: 6 });
  const property = fc.property(fc.array(piece, { maxLength: 6 }), fc.array(text), (pieces, texts) => {
    const source = pieces.join("");
    let expression: ReturnType<typeof compileRe2>;
    try {
      expression = compileRe2(source);
    } catch {
      return fc.pre(false);
    }
    expect(texts.map(compileExpressions([source]))).toEqual(texts.map((each) => expression.matcher(each).find()));
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
