import fc from "fast-check";
import { expect, it } from "vitest";
import { EventStreamReader } from "../../../src/servers/remote/event-stream.js";
import { atOnce } from "../../../src/wire/slices.js";

function read(text: string, chunkBytes: number, maxBytes = 2 ** 20) {
  const heard = { messages: [], unreadable: [], others: [] };
  const reader = new EventStreamReader(
    { message: (message) => heard.messages.push(message), unreadable: (input) => heard.unreadable.push(input) },
    () => maxBytes,
    (...event) => heard.others.push(event),
  );
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += chunkBytes) atOnce(reader.read(bytes.subarray(at, at + chunkBytes)));
  return { ...heard, lastEventId: reader.lastEventId, retryMs: reader.retryMs };
}

it("reads the same messages however they are laid out and cut", () => {
  const layout = fc.record({
    texts: fc.array(fc.string({ unit: "grapheme" }), { maxLength: 4 }),
    lineEnd: fc.constantFrom("\n", "\r\n", "\r"),
    space: fc.constantFrom("", " "),
    bom: fc.constantFrom("", "\uFEFF"),
    extra: fc.constantFrom([], ["event: message"], [": keep-alive"], ["database: 1"]),
    indent: fc.constantFrom(0, 1),
    chunkBytes: fc.integer({ min: 1, max: 200 }),
  });
  const property = fc.property(layout, ({ texts, lineEnd, space, bom, extra, indent, chunkBytes }) => {
    const messages = texts.map((text, id) => ({ jsonrpc: "2.0", id, result: { text } }));
    const lines = messages.flatMap((message) => {
      const data = JSON.stringify(message, null, indent).split("\n");
      return [...data.map((line) => `data:${space}${line}`), ...extra, ""];
    });
    const stream = bom + lines.map((line) => line + lineEnd).join("");
    expect(read(stream, chunkBytes)).toMatchObject({ messages, unreadable: [] });
  });
  fc.assert(property, { seed: 8, numRuns: 300 });
});

it("keeps other events, ids and retry times apart from messages", () => {
  expect(read("id: 4\nretry: 20\ndata:\n\ndata: /post?a=1\nevent: endpoint\n\nid: 5\ndata: {", 7)).toEqual({
    messages: [],
    unreadable: [],
    others: [["endpoint", "/post?a=1"]],
    lastEventId: "4",
    retryMs: 20,
  });
});

it("takes a message of exactly the limit, and skips one byte more", () => {
  const message = '{"jsonrpc":"2.0","id":1,"result":{}}';
  const { messages, unreadable } = read(`data: ${message} \r\n\r\ndata: ${message}\r\n\r\n`, 5, message.length);
  expect(messages).toHaveLength(1);
  expect(unreadable).toMatchObject([{ id: 1, isRequest: false }]);
});

it("a large event is read in turns, and within the limit on values", () => {
  const heard = [];
  const receiver = { message: ({ id }) => heard.push(id), unreadable: ({ reason }) => heard.push(reason) };
  const reader = new EventStreamReader(receiver, () => 2 ** 26);
  const turnsFor = (values) =>
    [...reader.read(Buffer.from(`data: {"jsonrpc":"2.0","id":1,"result":{"a":[${Array(values).fill(1)}]}}\n\n`))]
      .length;
  expect(turnsFor(100_000)).toBeGreaterThan(10);
  turnsFor(2 ** 20);
  expect(heard).toEqual([1, "holds more than 1048576 values"]);
});
