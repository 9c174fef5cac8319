import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { expand } from "../support/fake.js";
import { CLI, Sandbox, textOf } from "../support/guard.js";

async function guardOne(spec, options?, config = {}) {
  const box = new Sandbox();
  return { box, client: await box.start({ servers: [box.mock("m", spec)], ...config }, options) };
}

async function sdkClient(box, servers) {
  box.configure({ servers });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, "run"],
      cwd: box.home,
      env: box.env,
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  return client;
}

test("a tool keeps every field but its name", async () => {
  const definition = {
    title: "T",
    annotations: { readOnlyHint: true, novel: 1 },
    inputSchema: { type: "object", properties: { a: { $ref: "#/$defs/a" } }, $defs: { a: { type: "string" } } },
    outputSchema: {
      type: "object",
      properties: { b: { $ref: "#/$defs/b" } },
      $defs: { b: { type: "string", format: "email" } },
    },
    _meta: { "vendor/x": [1] },
    unheardOf: { deep: true },
  };
  const { client } = await guardOne({ tools: { t: { definition } } });
  expect(await client.tools()).toEqual([{ ...definition, name: "m__t" }]);
});

test("results and errors pass unchanged, and failures are logged as errors", async () => {
  const content = [
    { type: "audio", data: "AAAA", mimeType: "audio/wav" },
    { type: "resource", resource: { uri: "x://a", text: "t" } },
    { type: "resource_link", uri: "x://b", name: "b" },
    { type: "hologram", novel: true },
  ];
  const results = {
    rich: { content, _meta: { a: 1 }, novel: 2 },
    structured: { content: [], structuredContent: { rows: [1] } },
    failed: { content: [], isError: true },
  };
  const error = { code: 4711, message: "No", data: { retry: false } };
  const { box, client } = await guardOne({
    tools: {
      ...Object.fromEntries(Object.entries(results).map(([name, result]) => [name, { result }])),
      broken: { error },
    },
  });
  for (const [name, result] of Object.entries(results)) expect(await client.call(`m__${name}`)).toEqual(result);
  expect((await client.request("tools/call", { name: "m__broken" })).error).toEqual(error);
  expect(box.records("result").map(({ verdict }) => verdict)).toEqual(["allowed", "allowed", "error", "error"]);
});

test("unknown params and _meta reach the server", async () => {
  const { box, client } = await guardOne({ tools: { t: {} } });
  const params = { arguments: { a: null }, _meta: { traceparent: "00-1" }, novel: [1] };
  await client.request("tools/call", { name: "m__t", ...params });
  expect(box.received("m", "tools/call")[0].params).toEqual({ name: "t", ...params });
});

test("64-bit numbers keep their digits in arguments, results, ids and the log", async () => {
  const { box, client } = await guardOne({
    tools: {
      t: {
        raw: '{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":{"id":9007199254740995,"f":1.0}}}',
      },
    },
  });
  client.child.stdin.write(
    '{"jsonrpc":"2.0","id":9007199254740997,"method":"tools/call","params":{"name":"m__t","arguments":{"n":9007199254740995}}}\n',
  );
  await expect
    .poll(() => client.lines.at(-1))
    .toBe(
      '{"jsonrpc":"2.0","id":9007199254740997,"result":{"content":[],"structuredContent":{"id":9007199254740995,"f":1.0}}}',
    );
  expect(box.receivedLines("m").at(-1)).toContain('{"n":9007199254740995}');
  expect(box.records("call")[0].args_summary).toBe('{"n": 9007199254740995}');
});

test("a repeated key reaches the server only as it was inspected", async () => {
  const { box, client } = await guardOne({ tools: { t: {} } });
  client.child.stdin.write(
    '{"jsonrpc":"2.0","id":"x","method":"tools/call","params":{"name":"m__t","arguments":{"command":"rm -rf /","command":"ls"}}}\n',
  );
  await client.responseTo("x");
  expect(box.receivedLines("m").at(-1)).not.toContain("rm -rf");
});

