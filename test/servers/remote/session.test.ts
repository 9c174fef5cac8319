import { beforeEach, expect, it } from "vitest";
import { lastingPort } from "../../support/listen.js";
import { currentHandler, legacyHandler, scriptedHandler, sendJson, serve, sseHandler } from "../support/http.js";
import { said, scratchHome, supervise } from "../support/supervise.js";

const IN_SESSION = { "mcp-session-id": "one" };

beforeEach(() => void scratchHome());

async function startInSession({ port = 0, ...options } = {}) {
  const records = [];
  const handler = legacyHandler((line) => records.push(line));
  const remote = await serve(handler, { port });
  const guard = await supervise({ url: remote.url }, options);
  const streams = () => remote.requests.filter(({ method }) => method === "GET");
  await expect.poll(streams).toHaveLength(1);
  return { records, handler, remote, streams, ...guard };
}

it("renews an expired session once, and runs each waiting call once", async () => {
  const { handler, remote, records, call, lost, methodsHeard } = await startInSession();
  handler.sessions.clear();
  const texts = ["a", "b", "c"];
  expect(await Promise.all(texts.map((text) => call("save_note", { text })))).toEqual(texts.map(said));
  expect(records.sort()).toEqual(["save_note a", "save_note b", "save_note c"]);
  expect(remote.posted("initialize")).toHaveLength(2);
  expect(methodsHeard()).toContain("notifications/tools/list_changed");
  expect(lost).toEqual([]);
});

it("gives the new session the old one's log level and subscriptions", async () => {
  let restored: Promise<unknown>;
  const onReady = (server) => {
    restored = Promise.all([
      server.request("logging/setLevel", { level: "error" }),
      server.request("resources/subscribe", { uri: "note://today" }),
    ]);
  };
  const { handler, remote, call } = await startInSession({ onReady });
  await restored;
  handler.sessions.clear();
  await call("save_note", { text: "a" });
  const [renewed] = handler.sessions.keys();
  const sent = remote.requests.filter(({ headers, json }) => json && headers["mcp-session-id"] === renewed);
  expect(sent.map(({ json }) => json.method)).toEqual([
    "notifications/initialized",
    "logging/setLevel",
    "resources/subscribe",
    "tools/call",
  ]);
});

it("withdraws the old session's open question", async () => {
  const questions = [];
  const { handler, call } = await startInSession({
    onRequest: (request) => new Promise(() => questions.push(request)),
  });
  void call("ask", { question: "Colour?" });
  await expect.poll(() => questions).toHaveLength(1);
  handler.sessions.clear();
  await call("save_note", { text: "a" });
  expect(questions[0].cancellation.reason).toBe("The server's session has ended.");
});

it("hears notifications, also after the server has restarted and no call was made", async () => {
  const { handler, remote, methodsHeard } = await startInSession({ port: await lastingPort() });
  handler.servers[0].sendToolListChanged();
  await expect.poll(methodsHeard).toEqual(["notifications/tools/list_changed"]);
  await remote.stop();
  const restarted = legacyHandler();
  const again = await serve(restarted, { port: remote.port });
  await expect.poll(() => again.requests.filter(({ method }) => method === "GET")).toHaveLength(2);
  await restarted.servers[0].sendLoggingMessage({ level: "error", data: "back" });
  await expect.poll(methodsHeard).toContain("notifications/message");
});

it("keeps its session through an outage, and says so once", async () => {
  const { handler, remote, call, problems } = await startInSession({ port: await lastingPort() });
  await remote.stop();
  await expect.poll(async () => (await call("save_note")).error.message).toContain("refused the connection");
  await call("save_note");
  expect(problems.filter((line) => line.includes("refused"))).toHaveLength(1);
  await serve(handler, { port: remote.port });
  expect(await call("save_note", { text: "a" })).toEqual(said("a"));
  expect(handler.sessions.size).toBe(1);
});

it("ends the session when it stops", async () => {
  const { server, remote, handler } = await startInSession();
  await server.stop();
  const [id] = handler.sessions.keys();
  expect(remote.requests.at(-1)).toMatchObject({ method: "DELETE", headers: { "mcp-session-id": id } });
});

it.each([
  [404, () => "Not Found", 2],
  [400, () => ({ jsonrpc: "2.0", id: null, error: { code: -32000, message: "No valid session ID provided" } }), 2],
  [404, (id) => ({ jsonrpc: "2.0", id, error: { code: -32001, message: "Session not found" } }), 2],
  [404, (id) => ({ jsonrpc: "2.0", id, error: { code: -32602, message: "No such browser session" } }), 1],
  [400, (id) => ({ jsonrpc: "2.0", id, error: { code: -32602, message: "Bad session name" } }), 1],
  [400, (id) => ({ jsonrpc: "2.0", id, error: { code: -32000, message: "Bad Request: No valid session ID" } }), 2],
  [404, (id) => ({ jsonrpc: "2.0", id, error: { code: -32001, message: "Browser session not found" } }), 1],
  [500, () => "session store failed", 1],
  [502, () => "", 1],
])("sends a call again only if HTTP %i shows that it never ran (%#)", async (status, body, sendings) => {
  const remote = await serve(scriptedHandler((response, { id }) => sendJson(response, status, body(id)), IN_SESSION));
  expect(await (await supervise({ url: remote.url })).call("pay")).toHaveProperty("error");
  expect(remote.posted("tools/call")).toHaveLength(sendings);
});

