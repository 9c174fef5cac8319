import { PassThrough } from "node:stream";
import { expect, test, vi } from "vitest";
import { connectChild } from "../../src/servers/child.js";
import { StderrDrain } from "../../src/servers/stderr.js";
import { StreamTransport } from "../../src/wire/streams.js";

const notice = (method, params = {}) => `${JSON.stringify({ jsonrpc: "2.0", method, params })}\n`;

test("a flood on one connection lets another in, and keeps its own order", async () => {
  const heard = [];
  const connect = () => {
    const input = new PassThrough();
    const events = { message: ({ method }) => heard.push(method), unreadable() {}, closed() {} };
    new StreamTransport({ input, output: new PassThrough(), close: async () => {} }, events, () => Infinity);
    return input;
  };
  const [flooding, other] = [connect(), connect()];
  const flood = Array.from({ length: 1000 }, (_, index) => `flood-${index}`);
  flooding.write(notice("large", { list: Array(20_000).fill("a") }) + flood.map((method) => notice(method)).join(""));
  flooding.end(notice("last").trim());
  setImmediate(() => other.write(notice("other")));
  await vi.waitFor(() => expect(heard).toContain("last"), 30_000);
  expect(heard).toEqual(["other", "large", ...flood, "last"]);
});

test("all that a server wrote before it exited is heard before its end", async () => {
  const script = `process.stdout.write(${JSON.stringify(notice("n"))}.repeat(20000))`;
  const launch = { program: process.execPath, args: ["-e", script], cwd: ".", env: {} };
  let count = 0;
  const countAtEnd = await new Promise((resolve) => {
    const events = { message: () => count++, unreadable() {}, closed: () => resolve(count) };
    connectChild(launch, new StderrDrain(() => {}), () => Infinity)(events);
  });
  expect(countAtEnd).toBe(20_000);
});
