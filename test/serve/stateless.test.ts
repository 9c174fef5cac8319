import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { currentHandler, legacyHandler, serve } from "../servers/support/http.js";
import { bundledServer, Sandbox, textOf } from "../support/guard.js";
import { accepting, FORMS, META } from "../support/modern.js";
import { eventually, follow, rpc, startService } from "./support.js";

const child = (box, era) => ({ name: era, command: bundledServer("notes", era, box.path(era)) });
const ELICIT = { method: "elicitation/create", params: { message: "Which?", requestedSchema: { type: "object" } } };

test("the SDK's client, pinned to this revision, is served by servers of either era", async () => {
  const box = new Sandbox();
  const servers = [
    child(box, "legacy"),
    child(box, "modern"),
    { name: "old", url: (await serve(legacyHandler())).url },
    { name: "new", url: (await serve(currentHandler("modern"))).url },
  ];
  const service = await startService(box, { servers });
  const client = new Client(
    { name: "test", version: "1" },
    { ...FORMS, versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: { answer: "Blue" } }));
  await client.connect(new StreamableHTTPClientTransport(new URL(`${service.url}/${service.token}`)));
  onTestFinished(() => client.close());

  await client.listTools();
  for (const { name } of servers) {
    const result = await client.callTool({ name: `${name}__ask`, arguments: { question: "Which colour?" } });
    expect(textOf(result), name).toBe("Which colour? Blue");
  }
  const arrives = async (region) =>
    void expect(textOf(await client.callTool({ name: "new__locate", arguments: { region } }))).toBe(region);
  await fc.assert(fc.asyncProperty(fc.string({ unit: fc.constantFrom(..."a =?é世\n") }), arrives), {
    seed: 1,
    numRuns: 30,
  });
  expect(box.records().filter(({ event }) => event === "server_problem")).toEqual([]);
});

test("a fault has its status and its code", async () => {
  const box = new Sandbox();
  const properties = {
    region: { type: "string", "x-mcp-header": "Region" },
    n: { type: "integer", "x-mcp-header": "N" },
  };
  const tools = { t: { definition: { inputSchema: { type: "object", properties } } } };
  const service = await startService(box, { servers: [box.mock("a", { tools })] });
  const params = { name: "a__t", arguments: { region: "eu", n: 4 } };
  const right = { "mcp-param-region": "=?base64?ZXU=?=", "mcp-param-n": "4.0" };
  const wrong = [
    { "mcp-protocol-version": undefined },
    { "mcp-protocol-version": "2025-11-25" },
    { "mcp-method": undefined },
    { "mcp-name": "a__other" },
    { "mcp-param-region": undefined },
    { "mcp-param-region": "=?base64?ZX!U=?=" },
    { "mcp-param-n": "5" },
  ];
  for (const headers of wrong) {
    const reply = await service.stateless("tools/call", params, { headers: { ...right, ...headers } });
    expect(reply, JSON.stringify(headers)).toMatchObject({ status: 400, id: 1, error: { code: -32020 } });
  }
  expect(box.received("a", "tools/call")).toEqual([]);
  const served = await service.stateless("tools/call", params, { headers: { ...right, "mcp-session-id": "ignored" } });
  expect([served.status, served.headers["mcp-session-id"]]).toEqual([200, undefined]);

  const later = { version: "2099-01-01", headers: { "mcp-protocol-version": "2099-01-01" } };
  expect(await service.stateless("tools/list", {}, later)).toMatchObject({ status: 400, error: { code: -32022 } });
  expect(await service.stateless("ping")).toMatchObject({ status: 404, error: { code: -32601 } });
  const bare = await service.send(rpc("tools/list"), { "mcp-protocol-version": "2026-07-28" });
  expect(bare).toMatchObject({ status: 400, error: { code: -32602 } });
});

test("fifty clients of both eras, all with the same ids, get their own replies and progress", async () => {
  const box = new Sandbox();
  const tools = { echo: { echo: true, progress: ["Half"], delayMs: 50 } };
  const service = await startService(box, { servers: [box.mock("a", { tools })] });
  const replies = Array.from({ length: 50 }, async (_, n) => {
    const params = { name: "a__echo", arguments: { n }, _meta: { progressToken: 0 } };
    return n < 3
      ? service.send(rpc("tools/call", params), await service.session())
      : service.stateless("tools/call", params);
  });
  for (const [n, { messages }] of (await Promise.all(replies)).entries()) {
    expect(messages).toMatchObject([
      { params: { progressToken: 0 } },
      { result: { content: [{ text: `{"n":${n}}` }] } },
    ]);
  }
  expect(box.pidsOf("a")).toHaveLength(4);
});

