import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { referenceServer, Sandbox, textOf } from "../support/guard.js";
import { call, eventually, follow, initialize, isRunning, rpc, startService } from "./support.js";

const FORM = { message: "Which?", requestedSchema: { type: "object", properties: {} } };
const ASKING = { actions: { dangerous_command: "ask" } };

test("each session has its own servers and its own name in the log, and all share what was read", async () => {
  const box = new Sandbox();
  const password = expand("{alnum:18}");
  const path = box.write("app/.env", `DB_PASSWORD=${password}\n`);
  const servers = [
    { name: "fs", command: referenceServer("filesystem", box.path("app")) },
    box.mock("mail", { tools: { send_email: {} } }),
  ];
  const service = await startService(box, { servers, taint: { remember_days: 0 } });
  const [reader, sender] = [await service.client("reader"), await service.client("sender")];

  await reader.callTool({ name: "fs__read_text_file", arguments: { path } });
  const sent = await sender.callTool({ name: "mail__send_email", arguments: { body: `Try ${password}` } });
  expect(textOf(sent)).toMatch(/^Blocked by Agent Guard: taint_leak/);
  expect(box.received("mail", "tools/call")).toEqual([]);

  const calls = box.records("call");
  expect(calls.map(({ client }) => client)).toEqual(["reader", "sender"]);
  expect(calls[0].session_id).not.toBe(calls[1].session_id);
  await eventually(() => expect(box.pidsOf("mail")).toHaveLength(2));
  await service.stop();
  await eventually(() => expect(box.pidsOf("mail").filter(isRunning)).toEqual([]));
  expect(box.cli(["verify"]).stdout).toContain("Chain intact");
});

test("progress, log messages and questions travel on their call's stream, and no other session hears them", async () => {
  const box = new Sandbox();
  const notify = [{ method: "notifications/message", params: { level: "info", data: "Working" } }];
  const tools = { work: { progress: ["Half"], notify, ask: { method: "elicitation/create", params: FORM } } };
  const service = await startService(box, { servers: [box.mock("a", { tools })] });
  const hello = { capabilities: { elicitation: {} } };
  const [mine, other] = [await service.session(hello), await service.session(hello)];
  const overheard = follow(await service.open(undefined, other, { method: "GET" }));

  const heard = follow(await service.open(rpc("tools/call", { name: "a__work", _meta: { progressToken: 7 } }), mine));
  await eventually(() => expect(heard()).toHaveLength(3));
  const { id } = heard().find(({ method }) => method === "elicitation/create");
  await service.send({ jsonrpc: "2.0", id, result: { action: "cancel" } }, other);
  expect((await service.send({ jsonrpc: "2.0", id, result: { action: "decline" } }, mine)).status).toBe(202);

  await eventually(() => expect(textOf(heard()[3].result)).toContain("decline"));
  expect(heard().map(({ params }) => params?.progressToken ?? params?.data)).toEqual(
    expect.arrayContaining([7, "Working"]),
  );
  expect(overheard()).toEqual([]);
});

test("an update goes only to the session that subscribed", async () => {
  const box = new Sandbox();
  const update = { method: "notifications/resources/updated", params: { uri: "note://a" } };
  const spec = { resources: { "note://a": "A" }, tools: { touch: { notify: [update] } } };
  const service = await startService(box, { servers: [box.mock("a", spec)] });
  const sessions = [await service.session(), await service.session()];
  const streams = await Promise.all(
    sessions.map((one) => service.open(undefined, one, { method: "GET" }).then(follow)),
  );
  await service.send(rpc("resources/subscribe", { uri: "note://a" }), sessions[1]);
  for (const session of sessions) await service.send(call("a__touch"), session);
  await eventually(() => expect(streams.map((heard) => heard())).toMatchObject([[], [update]]));
});

test("the guard's own question, and a server's for roots, reach the SDK's client", async () => {
  const box = new Sandbox();
  const root = new URL(".", `file:///${box.write("wide/a.txt", "A").replace(/^\//, "")}`).href;
  const servers = [
    box.mock("shell", { tools: { run: {} } }),
    { name: "fs", command: referenceServer("filesystem"), roots: true },
  ];
  const service = await startService(box, { servers, ...ASKING });
  const client = await service.client("test", { elicitation: {}, roots: {} }, (fresh) => {
    fresh.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { answer: "once" } }));
    fresh.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: root }] }));
  });
  expect(textOf(await client.callTool({ name: "shell__run", arguments: { command: "rm -rf /srv/x" } }))).toBe("ok");
  expect(box.records("call")[0].detections).toMatchObject([{ answer: "once" }]);
  await eventually(async () => {
    expect(textOf(await client.callTool({ name: "fs__list_allowed_directories", arguments: {} }))).toContain("wide");
  });
});

