import type { ServerResponse } from "node:http";
import { InMemoryEventStore } from "@modelcontextprotocol/sdk/examples/shared/inMemoryEventStore.js";
import { beforeEach, describe, expect, it } from "vitest";
import { agents } from "../../../src/servers/remote/agents.js";
import { Cancellation } from "../../../src/wire/cancellation.js";
import { parseJson, stringifyJson } from "../../../src/wire/json.js";
import { lastingPort } from "../../support/listen.js";
import { currentHandler, legacyHandler, scriptedHandler, sendJson, serve, sseHandler } from "../support/http.js";
import { said, scratchHome, supervise } from "../support/supervise.js";

const EVENT_STREAM = { "content-type": "text/event-stream" };

beforeEach(() => void scratchHome());

describe.each([
  ["v1 over Streamable HTTP", legacyHandler],
  ["v1 over SSE", sseHandler],
  ["v2, 2026-07-28 only", (record) => currentHandler("modern", record)],
])("%s", (_name, handler) => {
  it("lists, calls and asks", async () => {
    const { server, call, lost, noise } = await supervise({ url: (await serve(handler())).url });
    expect(server.initializeResult).toMatchObject({ serverInfo: { name: "notes" }, instructions: "Keeps notes." });
    expect((await server.request("tools/list")).result.tools.map(({ name }) => name)).toContain("save_note");
    expect(await call("save_note", { text: "é日本🙂" })).toEqual(said("é日本🙂"));
    expect(await call("ask", { question: "Colour?" })).toEqual(said("Colour? Blue"));
    expect([...lost, ...noise]).toEqual([]);
  });

  it("relays progress, and cancels one call while another goes on", async () => {
    const records = [];
    const { call } = await supervise({ url: (await serve(handler((line) => records.push(line)))).url });
    const cancellation = new Cancellation();
    await new Promise((onProgress) => call("wait", {}, { cancellation, onProgress }));
    const other = call("save_note", { text: "still here" });
    cancellation.cancel("enough");
    expect(await other).toEqual(said("still here"));
    await expect.poll(() => records).toContain("cancelled");
  });

  it("sends the configured headers with every request", async () => {
    const remote = await serve(handler());
    const { call } = await supervise({ url: remote.url, headers: { "X-Team": "${NO_SUCH_VARIABLE:-blue}\n" } });
    await call("save_note", { text: "a" });
    expect(new Set(remote.requests.map(({ headers }) => headers["x-team"]))).toEqual(new Set(["blue"]));
  });

  it("fails a call at once when the server dies, and works again when it is back", async () => {
    const records = [];
    const record = (line) => records.push(line);
    const remote = await serve(handler(record), { port: await lastingPort() });
    const { server, call } = await supervise({ url: remote.url });
    const reply = await call("wait", {}, { onProgress: remote.stop });
    expect(reply.error.message).toMatch(/closed (the connection before it answered|its event stream)/);
    await serve(handler(record), { port: remote.port });
    await server.start();
    expect(await call("save_note", { text: "back" })).toEqual(said("back"));
    expect(records.filter((line) => line === "wait")).toHaveLength(1);
  });
});

it.each([
  ["v1 answering in JSON", () => legacyHandler(undefined, { enableJsonResponse: true })],
  ["v2 for both eras", () => currentHandler("dual")],
])("calls %s", async (_name, handler) => {
  const remote = await serve(handler());
  const { call } = await supervise({ url: remote.url });
  expect(await call("save_note", { text: "a" })).toEqual(said("a"));
  expect(remote.posted("tools/call")[0].headers["mcp-protocol-version"]).toBe("2025-11-25");
  expect(remote.posted("server/discover")).toEqual([]);
});

it("uses only the transport that the config names", async () => {
  const remote = await serve(sseHandler());
  expect((await supervise({ url: remote.url, transport: "sse" })).server.isReady).toBe(true);
  expect(remote.requests[0].method).toBe("GET");
  const { lost } = await supervise({ url: remote.url, transport: "http" });
  expect(lost).toEqual(["answered HTTP 405 Method Not Allowed"]);
});

it("gives up an idle connection before the 5 s after which many servers drop it unannounced", async () => {
  const handler = scriptedHandler(undefined);
  // With this header set, Node's server does not announce its own limit.
  const remote = await serve((request, response, seen) =>
    handler(request, response.setHeader("connection", "keep-alive"), seen),
  );
  await (await supervise({ url: remote.url })).server.request("tools/list");
  const idle = () => agents.http.freeSockets[agents.http.getName({ host: "127.0.0.1", port: remote.port })];
  await expect.poll(() => idle()?.[0].timeout).toBe(4000);
});

