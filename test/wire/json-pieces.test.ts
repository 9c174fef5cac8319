import fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyJson } from "../../src/wire/json.js";
import { parseInPieces } from "../../src/wire/json-pieces.js";
import { atOnce } from "../../src/wire/slices.js";

const SEEDED = { seed: 20270104, numRuns: 2000 };

const { json } = fc.letrec((tie) => {
  const key = fc.constantFrom('"a"', '"b"', '"1"', '"__proto__"', '"],\\""');
  const member = fc.tuple(key, tie("json")).map((pair) => pair.join(" : "));
  return {
    json: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(
        "1",
        "1.0",
        "9007199254740993",
        "null",
        String.raw`"a\n\\\"\u00e9\ud83d\ude00 plain words\\u0041"`,
        '"[,"',
        '"\\\\"',
      ),
      fc.array(tie("json"), { maxLength: 5 }).map((items) => `[${items.join(", ")}]`),
      fc.array(member, { maxLength: 5 }).map((members) => `{${members}}`),
    ),
  };
});

function read(text, pieceValues, pieceChars = Infinity) {
  try {
    const { value, hasRepeatedKey, ...inner } = atOnce(parseInPieces(text, Infinity, pieceValues, pieceChars));
    return { text: stringifyJson(value), isRepeated: hasRepeatedKey(), ...inner };
  } catch (error) {
    return error.name;
  }
}

test("in pieces, any text reads as it does whole: also a broken one", () => {
  const damage = fc.tuple(fc.nat(), fc.nat(2), fc.constantFrom("", ",", "]", "}", "[", "{", ":", '"', "[1,2,3]"));
  fc.assert(
    fc.property(json, fc.option(damage, { freq: 2 }), fc.integer({ min: 1, max: 4 }), (sound, edit, pieceValues) => {
      const [place, removed, added] = edit ?? [0, 0, ""];
      const at = place % sound.length;
      const text = sound.slice(0, at) + added + sound.slice(at + removed);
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
