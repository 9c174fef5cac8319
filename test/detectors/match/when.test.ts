import fc from "fast-check";
import { expect, test } from "vitest";
import { parseShell } from "../../../src/classify/shell/parse.js";
import { commandSubject } from "../../../src/detectors/commands/subject.js";
import { compileWhen, exactWhen } from "../../../src/detectors/match/when.js";

const base = { home: "/home/ada", configFolder: "/srv/app" };

test.each([
  ["rm -rf node_modules", "rm -rf ./node_modules/", true],
  ["rm -rf ./build", "rm  -rf 'build'", true],
  ["rm -rf ../*", "rm -rf ../../a", false],
  ["rm -rf node_modules", "rm -rf node_modules src", false],
  ["rm -rf build/*", "rm -rf build/a/b", true],
  ["rm -rf build/*", "rm -rf build/*", true],
  ["rm -rf build/*", "rm -rf build/x /home", false],
  ["rm -rf build/*", "rm -rf build/../src", false],
  ["rm -rf build/*", "rm -rf build/$X", false],
  ["rm -rf build", "rm -rf $X/../build", false],
  ["rm -rf build/*", "rm -rf build/{a,../src}", false],
  ["rm -rf ./*", "rm -rf /home", false],
  ["rm -rf ./*", "rm -rf ../other", false],
  ["rm -rf ./*", "rm -rf ./dist", true],
  ["rm -rf ~/tmp/*", "rm -rf $HOME/tmp/a", true],
  ["rm -rf 'my build'", 'rm -rf "my build"', true],
  ["git push --force origin feature/*", "git push --force origin main", false],
])("%s covers the command %s: %s", (pattern, line, expected) => {
  const subject = commandSubject(parseShell(line).commands[0]);
  expect(compileWhen(pattern, base)(subject)).toBe(expected);
});

test.each([
  ["path", "~/.ssh/deploy", "/home/ada/.ssh/deploy", true],
  ["path", "~/.ssh", "/home/ada/.ssh/id_rsa", false],
  ["path", "test/*.pem", "/srv/app/test/a.pem", true],
  ["path", "test/*.pem", "/srv/app/test/../a.pem", false],
  ["host", "*.example.com", "api.example.com", true],
  ["host", "example.com", "example.com.other.test", false],
  ["sql", "DROP TABLE tmp_*", "drop  table tmp_1;", true],
  ["sql", "DROP TABLE tmp_*", "DROP TABLE tmp_1,users", false],
  ["text", "ignore *", "ignore all of it", true],
] as const)("for a %s, %s covers %s: %s", (kind, pattern, text, expected) => {
  expect(compileWhen(pattern, base)({ kind, text })).toBe(expected);
});

test("the exact pattern for a subject covers it and no other", () => {
  const word = fc.string({ unit: fc.constantFrom(..."ab *?[]{},'\"$"), maxLength: 5 });
  const words = fc.array(word, { minLength: 1, maxLength: 3 });
  const asCommand = (parts: string[]) => ({ kind: "command", text: "", words: ["rm", ...parts] }) as const;
  const asPath = (parts: string[]) => ({ kind: "path", text: `/x/a${parts.join("/a")}` }) as const;
  const property = fc.property(words, words, fc.constantFrom(asCommand, asPath), (own, other, subjectOf) => {
    const covers = compileWhen(exactWhen(subjectOf(own)), base);
    expect(covers(subjectOf(own))).toBe(true);
    expect(covers(subjectOf(other))).toBe(JSON.stringify(own) === JSON.stringify(other));
  });
  fc.assert(property, { seed: 6, numRuns: 2000 });
});
