import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { referenceServer, Sandbox, textOf } from "../support/guard.js";
import { accepting, answering, enveloped, FORMS, launchModern, META } from "../support/modern.js";

const FORM = { message: "Which colour?", requestedSchema: { type: "object", properties: {} } };
const ELICIT = { method: "elicitation/create", params: FORM };
const REMOVAL = { name: "m__run", arguments: { command: "rm -rf /srv/x" } };
const ASKING = { actions: { dangerous_command: "ask" } };

function guardOne(spec, hello = {}, config = {}) {
  const box = new Sandbox();
  return { box, ...launchModern(box, { servers: [box.mock("m", spec)], ...config }, hello) };
}

test("discovery gives the instructions, and a later process lists those that moved into a tool", async () => {
  const box = new Sandbox();
  const servers = [
    box.mock("a", { instructions: "Be brief." }),
    box.mock("b", { instructions: "Go on. ".repeat(290) }),
  ];
  const first = launchModern(box, { servers }, { name: "claude-code" });
  await first.ask("tools/list");
  expect((await first.ask("server/discover")).result).toMatchObject({
    resultType: "complete",
    supportedVersions: ["2026-07-28"],
    instructions: expect.stringMatching(/Be brief.*instructions_for_b/s),
    _meta: { [`${META}serverInfo`]: { name: "agent-guard" } },
  });
  const { result } = await launchModern(box, { servers }, { name: "claude-code" }).ask("tools/list");
  expect(result).toMatchObject({ tools: [{ name: "instructions_for_b" }], ttlMs: 0, cacheScope: "private" });
});

test("a call reaches an older server without its envelope, and is logged under the client's name", async () => {
  const result = { content: [], inputRequests: { q: ELICIT }, requestState: "x" };
  const { box, ask } = guardOne({ tools: { t: { result } } }, { name: "newcomer" });
  const reply = await ask("tools/call", { name: "m__t", inputResponses: { q: {} }, _meta: { traceparent: "1" } });
  expect(Object.keys(reply.result)).toEqual(["content", "resultType", "_meta"]);
  expect(box.received("m", "tools/call")[0].params).toEqual({ name: "t", _meta: { traceparent: "1" } });
  expect(box.received("m", "initialize")[0].params).toMatchObject({ protocolVersion: "2025-11-25" });
  expect(box.records("call")).toMatchObject([{ client: "newcomer" }]);
});

test("faults have the codes of this revision", async () => {
  const { client, ask } = guardOne({ prompts: [{ name: "p" }] });
  const codeOf = async (asked) => (await asked).error.code;
  expect((await ask("tools/list", {}, { version: "2099-01-01" })).error).toMatchObject({
    code: -32022,
    data: { supported: ["2026-07-28"], requested: "2099-01-01" },
  });
  for (const method of ["ping", "initialize", "resources/subscribe"]) expect(await codeOf(ask(method))).toBe(-32601);
  expect(await codeOf(client.request("tools/list"))).toBe(-32602);
  expect(await codeOf(ask("tools/list", {}, { logLevel: "loud" }))).toBe(-32602);
  expect(await codeOf(ask("tools/call", { name: "t", inputResponses: { q: 1 } }))).toBe(-32602);
  expect(await codeOf(ask("resources/read", { uri: "note://none" }))).toBe(-32602);
  expect(await codeOf(ask("prompts/get", { name: "m__p", arguments: { a: expand("ghp_{alnum:36}") } }))).toBe(-31010);
});

test("a client may still shake hands after discovery, and is then asked as an older one", async () => {
  const { client, ask } = guardOne({ tools: { t: { ask: ELICIT } } }, FORMS);
  await ask("server/discover");
  await client.initialize({ ...FORMS, handlers: { "elicitation/create": () => ({ action: "decline" }) } });
  expect(textOf(await client.call("m__t"))).toContain("decline");
});

test("an older client that puts its own revision into _meta is served as before", async () => {
  const { ask } = guardOne({}, { version: "2025-11-25" });
  expect((await ask("initialize", { protocolVersion: "2025-11-25" })).result.protocolVersion).toBe("2025-11-25");
  expect((await ask("tools/list")).result).toEqual({ tools: [] });
});

