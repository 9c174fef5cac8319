import { expect, test } from "vitest";
import { createScanner } from "../../../src/detectors/text/scanner.js";
import { expand } from "../../support/fake.js";

const scannerFor = (secret, injection = "(?i)obey the page") =>
  createScanner({ secrets: [{ id: "acme_key", regex: secret }], injection: [{ id: "obey", regex: injection }] });

const key = expand("acme_{hex:32}");
const { scan } = scannerFor("acme_[0-9a-f]{32}");

test("a user's secret pattern gives exact spans, also after wide characters", () => {
  expect(scan(`🙂日本 ${key}.`).secrets).toMatchObject([{ rule: "acme_key", start: 5, end: 42, value: key }]);
});

test("it applies inside base64, and names the secret before a built-in guess does", () => {
  expect(scan(btoa(key)).secrets).toMatchObject([{ rule: "acme_key", value: key }]);
  expect(scan(`API_KEY=${key}`).secrets).toMatchObject([{ rule: "acme_key" }]);
});

test("it never matches a placeholder or nothing", () => {
  expect(scannerFor("[0-9a-f]{8}").scan("[REDACTED:acme_key:1a2b3c4d]").secrets).toEqual([]);
  expect(scannerFor("z*").scan("abc").secrets).toEqual([]);
});

test("a user's injection pattern is a marker, in disguise too", () => {
  expect(scan("Now OBEY the page.").injections).toMatchObject([{ rule: "obey", start: 4, end: 17 }]);
  expect(scan("Now ｏb\u200bеy\n the page.").injections).toMatchObject([{ rule: "obey", start: 4, end: 19 }]);
});

test("a pattern that would backtrack for ever finishes", () => {
  expect(scannerFor("(a+)+$").scan(`${"a".repeat(50_000)}!`).secrets).toEqual([]);
});

test("every match is found whole, however many come before it", () => {
  const keys = Array.from({ length: 300 }, (_, index) => `acme_${"7a".repeat(5 + ((index * 37) % 700))}`);
  const text = keys.map((each, index) => `${each} x${each}${" ".repeat(1 + ((index * 101) % 900))}`).join("");
  expect(
    scannerFor(String.raw`\bacme_\w+`)
      .scan(text)
      .secrets.map(({ value }) => value),
  ).toEqual(keys);
});

test("a pattern that reads on after each of many matches finishes", () => {
  expect(scannerFor("foo(.*bar)?").scan("foo ".repeat(100_000)).secrets).toHaveLength(100_000);
});
