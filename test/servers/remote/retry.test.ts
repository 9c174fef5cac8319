import { expect, it } from "vitest";
import { Sandbox, textOf } from "../../support/guard.js";
import { scriptedHandler, serve, sseHandler } from "../support/http.js";

const EVENTS = { "content-type": "text/event-stream" };
/** Load can only lengthen a wait. This is the second that was asked for, less a timer's rounding. */
const AT_LEAST_MS = 990;

/** Lets `interrupt` take the first request that it wants. `gap` is the time to the next that `isRetry`. */
async function interrupted(handler, interrupt, isRetry, entry = {}) {
  const times = [];
  const remote = await serve((request, response, seen) => {
    const now = performance.now();
    if (times.length === 0 && interrupt(response, seen)) return times.push(now);
    if (times.length === 1 && isRetry(seen)) times.push(now);
    return handler(request, response, seen);
  });
  const client = await new Sandbox().start({ servers: [{ name: "notes", url: remote.url, ...entry }] });
  const gap = async () => {
    await expect.poll(() => times).toHaveLength(2);
    return times[1] - times[0];
  };
  return { client, gap };
}

const posts = (method) => (seen) => seen.json?.method === method;
const isGet = ({ method }) => method === "GET";
const busy = (status, isWanted) => (response, seen) =>
  isWanted(seen) && response.writeHead(status, { "retry-after": "1" }).end();

it.each([429, 503])("waits out Retry-After on HTTP %i in the handshake, even for a call", async (status) => {
  const isHandshake = posts("initialize");
  const { client, gap } = await interrupted(scriptedHandler(undefined), busy(status, isHandshake), isHandshake);
  await client.request("tools/call", { name: "notes__other" });
  expect(await gap()).toBeGreaterThan(AT_LEAST_MS);
});

it("asks for a list again after Retry-After", async () => {
  const isList = posts("tools/list");
  const { client, gap } = await interrupted(scriptedHandler(undefined), busy(429, isList), isList);
  expect(await client.toolNames()).toEqual(["notes__get"]);
  expect(await gap()).toBeGreaterThan(AT_LEAST_MS);
});

it("reopens the server's stream only after Retry-After", async () => {
  const { gap } = await interrupted(scriptedHandler(undefined), busy(429, isGet), isGet);
  expect(await gap()).toBeGreaterThan(AT_LEAST_MS);
});

it("resumes a reply stream that broke only after its retry", async () => {
  const breakOff = (response, seen) =>
    posts("tools/call")(seen) &&
    response.writeHead(200, EVENTS).write("id: 1\ndata:\n\nretry: 1000\n", () => response.destroy()) !== undefined;
  const isResumption = ({ headers }) => headers["last-event-id"] === "1";
  const { client, gap } = await interrupted(scriptedHandler(undefined), breakOff, isResumption);
  await client.request("tools/call", { name: "notes__get" });
  expect(await gap()).toBeGreaterThan(AT_LEAST_MS);
});

it("reconnects over the older SSE transport only after its retry", async () => {
  const end = (response, seen) =>
    isGet(seen) && response.writeHead(200, EVENTS).end("retry: 1000\nevent: endpoint\ndata: /gone\n\n");
  const handler = sseHandler();
  const accepting = (request, response, seen) =>
    seen.url === "/gone" ? response.writeHead(202).end() : handler(request, response, seen);
  const { gap } = await interrupted(accepting, end, isGet, { transport: "sse" });
  expect(await gap()).toBeGreaterThan(AT_LEAST_MS);
});

it("runs the calls that find their SSE session expired, once each, in a new session", async () => {
  const records = [];
  const handler = sseHandler((line) => records.push(line));
  let expired: string | undefined;
  const remote = await serve((request, response, seen) =>
    seen.url === expired ? response.writeHead(404).end("Session not found") : handler(request, response, seen),
  );
  const client = await new Sandbox().start({ servers: [{ name: "notes", url: remote.url }] });
  await client.tools();
  expired = remote.posted("tools/list")[0].url;
  const results = await Promise.all(["a", "b"].map((text) => client.call("notes__save_note", { text })));
  expect(results.map(textOf)).toEqual(["a", "b"]);
  expect(records.sort()).toEqual(["save_note a", "save_note b"]);
  expect(remote.requests.filter(isGet)).toHaveLength(2);
});
