import fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyJson } from "../../src/wire/json.js";
import { parseInPieces } from "../../src/wire/json-pieces.js";
import { atOnce } from "../../src/wire/slices.js";
import { jsonTexts } from "./json-texts.js";

const SEEDED = { seed: 20270104, numRuns: 2000 };

function read(text, pieceValues, pieceChars = Infinity) {
  try {
    const { value, hasRepeatedKey, ...inner } = atOnce(parseInPieces(text, Infinity, pieceValues, pieceChars));
    return { text: stringifyJson(value), isRepeated: hasRepeatedKey(), ...inner };
  } catch (error) {
    return error.name;
  }
}

test("in pieces, any text reads as it does whole: also a broken one", () => {
  fc.assert(
    fc.property(jsonTexts, fc.integer({ min: 1, max: 4 }), (text, pieceValues) => {
      expect(read(text, pieceValues)).toEqual(read(text, Infinity));
      expect(read(text, Infinity, pieceValues)).toEqual(read(text, Infinity));
    }),
    SEEDED,
  );
});

test("a long list takes many turns, and one past the limit is refused", () => {
  const text = JSON.stringify({ rows: Array.from({ length: 50_000 }, (_, id) => ({ id })) });
  expect([...parseInPieces(text)].length).toBeGreaterThan(10);
  expect(() => atOnce(parseInPieces(text, 40_000))).toThrow("holds more than 40000 values");
});
