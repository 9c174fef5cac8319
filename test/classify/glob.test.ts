import fc from "fast-check";
import { expect, test } from "vitest";
import { compileGlob, compileWildcard, escapeGlob, expandBraces, literalsOf } from "../../src/classify/glob.js";

const over = (characters: string) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 8 });

test.each([
  ["a*c", "ab/c", true],
  ["a?c", "ac", false],
  ["[a-c]x", "bx", true],
  ["[!a-c]x", "bx", false],
  ["[*]", "*", true],
  ["[*]", "a", false],
  ["a[b", "a[b", true],
  ["a.b", "axb", false],
  ["*", "two\nlines", true],
])("%s against %j is %s", (pattern, text, expected) => {
  expect(compileWildcard(pattern)(text)).toBe(expected);
});

test.each([
  ["/a/**", "/a", true],
  ["/a/**", "/a/.b/c", true],
  ["/a/**", "/ab", false],
  ["/a/*", "/a/b/c", false],
  ["**/b/**/d", "/a/b/b/c/d", true],
])("the glob %s against %s is %s", (pattern, path, expected) => {
  expect(compileGlob(pattern)(path.split("/"))).toBe(expected);
});

test("agrees with a regular expression, and every match holds the pattern's literals", () => {
  const property = fc.property(over("ab*?"), over("ab"), (pattern, text) => {
    const expected = new RegExp(`^${pattern.replaceAll("?", ".").replaceAll("*", ".*")}$`).test(text);
    expect(compileWildcard(pattern)(text)).toBe(expected);
    if (expected) for (const literal of literalsOf(pattern)) expect(text).toContain(literal);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("escaped text matches itself and nothing else", () => {
  const awkward = over("a*?[]{},!^-/");
  const property = fc.property(awkward, awkward, (text, other) => {
    expect(expandBraces(escapeGlob(text))).toEqual([escapeGlob(text)]);
    const matches = compileWildcard(escapeGlob(text));
    expect([matches(text), matches(other)]).toEqual([true, text === other]);
  });
  fc.assert(property, { seed: 2, numRuns: 3000 });
});

test("a pattern that would make a regular expression backtrack for ever gets its answer", () => {
  expect(compileWildcard(`${"*a".repeat(20)}*b`)("a".repeat(100_000))).toBe(false);
});

test("braces expand, nested ones too", () => {
  expect(new Set(expandBraces("a{b,c{d,e}}"))).toEqual(new Set(["ab", "acd", "ace"]));
  expect(expandBraces("${A,B}/{x}")).toEqual(["${A,B}/{x}"]);
});
