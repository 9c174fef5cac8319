import { expect, test } from "vitest";
import { withPartsEncoded } from "../../src/wire/encoded-parts.js";
import { ExactNumber, parseJson, stringifyJson } from "../../src/wire/json.js";
import { atOnce } from "../../src/wire/slices.js";
import { encode } from "../../src/wire/verbatim.js";

// With the `x` before them, a piece ends between the halves of an emoji.
const TEXT = `x${"😀".repeat(300_000)}${'a "line"\\\n'.repeat(60_000)}`;
const ROWS = Array.from({ length: 9000 }, (_, id) => ({ id, price: new ExactNumber("1.0") }));
const RESULT = { content: [{ type: "text", text: TEXT }], structuredContent: { text: TEXT, rows: ROWS } };

function expectSentWhole(result) {
  const message = { jsonrpc: "2.0", id: 1, result };
  const pieces = encode(message);
  const written = Buffer.concat(pieces.map((piece) => Buffer.from(piece))).toString();
  expect(stringifyJson(parseJson(written)) === stringifyJson(message)).toBe(true);
  return pieces.filter((piece) => typeof piece === "string").join("");
}

test("long texts and lists are encoded over many turns, which leaves little to do when they are sent", () => {
  expect([...withPartsEncoded(RESULT)].length).toBeGreaterThan(4);
  expect(expectSentWhole(atOnce(withPartsEncoded(RESULT))).length).toBeLessThan(200);
});

test("a copy of the result is sent with its own changes", () => {
  const result = atOnce(withPartsEncoded(RESULT));
  expectSentWhole({ ...result, content: [{ type: "text", text: `y${TEXT.slice(1)}` }, "a note"] });
});
