import fc from "fast-check";
import { expect, it } from "vitest";
import { Fingerprinter } from "../../src/taint/lookup/fingerprinter.js";
import { mayOccurIn, tableOf } from "../../src/taint/lookup/print-table.js";
import { indexOfValues, printsOf } from "../../src/taint/lookup/value-index.js";

const fingerprinter = new Fingerprinter(() => Buffer.alloc(32, 1));
const SPELLINGS = [
  (text) => text,
  (text) => Buffer.from(text).toString("base64"),
  (text) => Buffer.from(text).toString("hex"),
  encodeURIComponent,
  JSON.stringify,
];

it("a summary hides nothing that the full index finds, and finds nothing in plain prose", () => {
  const values = fc.array(fc.string({ minLength: 6, maxLength: 40 }), { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(values, fc.string(), fc.constantFrom(...SPELLINGS), (stored, lead, spell) => {
      const table = tableOf(stored.flatMap((value) => printsOf(value, fingerprinter)));
      const text = spell(`${lead} ${stored.at(-1)} `);
      const isFound = indexOfValues(stored, fingerprinter).find(text).length > 0;
      expect(mayOccurIn(text, table, fingerprinter) || !isFound).toBe(true);
      expect(mayOccurIn("Nothing of the kind is written here.", table, fingerprinter)).toBe(false);
    }),
    { seed: 1 },
  );
});