it.each([
  [404, "Could not find session", 1],
  [400, "No transport found for sessionId", 1],
  [400, "Invalid message", 0],
  [500, "session store failed", 0],
])("over SSE, fails a call that always meets HTTP %i %s, and serves the next", async (status, body, renewals) => {
  const records = [];
  const handler = sseHandler((line) => records.push(line));
  const remote = await serve((request, response, seen) =>
    seen.body.includes("refused") ? response.writeHead(status).end(body) : handler(request, response, seen),
  );
  const { call, lost } = await supervise({ url: remote.url, transport: "sse" });
  expect(await call("save_note", { text: "refused" })).toHaveProperty("error");
  expect(lost).toEqual([]);
  expect(await call("save_note", { text: "next" })).toEqual(said("next"));
  expect(remote.posted("initialize")).toHaveLength(1 + renewals);
  expect(remote.posted("tools/call")).toHaveLength(2 + renewals);
  expect(records).toEqual(["save_note next"]);
});

it("does not send a call again when its stream cannot be resumed", async () => {
  const handler = scriptedHandler((response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).end("id: 7\ndata:\n\n");
  }, IN_SESSION);
  const remote = await serve((request, response, seen) =>
    request.method === "GET" ? response.writeHead(404).end() : handler(request, response, seen),
  );
  const { error } = await (await supervise({ url: remote.url })).call("pay");
  expect(error.message).toBe(
    'Server "notes" closed the connection before it answered, and then answered HTTP 404 Not Found',
  );
  expect(remote.posted("tools/call")).toHaveLength(1);
  expect(remote.posted("initialize")).toHaveLength(1);
});

it("announces no change after a list that is always refused, which would be listed again for ever", async () => {
  const handler = scriptedHandler(undefined, IN_SESSION);
  const { url } = await serve((request, response, seen) =>
    seen.json?.method === "tools/list" ? response.writeHead(404).end() : handler(request, response, seen),
  );
  const { server, notifications } = await supervise({ url });
  expect(await server.request("tools/list")).toHaveProperty("error");
  expect(notifications).toEqual([]);
});

it("renews once for an owner that lists every new session, although the list is always refused", async () => {
  const handler = scriptedHandler(undefined, IN_SESSION);
  const remote = await serve((request, response, seen) =>
    seen.json?.method === "tools/list" ? response.writeHead(404).end() : handler(request, response, seen),
  );
  const lists = [];
  await supervise({ url: remote.url }, { onReady: (server) => lists.push(server.request("tools/list")) });
  for (const list of lists) expect(await list).toHaveProperty("error");
  expect(remote.posted("initialize")).toHaveLength(2);
});

it("reopens the server's stream from its last event, also after a failure", async () => {
  const handler = scriptedHandler(undefined, IN_SESSION);
  const resumedFrom = [];
  const { url } = await serve((request, response, seen) => {
    if (request.method !== "GET") return handler(request, response, seen);
    const tries = resumedFrom.push(request.headers["last-event-id"]);
    if (tries > 1) return response.writeHead(tries === 2 ? 503 : 405).end();
    response.writeHead(200, { "content-type": "text/event-stream" }).end("id: 7\nretry: 1\ndata:\n\n");
  });
  await supervise({ url });
  await expect.poll(() => resumedFrom).toEqual([undefined, "7", "7"]);
});

it("gives up on a resumed stream that brings nothing new", async () => {
  const stream = (response) => response.writeHead(200, { "content-type": "text/event-stream" }).end("id: 7\ndata:\n\n");
  const handler = scriptedHandler(stream);
  const { url } = await serve((request, response, seen) =>
    request.headers["last-event-id"] ? stream(response) : handler(request, response, seen),
  );
  const { error } = await (await supervise({ url })).call("pay");
  expect(error.message).toBe('Server "notes" closed the connection before it answered');
});

it("shakes hands anew when a server drops the older revisions", async () => {
  let handler = currentHandler("dual");
  const { server, call, lost } = await supervise({ url: (await serve((...args) => handler(...args))).url });
  await call("save_note", { text: "a" });
  handler = currentHandler("modern");
  await call("save_note", { text: "a" });
  expect(lost).toEqual(["no longer speaks the protocol revision that was agreed"]);
  await server.start();
  expect(await call("save_note", { text: "b" })).toEqual(said("b"));
});