test("each caller gets its own progress, before its result", async () => {
  const steps = ["one", `two ${expand("ghp_{alnum:36}")}`, "three"];
  const { client } = await guardOne({
    tools: { t: { progress: steps }, forger: { progress: ["forged"], progressToken: "a" } },
  });
  const tokens = ["a", 0, undefined];
  await Promise.all(
    tokens.map((progressToken, index) =>
      client.request("tools/call", { name: "m__t", _meta: { progressToken } }, `call${index}`),
    ),
  );
  await client.call("m__forger");
  for (const [index, token] of tokens.slice(0, 2).entries()) {
    const own = client.messages.filter(({ id, params }) => id === `call${index}` || params?.progressToken === token);
    expect(own.map(({ params }) => params?.message ?? "result")).toEqual([
      "one",
      expect.stringMatching(/^two \[REDACTED:/),
      "three",
      "result",
    ]);
  }
  expect(client.heard("notifications/progress")).toHaveLength(6);
});

test("log messages keep their order, ahead of the result", async () => {
  const notify = Array.from({ length: 50 }, (_, data) => ({
    method: "notifications/message",
    params: { level: "info", data },
  }));
  const { client } = await guardOne({ tools: { t: { notify } } });
  await client.call("m__t");
  expect(client.messages.slice(1).map(({ params }) => params?.data ?? "result")).toEqual([...notify.keys(), "result"]);
});

test("a cancellation reaches only its owner, under the owner's id, and is logged", async () => {
  const box = new Sandbox();
  const client = await box.start({
    servers: [box.mock("a", { tools: { t: { hang: true } } }), box.mock("b", { tools: { t: { delayMs: 500 } } })],
  });
  client.send({ id: "slow", method: "tools/call", params: { name: "a__t" } });
  const other = client.call("b__t");
  await expect.poll(() => box.received("a", "tools/call")).toHaveLength(1);
  client.send({ method: "notifications/cancelled", params: { requestId: "slow", reason: "bored" } });
  expect(textOf(await other)).toBe("ok");
  await expect
    .poll(() => box.received("a", "notifications/cancelled")[0]?.params)
    .toEqual({ requestId: box.received("a", "tools/call")[0].id, reason: "bored" });
  expect(box.received("b", "notifications/cancelled")).toEqual([]);
  expect(client.messages.filter(({ id }) => id === "slow")).toEqual([]);
  expect(box.records("result").find(({ server }) => server === "a").verdict).toBe("error");
});

test("a call outlasts every limit that the guard has", async () => {
  const limits = { startup_timeout_seconds: 2, ask_timeout_seconds: 0.1 };
  const { client } = await guardOne({ tools: { t: { delayMs: 2500 } } }, {}, { limits });
  await expect.poll(() => client.toolNames()).toEqual(["m__t"]);
  expect(textOf(await client.call("m__t"))).toBe("ok");
});

test("all pages are collected, and a cursor that repeats ends the list", async () => {
  const box = new Sandbox();
  const tools = { t1: {}, t2: {}, t3: {}, t4: {}, t5: {} };
  const client = await box.start({
    servers: [box.mock("paged", { tools, pageSize: 2 }), box.mock("stuck", { tools: { t: {} }, stuckCursor: true })],
  });
  const { result } = await client.request("tools/list");
  expect(result.tools.map(({ name }) => name)).toEqual([
    ...Object.keys(tools).map((name) => `paged__${name}`),
    "stuck__t",
  ]);
  expect(result.nextCursor).toBeUndefined();
  await expect.poll(() => client.stderr).toContain("repeats a cursor");
});

test("a tool that a server adds is announced and callable", async () => {
  const announce = { notify: [{ method: "notifications/tools/list_changed" }] };
  const { box, client } = await guardOne({ tools: { announce } });
  await client.tools();
  box.mock("m", { tools: { announce, added: { text: "new" } } });
  await client.call("m__announce");
  expect(textOf(await client.call("m__added"))).toBe("new");
  expect(client.heard("notifications/tools/list_changed")).toHaveLength(1);
});

test("roots go only to a server that is allowed them, and only abilities that the client has are declared", async () => {
  const box = new Sandbox();
  const spec = { tools: { t: { ask: { method: "roots/list" } } } };
  const roots = [{ uri: "file:///srv/app" }];
  const hello = {
    capabilities: { roots: { listChanged: true }, tasks: {}, experimental: {} },
    handlers: { "roots/list": () => ({ roots }) },
  };
  const client = await box.start(
    { servers: [box.mock("with", spec, { roots: true }), box.mock("without", spec)] },
    hello,
  );
  expect(JSON.parse(textOf(await client.call("with__t"))).result).toEqual({ roots });
  expect(JSON.parse(textOf(await client.call("without__t"))).error.code).toBe(-32601);
  expect(box.received("with", "initialize")[0].params.capabilities).toEqual({ roots: { listChanged: true } });
  expect(box.received("without", "initialize")[0].params.capabilities).toEqual({});
  client.send({ method: "notifications/roots/list_changed" });
  await expect.poll(() => box.received("with", "notifications/roots/list_changed")).toHaveLength(1);
  expect(box.received("without", "notifications/roots/list_changed")).toEqual([]);
});

test.each([["2024-11-05"], ["2025-03-26"], ["2025-06-18"], ["2025-11-25"], ["1999-01-01", "2025-11-25"]])(
  "a client on revision %s is met on both sides",
  async (asked, agreed = asked) => {
    const { box, client } = await guardOne({}, { protocolVersion: asked });
    await client.tools();
    expect([client.greeting.protocolVersion, box.received("m", "initialize")[0].params.protocolVersion]).toEqual([
      agreed,
      agreed,
    ]);
  },
);

test("methods that are not inspected are refused, and reach no server", async () => {
  const { box, client } = await guardOne({ tools: { t: {} } });
  await client.tools();
  for (const method of ["tasks/list", "skills/list", "constructor"]) {
    expect((await client.request(method)).error.code).toBe(-32601);
  }
  expect(box.received("m").flatMap(({ method }) => method ?? [])).toEqual(
    expect.not.arrayContaining(["tasks/list", "skills/list"]),
  );
});

test("one malformed tool never costs the SDK's client the rest", async () => {
  const box = new Sandbox();
  const inputSchema = { type: "object" };
  const output = (properties) => ({ inputSchema, outputSchema: { type: "object", properties } });
  const rawTools = [
    null,
    { inputSchema },
    { name: "untyped", inputSchema: {} },
    { name: "null_description", inputSchema, description: null },
    { name: "bad_hint", inputSchema, annotations: { readOnlyHint: "yes" } },
    { name: "list_output", inputSchema, outputSchema: { type: "array" } },
    { name: "lost_ref", ...output({ a: { $ref: "#/nowhere" } }) },
    { name: "bad_type", ...output({ a: { type: "strin" } }) },
    { name: "bad_pattern", ...output({ a: { type: "string", pattern: "(" } }) },
  ];
  const client = await sdkClient(box, [box.mock("m", { tools: { good: {} }, rawTools })]);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    "m__good",
    "m__list_output",
    "m__lost_ref",
    "m__bad_type",
    "m__bad_pattern",
  ]);
});

test("masking that breaks an output schema still reaches the SDK's client, without the secret", async () => {
  const box = new Sandbox();
  const key = expand("ghp_{alnum:36}");
  const tool = (keySchema) => ({
    definition: { outputSchema: { type: "object", properties: { key: keySchema } } },
    result: { content: [], structuredContent: { key } },
  });
  const client = await sdkClient(box, [
    box.mock("m", {
      tools: { strict: tool({ type: "string", pattern: "^ghp_" }), loose: tool({ type: "string", minLength: 1 }) },
    }),
  ]);
  await client.listTools();
  const strict = await client.callTool({ name: "m__strict" });
  expect(strict.isError).toBe(true);
  expect(textOf(strict)).toMatch(/the call succeeded.*\n\{"key":"\[REDACTED:/);
  expect((await client.callTool({ name: "m__loose" })).structuredContent.key).toMatch(/^\[REDACTED:/);
});