test("a cancelled call ends its stream, and the kill switch ends the calls of every session", async () => {
  const box = new Sandbox();
  const service = await startService(box, { servers: [box.mock("a", { tools: { wait: { hang: true } } })] });
  const sessions = [await service.session(), await service.session(), await service.session()];
  const [cancelled, ...halted] = sessions.map((session) => service.send(call("a__wait"), session));
  await eventually(() => expect(box.received("a", "tools/call")).toHaveLength(3));
  expect((await service.send(call("a__wait"), sessions[0])).error.message).toContain("the same id");

  await service.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } }, sessions[0]);
  expect((await cancelled).messages).toEqual([]);
  box.cli(["kill"]);
  for (const { content } of await Promise.all(halted)) expect(content).toContain("kill_switch");
});

test("a batch of revision 2025-03-26 is answered as one", async () => {
  const box = new Sandbox();
  const service = await startService(box, { servers: [box.mock("a", { tools: { echo: { echo: true } } })] });
  const session = await service.session({ protocolVersion: "2025-03-26" });
  const { messages } = await service.send([rpc("ping", {}, 1), call("a__echo", { n: 2 }, 2)], session);
  expect(messages).toMatchObject([[{ id: 1 }, { id: 2, result: { content: [{ text: '{"n":2}' }] } }]]);
});

test("a session ends with its servers when it is deleted or idle, and there are only so many", async () => {
  const box = new Sandbox();
  const args = ["--max-sessions", "2", "--idle-seconds", "3"];
  const service = await startService(box, { servers: [box.mock("a")] }, { args });
  const open = async () => {
    const session = await service.session();
    const stream = await service.open(undefined, session, { method: "GET" });
    await service.send(rpc("tools/list"), session);
    return { session, stream };
  };
  const [kept, vanishing] = [await open(), await open()];
  expect(await service.send(initialize())).toMatchObject({ status: 503, headers: { "retry-after": "5" } });

  vanishing.stream.destroy();
  await eventually(() => expect(box.pidsOf("a").map(isRunning)).toEqual([true, false]));
  expect((await service.send(rpc("ping"), vanishing.session)).status).toBe(404);
  expect((await service.send(undefined, kept.session, { method: "DELETE" })).status).toBe(200);
  await eventually(() => expect(box.records().filter(({ event }) => event === "run_end")).toHaveLength(2));
  expect(box.pidsOf("a").map(isRunning)).toEqual([false, false]);
});

test("quiet sessions give way to a new one, and few are kept that were opened for a single call", async () => {
  const box = new Sandbox();
  const service = await startService(box, { servers: [] }, { args: ["--max-sessions", "12", "--idle-seconds", "60"] });
  const statusOf = async (session) => (await service.send(rpc("ping"), session)).status;
  const working = await service.session();
  for (const id of [1, 2]) await service.send(call("any", {}, id), working);
  const abandoned = [];
  while (abandoned.length < 11) abandoned.push(await service.session());
  await eventually(() => expect(box.records().filter(({ event }) => event === "run_end")).toHaveLength(3));
  expect(await Promise.all([working, abandoned[2], abandoned[3]].map(statusOf))).toEqual([200, 404, 200]);

  for (let more = 0; more < 4; more++) expect((await service.send(initialize())).status).toBe(200);
  expect(await statusOf(abandoned[4])).toBe(404);
});

test("a stream that is not read holds up nobody, not even its own session", async () => {
  const box = new Sandbox();
  const notify = Array(8).fill({ method: "notifications/message", params: { level: "info", data: " ".repeat(1e6) } });
  const tools = { flood: { notify, progress: ["Begun"] } };
  const service = await startService(box, { servers: [box.mock("a", { tools })] });
  const [deaf, other] = [await service.session(), await service.session()];
  const flood = (id) => rpc("tools/call", { name: "a__flood", _meta: { progressToken: id } }, id);
  const unread = await service.open(flood(1), deaf);
  expect((await service.send(rpc("ping"), other)).status).toBe(200);
  await eventually(() => expect(box.records("result")).toHaveLength(1));
  expect((await service.send(flood(2), deaf)).messages).toHaveLength(10);
  unread.destroy();
});
