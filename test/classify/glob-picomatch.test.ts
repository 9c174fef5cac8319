import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { compileGlob, expandBraces } from "../../src/classify/glob.js";

const ours = (glob, path) => expandBraces(glob).some((each) => compileGlob(each)(path.split("/")));
// `posix` makes `[!a]` a negated set, as in a shell.
const theirs = (glob, path) => picomatch(glob, { dot: true, posix: true, windows: false })(path);

const SETS = ["[ab]", "[a-c]", "[!a]", "[^a-b]", "[*]", "[a-]", "[]a]"];
const BRACES = ["{a,b}", "{a,b{c,-}}", "{a*b,?b}", "a{b,}"];
const token = fc.constantFrom("a", "b", ".c", "-", "*", "?", ...SETS, ...BRACES);
const namePattern = fc
  .array(token, { minLength: 1, maxLength: 3 })
  .map((tokens) => tokens.join("").replace(/\*+/g, "*"));
const name = fc
  .string({ unit: fc.constantFrom(..."aabbc.-*]"), minLength: 1, maxLength: 3 })
  .filter((each) => each !== "." && each !== "..");
// Both begin with a folder, which keeps clear of the difference at the root that is listed below.
const inFolder = (part) => fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => `/top/${parts.join("/")}`);

test("a glob in the documented syntax means what it means to picomatch", () => {
  const globs = inFolder(fc.oneof(namePattern, namePattern, fc.constant("**"))).filter(
    (glob) => !/\*(?:\/\*\*)+$/.test(glob),
  );
  let matches = 0;
  const property = fc.property(globs, fc.array(inFolder(name), { minLength: 30, maxLength: 30 }), (glob, paths) => {
    const expected = paths.filter((path) => theirs(glob, path));
    expect(paths.filter((path) => ours(glob, path))).toEqual(expected);
    matches += expected.length;
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(matches).toBeGreaterThan(1000);
});

test.each([
  ["`**` may stand for no folder at the root too", "/**/a", "/a", true],
  ["a final `**` covers the folder itself after a star too", "/a/*/**", "/a/b", true],
  ["a set does not also match its own spelling", "/[ab]", "/[ab]", false],
  ["a set holds `[` only as its last member", "/[a[b]", "/a", false],
  ["a backslash is no escape, since Windows paths hold it", "/a\\*", "/a*", false],
  ["`${…}` is a variable, not a list", "/${a,b}", "/$a", false],
  ["a leading `!` is plain text", "!a", "b", false],
  ["extended globs are plain text", "/@(a|b)", "/a", false],
  ["ranges in braces are plain text", "/{1..3}", "/2", false],
  ["there are no named classes", "/[[:alpha:]]", "/a", false],
])("unlike in picomatch, %s", (_difference, glob, path, expected) => {
  expect([ours(glob, path), theirs(glob, path)]).toEqual([expected, !expected]);
});