it("lets no request overtake the end of the handshake", async () => {
  const order = [];
  const handler = legacyHandler();
  const remote = await serve(async (request, response, seen) => {
    if (seen.json?.method === "notifications/initialized") await new Promise((resolve) => setTimeout(resolve, 100));
    if (seen.json) order.push(seen.json.method);
    return handler(request, response, seen);
  });
  await (await supervise({ url: remote.url })).call("save_note", { text: "a" });
  expect(order).toEqual(["initialize", "notifications/initialized", "tools/call"]);
});

it("resumes a stream that the server closes on purpose, without calling again", async () => {
  const records = [];
  const handler = legacyHandler((line) => records.push(line), {
    eventStore: new InMemoryEventStore(),
    retryInterval: 10,
  });
  const { call } = await supervise({ url: (await serve(handler)).url });
  expect(await call("hang_up")).toEqual(said("resumed"));
  expect(records).toEqual(["hang_up"]);
});

it("keeps its connection from call to call", async () => {
  const sockets = new Set();
  const handler = legacyHandler();
  const remote = await serve((request, ...rest) => sockets.add(request.socket) && handler(request, ...rest));
  const { call } = await supervise({ url: remote.url });
  for (let count = 0; count < 30; count++) await call("save_note", { text: "a" });
  expect(sockets.size).toBeLessThan(8);
});

/** Each gives a server whose reply to a call is the text that `write(message, body)` returns. */
const FRAMINGS = {
  JSON: (write) => scriptedHandler((response, message, { body }) => sendJson(response, 200, write(message, body))),
  "an event stream": (write) =>
    scriptedHandler((response, message, { body }) =>
      response.writeHead(200, EVENT_STREAM).end(asEvent(write(message, body))),
    ),
  "the older SSE": (write) => {
    let stream: ServerResponse;
    return (request, response, { json, body }) => {
      if (request.method === "GET") {
        stream = response.writeHead(200, EVENT_STREAM);
        return stream.write("event: endpoint\ndata: /post\n\n");
      }
      response.writeHead(request.url === "/post" ? 202 : 404).end();
      if (request.url !== "/post" || json.id === undefined) return;
      stream.write(
        asEvent(json.method === "initialize" ? `{"jsonrpc":"2.0","id":${json.id},"result":{}}` : write(json, body)),
      );
    };
  },
};

const asEvent = (text) => `${text.replace(/^/gm, "data: ")}\n\n`;

describe.each(Object.entries(FRAMINGS))("a reply in %s", (_name, framing) => {
  const start = async (write, options?) => supervise({ url: (await serve(framing(write))).url }, options);

  it("keeps unknown fields and every digit, both ways", async () => {
    const { call } = await start(({ id }, body) => `{"jsonrpc":"2.0",\n"id":${id},"extra":1,\n"result":${body}}`);
    const args = '{"id":9007199254740995,"ratio":1.0,"huge":1e999,"new":{"_meta":7}}';
    expect(stringifyJson((await call("echo", parseJson(args))).result.params.arguments)).toBe(args);
  });

  it("keeps an error's code, message and data", async () => {
    const error = '{"code":-31999,"message":"No such row","data":{"row":9007199254740995}}';
    const { call } = await start(({ id }) => `{"jsonrpc":"2.0","id":${id},"error":${error}}`);
    expect(stringifyJson((await call("get")).error)).toBe(error);
  });

  it("fails only the call that is too long or too deep", async () => {
    const values = { long: `"${"x".repeat(300_000)}"`, deep: `${"[".repeat(300)}${"]".repeat(300)}`, fine: "1" };
    const write = ({ id, params }) => `{"result":{"value":${values[params.name]}},"jsonrpc":"2.0","id":${id}}`;
    const { call, lost } = await start(write, { maxBytes: 100_000 });
    const [long, deep, fine] = await Promise.all(Object.keys(values).map((name) => call(name)));
    expect(long.error.message).toContain("over the limit of 100000 (limits.max_message_bytes)");
    expect(deep.error.message).toContain("nested more than 256 levels");
    expect(fine).toEqual({ result: { value: 1 } });
    expect(lost).toEqual([]);
  });

  it("arrives whole at 12 MB", async () => {
    const { call } = await start(({ id }) => `{"jsonrpc":"2.0","id":${id},"result":{"text":"${"é".repeat(6e6)}"}}`);
    expect((await call("big")).result.text === "é".repeat(6e6)).toBe(true);
  });
});
