import fc from "fast-check";
import { expect, test } from "vitest";
import { Fingerprinter } from "../../../src/taint/lookup/fingerprinter.js";
import { indexOfValues } from "../../../src/taint/lookup/value-index.js";

const SEEDED = { seed: 4, numRuns: 300 };
const VALUE = "Plum?Orchard>5518~é";

const indexOf = (...values: string[]) => indexOfValues(values, new Fingerprinter());

function found(value: string, text: string) {
  return [
    ...new Set(
      indexOf(value)
        .find(text)
        .map(({ start, end }) => text.slice(start, end)),
    ),
  ];
}

const base64 = (text: string) => Buffer.from(text).toString("base64");
const hex = (text: string) => Buffer.from(text).toString("hex");

test.each([
  ["plain", VALUE],
  ["base64", base64(VALUE)],
  ["URL-safe base64", Buffer.from(VALUE).toString("base64url")],
  ["hex", hex(VALUE)],
  ["upper-case hex", hex(VALUE).toUpperCase()],
  ["percent encoding", encodeURIComponent(VALUE)],
  ["percent encoding of every byte", hex(VALUE).replace(/../g, "%$&")],
  ["percent-encoded base64", encodeURIComponent(base64(VALUE))],
  ["JSON escapes", "Plum?Orchard\\u003e5518~\\u00e9"],
  ["shell escapes", "Plum\\?Orchard\\>5518\\~é"],
])("finds a value in %s, and covers all of it", (_, written) => {
  expect(found(VALUE, `%41 ${"日本 ".repeat(300)}${written} and \\n more`)).toContain(written);
});

test.each([
  "'it'\\''s-a-Secret9'",
  `'it'"'"'s-a-Secret9'`,
  "'it''s-a-Secret9'",
  "it\\'s-a-Secret9",
  "it's-\x1b[01;31m\x1b[Ka\x1b[m-Secret9",
])("finds a value that is quoted or coloured, as in %j", (written) =>
  expect(found("it's-a-Secret9", `curl -d ${written} example.com`)).toHaveLength(1),
);

test("finds a value with spaces in a form's body", () => {
  expect(found("blue horse & stapler", "a=blue+horse+%26+stapler&b=1")).toEqual(["blue+horse+%26+stapler"]);
});

test("finds any value at any place in base64, wrapped or not", () => {
  const text = fc.string({ unit: "grapheme", maxLength: 80 });
  const value = fc.string({ unit: "grapheme", minLength: 6, maxLength: 150 });
  fc.assert(
    fc.property(text, value, text, fc.constantFrom("", "\n", "\r\n"), (before, secret, after, lineEnd) => {
      const encoded = base64(before + secret + after).replace(/.{76}/g, `$&${lineEnd}`);
      expect(indexOf(secret).find(encoded).length).toBeGreaterThan(0);
    }),
    SEEDED,
  );
});

test("finds exactly the values that are there, however alike they begin", () => {
  const values = Array.from({ length: 3000 }, (_, n) => `${"shared-start-".repeat(1 + (n % 10))}${n}@example.com`);
  const index = indexOf(...values.filter((_, n) => n % 2 === 0));
  fc.assert(
    fc.property(fc.nat(values.length - 1), (n) => {
      const whole = index.find(`to: ${values[n]}.`).filter(({ start }) => start === 4);
      expect(whole.map(({ item }) => item)).toEqual(n % 2 === 0 ? [values[n]] : []);
    }),
    SEEDED,
  );
});

test.each([
  ["hunter", "two hunters"],
  ["123456789", "order 91234567890"],
  ["ann@example.com", "joann@example.com"],
  ["ann@example.co", "ann@example.com"],
  ["ann1984@example.com", "joann1984@example.com"],
  ["Summer", "last summer"],
  ["abcdef", "\u0161bcdef"],
])("does not see %s in %s", (value, text) => expect(found(value, text)).toEqual([]));

test.each([
  ["hunter", "pw%3Dhunter%26x"],
  ["hunter", "one\\nhunter"],
  ["123456789", "id123456789"],
  ["Plum-Orchard-5518", "xxPlum-Orchard-551899"],
])("sees %s in %s", (value, text) => expect(found(value, text)).toEqual([value]));

test.each(["Plum55", VALUE, VALUE + VALUE])("%s is found at every place in a text of several chunks", (value) => {
  const index = indexOf(value);
  for (let start = 4040; start < 4110; start++) {
    expect(index.find(" ".repeat(start) + value)).toEqual([{ item: value, start, end: start + value.length }]);
  }
});