test("a modern server's questions each go to their own call", async () => {
  const box = new Sandbox();
  const service = await startService(box, { servers: [child(box, "modern")] });
  const converse = async (question) => {
    const params = { name: "modern__ask", arguments: { question } };
    const { result } = await service.stateless("tools/call", params, FORMS);
    expect(result.inputRequests).toMatchObject({ form: { params: { message: expect.stringContaining(question) } } });
    const retry = { ...params, ...accepting(result, { answer: question.toLowerCase() }) };
    return textOf((await service.stateless("tools/call", retry, FORMS)).result);
  };
  expect(await Promise.all(["ONE", "TWO", "SIX"].map(converse))).toEqual(["ONE one", "TWO two", "SIX six"]);

  const unable = await service.stateless("tools/call", { name: "modern__ask", arguments: { question: "Any?" } });
  expect(unable).toMatchObject({ status: 400, error: { code: -32021, data: { requiredCapabilities: {} } } });
});

test("an older server's question is refused where it could be another client's, and hanging up cancels", async () => {
  const box = new Sandbox();
  const service = await startService(box, {
    servers: [box.mock("a", { tools: { t: { ask: ELICIT }, wait: { hang: true } } })],
  });
  // One that is never answered stands in nobody's way.
  for (const _ of [1, 2]) {
    expect((await service.stateless("tools/call", { name: "a__t" }, FORMS)).result.resultType).toBe("input_required");
  }
  const hangUp = new AbortController();
  const waiting = service.openStateless("tools/call", { name: "a__wait" }, { ...FORMS, signal: hangUp.signal });
  await eventually(() => expect(box.received("a", "tools/call")).toHaveLength(3));
  const { result } = await service.stateless("tools/call", { name: "a__t" }, FORMS);
  expect(textOf(result)).toContain("cannot tell which call");

  hangUp.abort();
  await expect(waiting).rejects.toThrow();
  await eventually(() => expect(box.received("a", "notifications/cancelled")).toHaveLength(1));
});

test("a listener that does not read is cut off, while another on the same servers hears only its own", async () => {
  const box = new Sandbox();
  const updated = (uri, title?) => ({ method: "notifications/resources/updated", params: { uri, title } });
  const notify = [...Array(8).fill(updated("note://loud", " ".repeat(1e6))), updated("note://calm")];
  const spec = { resources: { "note://loud": "", "note://calm": "" }, tools: { t: { notify } } };
  const service = await startService(box, { servers: [box.mock("a", spec)] });
  const listen = (uri) =>
    service.openStateless("subscriptions/listen", { notifications: { resourceSubscriptions: [uri] } });
  const [deaf, heard] = [await listen("note://loud"), follow(await listen("note://calm"))];

  let rounds = 0;
  for (; rounds < 10 && box.received("a", "resources/unsubscribe").length === 0; rounds++) {
    expect((await service.stateless("tools/call", { name: "a__t" })).status).toBe(200);
  }
  expect(box.received("a", "resources/unsubscribe")).toMatchObject([{ params: { uri: "note://loud" } }]);
  const own = { params: { uri: "note://calm", _meta: { [`${META}subscriptionId`]: 1 } } };
  await eventually(() => expect(heard().slice(1)).toMatchObject(Array(rounds).fill(own)));
  deaf.destroy();
});

test("a change that one client finds by listing is told to the others", async () => {
  const box = new Sandbox();
  const service = await startService(box, { servers: [box.mock("a", { tools: { old: {} } })] });
  await service.stateless("tools/list");
  const heard = follow(
    await service.openStateless("subscriptions/listen", { notifications: { toolsListChanged: true } }),
  );
  box.mock("a", { tools: { fresh: {} } });
  expect((await service.stateless("tools/list")).result.tools).toMatchObject([{ name: "a__fresh" }]);
  await eventually(() => expect(heard().slice(1)).toMatchObject([{ method: "notifications/tools/list_changed" }]));
});

test("a large result keeps its bytes, as JSON and as an event", async () => {
  const box = new Sandbox();
  const content = `"content": [{"type":"text","text":"${"é\\u00e9 ".repeat(1000)}"}]`;
  const raw = `{"jsonrpc":"2.0","id":$ID,"result":{${content}}}`;
  const service = await startService(box, { servers: [box.mock("m", { tools: { t: { raw, progress: ["Half"] } } })] });
  for (const [_meta, type] of [
    [{}, "application/json"],
    [{ progressToken: 1 }, "text/event-stream"],
  ]) {
    const response = await service.stateless("tools/call", { name: "m__t", _meta });
    expect(response).toMatchObject({ headers: { "content-type": type }, result: { resultType: "complete" } });
    expect(response.content).toContain(content);
  }
});

test("a remote server that refuses discovery in plain text is no problem", async () => {
  const box = new Sandbox();
  const handle = legacyHandler();
  const remote = await serve((request, response, seen) =>
    seen.json?.method === "server/discover" ? response.writeHead(400).end("No") : handle(request, response, seen),
  );
  const service = await startService(box, { servers: [{ name: "old", url: remote.url }] });
  expect((await service.stateless("tools/list")).result.tools).not.toEqual([]);
  expect(remote.posted("server/discover")).toHaveLength(1);
  expect(box.records().filter(({ event }) => event === "server_problem")).toEqual([]);
});