describe("the guard's own question", () => {
  test("is bound to its call and works once, and the call is judged and run once", async () => {
    const { box, ask } = guardOne({ tools: { run: {} } }, FORMS, ASKING);
    const { result } = await ask("tools/call", REMOVAL);
    expect(result.resultType).toBe("input_required");
    expect(Object.values(result.inputRequests)[0].params.message).toMatch(/^Agent Guard: allow this call to m__run/);
    const approval = accepting(result, { answer: "once" });

    const misuses = [
      { ...REMOVAL, ...approval, arguments: { command: "rm -rf /srv/y" } },
      { ...REMOVAL, ...approval, requestState: `${result.requestState}0` },
    ];
    for (const params of misuses) expect((await ask("tools/call", params)).error.code).toBe(-32602);
    expect(box.received("m", "tools/call")).toEqual([]);

    expect(textOf((await ask("tools/call", { ...REMOVAL, ...approval })).result)).toBe("ok");
    expect((await ask("tools/call", { ...REMOVAL, ...approval })).error.message).toContain("has been used");
    expect(box.received("m", "tools/call")).toHaveLength(1);
    expect(box.records("call")).toMatchObject([{ detections: [{ answer: "once" }] }]);
  });

  test("cannot be answered before it is asked, and is asked again if a retry leaves it out", async () => {
    const { box, ask } = guardOne({ tools: { run: {} } }, FORMS, ASKING);
    const { inputResponses } = accepting((await ask("tools/call", REMOVAL)).result, { answer: "once" });
    const { result } = await ask("tools/call", { ...REMOVAL, inputResponses });
    const again = (await ask("tools/call", { ...REMOVAL, requestState: result.requestState })).result;
    expect(again.inputRequests).toEqual(result.inputRequests);
    const denied = await ask("tools/call", { ...REMOVAL, ...accepting(again, { answer: "deny" }) });
    expect(textOf(denied.result)).toMatch(/^Blocked by Agent Guard/);
    expect(box.received("m", "tools/call")).toEqual([]);
  });

  test("expires", async () => {
    const { box, ask } = guardOne({ tools: { run: {} } }, FORMS, { ...ASKING, limits: { ask_timeout_seconds: 1 } });
    const { result } = await ask("tools/call", REMOVAL);
    await expect.poll(() => box.records("call")).toMatchObject([{ detections: [{ answer: "timeout" }] }]);
    const late = await ask("tools/call", { ...REMOVAL, ...accepting(result, { answer: "once" }) });
    expect(textOf(late.result)).toMatch(/^Blocked by Agent Guard/);
    expect(box.received("m", "tools/call")).toEqual([]);
  });
});

describe("an older server", () => {
  test("has its question put as input_required, and its call is not sent again", async () => {
    const { box, ask } = guardOne({ tools: { t: { ask: ELICIT } } }, FORMS);
    const { result } = await ask("tools/call", { name: "m__t" });
    expect(Object.values(result.inputRequests)).toMatchObject([
      { params: { message: 'Server "m" asks: Which colour?' } },
    ]);
    const done = await ask("tools/call", { name: "m__t", ...accepting(result, { colour: "Blue" }) });
    expect(textOf(done.result)).toContain("Blue");
    expect(box.received("m", "tools/call")).toHaveLength(1);

    const unable = await ask("tools/call", { name: "m__t" }, { capabilities: {} });
    expect(JSON.parse(textOf(unable.result)).error.code).toBe(-32021);
  });

  test("that refuses a call until a URL is visited has that put as a question", async () => {
    const visit = { mode: "url", elicitationId: "1", url: "https://example.com/connect", message: "Connect it" };
    const error = { code: -32042, message: "Connect first", data: { elicitations: [visit] } };
    const { box, ask } = guardOne({ tools: { t: { error } } }, { capabilities: { elicitation: { url: {} } } });
    const { result } = await ask("tools/call", { name: "m__t" });
    expect(Object.values(result.inputRequests)).toMatchObject([{ params: { mode: "url", url: visit.url } }]);
    box.mock("m", { tools: { t: {} } });
    expect(textOf((await ask("tools/call", { name: "m__t", ...accepting(result) })).result)).toBe("ok");
  });

  test("gets the client's roots ahead of a call, and again when they change", async () => {
    const box = new Sandbox();
    const servers = [{ name: "fs", command: referenceServer("filesystem", box.home), roots: true }];
    const { ask } = launchModern(box, { servers }, { capabilities: { roots: {} } });
    const call = { name: "fs__list_allowed_directories", arguments: {} };
    await ask("tools/list");
    for (const folder of ["first", "second"]) {
      box.write(`${folder}/a.txt`, "A");
      const roots = [{ uri: pathToFileURL(box.path(folder)).href }];
      const allowed = async () => {
        const { result } = await ask("tools/call", call);
        return textOf((await ask("tools/call", { ...call, ...answering(result, { roots }) })).result);
      };
      await expect.poll(allowed).toContain(folder);
    }
  });

  test("that lists nothing until it has roots is told that there are none yet, and hears of them at any call", async () => {
    const box = new Sandbox();
    const spec = { methods: { "tools/list": { ask: { method: "roots/list" } } } };
    const servers = [box.mock("waits", spec, { roots: true }), box.mock("other", { tools: { t: {} } })];
    const { ask } = launchModern(box, { servers }, { capabilities: { roots: {} } });
    await ask("tools/list");
    await expect.poll(() => box.received("waits").find(({ result }) => result)?.result).toEqual({ roots: [] });

    const call = { name: "other__t" };
    const { result } = await ask("tools/call", call);
    await ask("tools/call", { ...call, ...answering(result, { roots: [{ uri: pathToFileURL(box.home).href }] }) });
    await expect.poll(() => box.received("waits", "notifications/roots/list_changed")).toHaveLength(1);
    expect((await ask("tools/call", call)).result.resultType).toBe("complete");
  });

  test("has a large result passed on in its own bytes, unless it has a member that the guard must set", async () => {
    const content = `"content": [{"type":"text","text":"${"caf\\u00e9 ".repeat(1000)}"}]`;
    const step = (members) => ({ raw: `{"jsonrpc":"2.0","id":$ID,"result":{${members}}}` });
    const { client, ask } = guardOne({ tools: { plain: step(content), meta: step(`${content},"_meta":{"a":1}`) } });
    const plain = await ask("tools/call", { name: "m__plain" });
    expect(client.lines.at(-1)).toContain(content);
    expect(plain.result).toMatchObject({ resultType: "complete", _meta: { [`${META}serverInfo`]: {} } });
    const { result } = await ask("tools/call", { name: "m__meta" });
    expect(result).toEqual({ ...plain.result, _meta: { a: 1, ...plain.result._meta } });
    expect(client.lines.at(-1).match(/"_meta"/g)).toHaveLength(1);
  });

  test("is told of a cancellation, and its log messages go only to a request that named their level", async () => {
    const log = (level) => ({ method: "notifications/message", params: { level, data: level } });
    const tools = { t: { notify: [log("debug"), log("error")], progress: ["Half"] }, wait: { hang: true } };
    const { box, client, ask } = guardOne({ tools });
    await ask("tools/call", { name: "m__t" });
    await ask("tools/call", { name: "m__t", _meta: { progressToken: "p" } }, { logLevel: "info" });
    expect(client.heard("notifications/message")).toMatchObject([{ data: "error" }]);
    expect(client.heard("notifications/progress")).toMatchObject([{ progressToken: "p" }]);

    client.send({ id: "w", method: "tools/call", params: enveloped({ name: "m__wait" }) });
    await expect.poll(() => box.received("m", "tools/call")).toHaveLength(3);
    client.send({ method: "notifications/cancelled", params: { requestId: "w" } });
    await expect.poll(() => box.received("m", "notifications/cancelled")).toHaveLength(1);
  });
});

