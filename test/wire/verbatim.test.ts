import { expect, test } from "vitest";
import { parseLine } from "../../src/wire/parse-line.js";
import { atOnce } from "../../src/wire/slices.js";
import { encode } from "../../src/wire/verbatim.js";

const result = { text: "word ".repeat(1000) };

test.each([
  ["before", `{"jsonrpc":"2.0","id":1,"note":"\xff","result":${JSON.stringify(result)}}`],
  ["after", `{"jsonrpc":"2.0","id":1,"result":${JSON.stringify(result)},"note":"\xff"}`],
])("a result is written whole though a byte %s it is not UTF-8", (_, line) => {
  const pieces = encode(atOnce(parseLine(Buffer.from(line, "latin1"))));
  expect(JSON.parse(pieces.join("")).result).toEqual(result);
});
