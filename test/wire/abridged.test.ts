import fc from "fast-check";
import { expect, test } from "vitest";
import { attempt } from "../../src/util/errors.js";
import { BulkFinder, parseAbridged } from "../../src/wire/abridged.js";
import { parseJson, piecesOf, stringifyJson } from "../../src/wire/json.js";
import { parseLine } from "../../src/wire/parse-line.js";
import { atOnce } from "../../src/wire/slices.js";
import { jsonTexts } from "./json-texts.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const canonical = (text) => attempt(() => stringifyJson(parseJson(text)));
const lineOf = (result) => Buffer.from(JSON.stringify({ jsonrpc: "2.0", id: 1, result }));
const parsedPartOf = (value) =>
  piecesOf(value)
    .filter((piece) => typeof piece === "string")
    .join("");

const TEXT = 'a "line" \\ é 😀\n'.repeat(150_000);
const ROWS = times(30_000, (id) => ({ id }));
const BY_NAME = Object.fromEntries(times(30_000, (id) => [`key${id}`, id]));

test("what is written of an abridged text reads as the text does", () => {
  fc.assert(
    fc.property(jsonTexts, fc.nat(12), fc.nat(30), (inner, longString, largeContainer) => {
      const text = `{"result":{"value":${inner}}}`;
      fc.pre(canonical(text) !== undefined);
      const abridged = atOnce(parseAbridged(Buffer.from(text), Infinity, new BulkFinder(longString, largeContainer)));
      expect(canonical(abridged === undefined ? text : stringifyJson(abridged))).toBe(canonical(text));
    }),
    { seed: 20270105, numRuns: 3000 },
  );
});

test("a string may lie across two turns", () => {
  const json = Buffer.from(String.raw`[[["a\"b\\", "\\\"]"]]]`);
  for (let cut = 1; cut < json.length; cut++) {
    const finder = new BulkFinder(2, Infinity);
    finder.read(json, finder.read(json, 0, cut), json.length);
    expect(finder.found.map(({ start, end }) => JSON.parse(json.toString("utf8", start, end)))).toEqual([
      'a"b\\',
      '\\"]',
    ]);
  }
});

test("the bulk of a large result stays bytes, and is written as it came", () => {
  const written = { content: [{ type: "text", text: TEXT }], structuredContent: { byName: BY_NAME, rows: ROWS } };
  const { result } = atOnce(parseLine(lineOf(written)));
  expect(parsedPartOf(result).length).toBeLessThan(100);
  expect(stringifyJson(result) === JSON.stringify(written)).toBe(true);
});

const content = [{ type: "text", text: TEXT }];

test.each([
  ["a list of tools", { content, tools: [] }],
  ["an error", { content, isError: true }],
  ["a question", { content, resultType: "input_required" }],
  ["many blocks", { content: times(50_000, (id) => ({ type: "resource_link", uri: `file:///${id}` })) }],
  ["structured content that is a list", { content: [], structuredContent: [1, TEXT] }],
  ["structured content with many keys", { content, structuredContent: BY_NAME }],
])("a result with %s is parsed whole, since the proxy reads it", (_, result) => {
  expect(piecesOf(atOnce(parseLine(lineOf(result))))).toHaveLength(1);
});

test("a request is parsed whole, though it has a result too", () => {
  const request = { jsonrpc: "2.0", id: 1, method: "elicitation/create", params: { message: TEXT }, result: {} };
  expect(piecesOf(atOnce(parseLine(Buffer.from(JSON.stringify(request)))))).toHaveLength(1);
});

test("the limits on values and on depth hold inside the bulk", () => {
  expect(() => atOnce(parseLine(lineOf({ content, rows: ROWS }), 20_000))).toThrow("holds more than 20000 values");
  const deep = JSON.parse("[".repeat(300) + "]".repeat(300));
  expect(() => atOnce(parseLine(lineOf({ content, rows: [...ROWS, deep] })))).toThrow("nested more than 256 levels");
});