test("each listener hears what it named, under its own id, until the guard stops", async () => {
  const updated = (uri) => ({ method: "notifications/resources/updated", params: { uri } });
  const notify = [updated("note://a/1"), updated("note://ab"), { method: "notifications/tools/list_changed" }];
  const { box, client, ask } = guardOne({ resources: { "note://a": "", "note://ab": "" }, tools: { t: { notify } } });
  const heardBy = (id) =>
    client.messages
      .filter(({ params }) => params?._meta?.[`${META}subscriptionId`] === id)
      .map(({ method, params }) => params.notifications ?? params.uri ?? method);
  const filters = {
    one: { resourceSubscriptions: ["note://a", "note://none"] },
    two: { resourceSubscriptions: ["note://ab"], toolsListChanged: true },
  };
  client.send({ id: "one", method: "subscriptions/listen", params: enveloped({ notifications: filters.one }) });
  const ended = ask("subscriptions/listen", { notifications: filters.two }, {}, "two");
  await expect.poll(() => client.heard("notifications/subscriptions/acknowledged")).toHaveLength(2);

  await ask("tools/call", { name: "m__t" });
  await expect.poll(() => heardBy("two")).toEqual([filters.two, "note://ab", "notifications/tools/list_changed"]);
  expect(heardBy("one")).toEqual([{ resourceSubscriptions: ["note://a"] }, "note://a/1"]);

  client.send({ method: "notifications/cancelled", params: { requestId: "one" } });
  await expect.poll(() => box.received("m", "resources/unsubscribe")).toMatchObject([{ params: { uri: "note://a" } }]);
  client.child.stdin.end();
  expect((await ended).result).toMatchObject({ resultType: "complete", _meta: { [`${META}subscriptionId`]: "two" } });
});

test("a hook is answered, and a model's call to its tool is not", async () => {
  const { ask } = launchModern(new Sandbox(), { servers: [] }, { name: "claude-code" });
  const event = { hook_event_name: "PreToolUse", session_id: "s", tool_name: "Bash", tool_input: REMOVAL.arguments };
  const params = { name: "agent-guard.hook", arguments: { client: "claude-code", ...event } };
  expect(textOf((await ask("tools/call", params)).result)).toContain("dangerous_command");
  const fromModel = await ask("tools/call", { ...params, _meta: { "claudecode/toolUseId": "a" } });
  expect(fromModel.error.message).toContain("Unknown tool");
});
