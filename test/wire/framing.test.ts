import { PassThrough } from "node:stream";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MessageReader } from "../../src/wire/framing.js";
import { MAX_DEPTH, parseJson, stringifyJson } from "../../src/wire/json.js";
import { atOnce } from "../../src/wire/slices.js";
import { StreamTransport } from "../../src/wire/streams.js";

const SEEDED = { seed: 20270102, numRuns: 300 };

function read(chunks, maxBytes = Number.POSITIVE_INFINITY) {
  const events = [];
  const reader = new MessageReader(
    { message: (message) => events.push(message), unreadable: (input) => events.push(input) },
    () => maxBytes,
  );
  for (const chunk of chunks) atOnce(reader.read(Buffer.from(chunk)));
  atOnce(reader.finishLine());
  return events;
}

function chop(bytes, cuts) {
  const points = [0, ...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  return points.slice(1).map((end, index) => bytes.subarray(points[index], end));
}

const anyText = fc.string({ unit: "binary" });
const json = fc.jsonValue({ stringUnit: "binary" }).map((value) => JSON.parse(JSON.stringify(value)));
const message = fc
  .record({ jsonrpc: fc.constant("2.0"), id: fc.nat(), method: anyText, params: fc.record({ value: json }) })
  .map((value) => JSON.parse(JSON.stringify(value)));

test("any chunking gives back the messages that were sent", () => {
  fc.assert(
    fc.property(
      fc.array(message),
      fc.array(fc.nat()),
      fc.constantFrom("\n", "\r\n", "\n\n"),
      (messages, cuts, newline) => {
        const bytes = Buffer.from(messages.map((each) => JSON.stringify(each) + newline).join(""));
        expect(JSON.stringify(read(chop(bytes, cuts)))).toBe(JSON.stringify(messages));
      },
    ),
    SEEDED,
  );
});

test("any bytes read the same in any chunking, and never cost the next message", () => {
  const jsonish = fc
    .array(fc.constantFrom(...'{}[]":,\\\n 01e.-', '"id"', '"result"', '"method"', "é"))
    .map((parts) => Buffer.from(parts.join("")));
  fc.assert(
    fc.property(
      fc.oneof(fc.uint8Array({ maxLength: 400, size: "max" }), jsonish),
      fc.array(fc.nat()),
      fc.integer({ min: 40, max: 200 }),
      (junk, cuts, limit) => {
        const last = { jsonrpc: "2.0", method: "last" };
        const bytes = Buffer.concat([junk, Buffer.from(`\n${JSON.stringify(last)}\n`)]);
        const events = read(chop(bytes, cuts), limit);
        expect(events).toEqual(read([bytes], limit));
        expect(events.at(-1)).toEqual(last);
      },
    ),
    { ...SEEDED, numRuns: 1000 },
  );
});

test("an oversized reply is traced to its request wherever its id stands", () => {
  fc.assert(
    fc.property(json, fc.nat(), fc.boolean(), fc.array(fc.nat()), (value, id, isFirst, cuts) => {
      const result = { id: id + 1, value, padding: '"id":7,\\'.repeat(30) };
      const line = JSON.stringify(isFirst ? { jsonrpc: "2.0", id, result } : { result, jsonrpc: "2.0", id });
      expect(read(chop(Buffer.from(line), cuts), 100)).toMatchObject([
        { id, isRequest: false, reason: expect.stringContaining("over the limit of 100") },
      ]);
    }),
    SEEDED,
  );
});

test("a log line with an id is not taken for a reply", () => {
  expect(read(['{"level":"info","id":1}'])[0].id).toBeUndefined();
});

test.each([
  "9007199254740995",
  "-12345678901234567890",
  "1.0",
  "1e999",
  "-0",
  "1E2",
  "0.1234567890123456789012",
  "42",
  "1.5",
])("the number %s keeps its text", (number) => {
  const text = `{"a":[${number},"${number}",{"b\\"":${number}}],"__proto__":${number}}`;
  expect(stringifyJson(parseJson(text))).toBe(text);
});

test.each(["{1.0:2}", "[01.0]", "[1.0.0]", "[-]", "[1.]", "[.50]"])(
  "%s is no more valid than it is to JSON.parse",
  (text) => {
    expect(() => parseJson(text)).toThrow(SyntaxError);
  },
);

test("nesting is refused past the limit, but brackets in strings do not count", () => {
  const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
  expect(stringifyJson(parseJson(nested(MAX_DEPTH)))).toBe(nested(MAX_DEPTH));
  expect(() => parseJson(nested(MAX_DEPTH + 1))).toThrow("nested more than 256 levels");
  expect(parseJson(`"${nested(1000)}"`)).toBe(nested(1000));
});

describe("a large result", () => {
  const padding = "word ".repeat(500);

  function relayed(line) {
    const [input, output] = [new PassThrough(), new PassThrough()];
    const [{ result }] = read([line]);
    new StreamTransport({ input, output }, {}, () => 0).send({ jsonrpc: "2.0", id: 1, result });
    return output.read();
  }

  test("goes out as the same value, however it and its envelope were written", () => {
    const layout = fc.record({
      id: fc.oneof(fc.nat(), anyText),
      isFirst: fc.boolean(),
      edge: fc.constantFrom("", " ", "\r", "\uFEFF"),
      extra: fc.option(json, { nil: undefined }),
    });
    fc.assert(
      fc.property(json, layout, (value, { id, isFirst, edge, extra }) => {
        const result = { value, padding };
        const envelope = isFirst ? { result, jsonrpc: "2.0", id, extra } : { extra, jsonrpc: "2.0", id, result };
        expect(relayed(edge + JSON.stringify(envelope) + edge).toString()).toBe(
          `${JSON.stringify({ jsonrpc: "2.0", id: 1, result })}\n`,
        );
      }),
      SEEDED,
    );
  });

  test.each([
    ["as its own bytes", '"a": "\\u0062"', '"a": "\\u0062"'],
    ["rewritten if a key is repeated", '"a":"hidden","\\u0061":"b"', '"a":"b"'],
    ["rewritten if it holds what some take for a line end", '"a":\r{"b":1}\r', '"a":{"b":1}'],
    ["rewritten if it is not UTF-8", '"a":"\xff"', '"a":"\xef\xbf\xbd"'],
  ])("goes out %s", (_, members, expected) => {
    const line = (inner) => `{"jsonrpc":"2.0","id":1,"result":{${inner},"padding":"${padding}"}}\n`;
    expect(relayed(Buffer.from(line(members), "latin1")).toString("latin1")).toBe(line(expected));
  });

  test.each([
    ['"note":"\xff",', ""],
    ["", ',"note":"\xff"'],
  ])("goes out whole though a byte outside it is not UTF-8", (before, after) => {
    const line = (start, end) => `{"jsonrpc":"2.0","id":1,${start}"result":{"padding":"${padding}"}${end}}\n`;
    expect(relayed(Buffer.from(line(before, after), "latin1")).toString()).toBe(line("", ""));
  });
});

test("a long line keeps the characters that stand across the pieces in which it is decoded", () => {
  const message = { jsonrpc: "2.0", method: "m", params: { text: "aé世😀!".repeat(20_000) } };
  const heard = [];
  const reader = new MessageReader({ message: (one) => heard.push(one), unreadable: expect.fail }, () => Infinity);
  atOnce(reader.read(Buffer.from(`\uFEFF${JSON.stringify(message)}\r\n`)));
  expect(heard).toEqual([message]);
});
