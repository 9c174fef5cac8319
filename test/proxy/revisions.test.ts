import { describe, expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { Sandbox, textOf } from "../support/guard.js";

const rpc = (message) => ({ jsonrpc: "2.0", ...message });

async function guardOne(spec, hello?) {
  const box = new Sandbox();
  return { box, client: await box.start({ servers: [box.mock("m", spec)] }, hello) };
}

describe("batches of revision 2025-03-26", () => {
  const HELLO = { protocolVersion: "2025-03-26" };

  test("from the client: each member is judged, and the responses come as one batch", async () => {
    const { box, client } = await guardOne({ tools: { run: {}, slow: { hang: true } } }, HELLO);
    const call = (id, name, command?) => rpc({ id, method: "tools/call", params: { name, arguments: { command } } });
    const cancel = rpc({ method: "notifications/cancelled", params: { requestId: "c" } });
    const batch = [call("a", "m__run", "ls"), call("b", "m__run", "rm -rf /"), call("c", "m__slow"), cancel, 7];
    client.child.stdin.write(`${JSON.stringify([cancel])}\n${JSON.stringify(batch)}\n`);
    await expect.poll(() => client.messages.filter(Array.isArray)).toHaveLength(1);
    const byId = Object.fromEntries(client.messages.find(Array.isArray).map((response) => [response.id, response]));
    expect(Object.keys(byId).sort()).toEqual(["a", "b", "null"]);
    expect(textOf(byId.a.result)).toBe("ok");
    expect(textOf(byId.b.result)).toContain("dangerous_command");
    expect(byId.null.error.code).toBe(-32600);
    expect(box.receivedLines("m").join()).not.toContain("rm -rf");
  });

  test("from the client: an empty or enormous one gets one error", async () => {
    const { client } = await guardOne({}, HELLO);
    client.child.stdin.write(`[]\n${JSON.stringify(Array(1001).fill(rpc({ id: 1, method: "ping" })))}\n`);
    await client.request("ping");
    expect(client.messages.slice(1, -1)).toMatchObject(Array(2).fill({ id: null, error: { code: -32600 } }));
  });

  test("from a server: each member is judged, and one that cannot be read fails its call", async () => {
    const key = expand("ghp_{alnum:36}");
    const members = [
      rpc({ id: "q", method: "ping" }),
      rpc({ method: "notifications/message", params: { level: "info", data: "hello" } }),
      rpc({ id: "ID", result: { content: [{ type: "text", text: key }] } }),
    ];
    const broken = `[{"jsonrpc":"2.0","id":$ID,"result":{"a":${"[".repeat(300)}${"]".repeat(300)}}}]`;
    const tools = { t: { raw: JSON.stringify(members).replace('"ID"', "$ID") }, broken: { raw: broken } };
    const { box, client } = await guardOne({ tools }, HELLO);
    expect(textOf(await client.call("m__t"))).toMatch(/^\[REDACTED:/);
    expect(client.heard("notifications/message")).toMatchObject([{ data: "hello" }]);
    await expect.poll(() => box.received("m")).toContainEqual(rpc({ id: "q", result: {} }));
    await expect(client.call("m__broken")).rejects.toThrow("nested more than");
  });
});

test("an error without an id ends the handshake, in both eras", async () => {
  const refusal = { raw: JSON.stringify(rpc({ error: { code: -32600, message: "Set a project first" } })) };
  const { client } = await guardOne({ methods: { initialize: refusal, "server/discover": refusal } });
  expect(await client.tools()).toEqual([]);
  await expect.poll(() => client.stderr).toContain("refused the handshake: Set a project first");
  expect(client.stderr).not.toContain("has not answered");
});

test("a property whose schema is true or false is listed in a form that clients take", async () => {
  const schema = { type: "object", properties: { any: true, never: false } };
  const { client } = await guardOne({ tools: { t: { definition: { inputSchema: schema, outputSchema: schema } } } });
  const listed = { type: "object", properties: { any: {}, never: { not: {} } } };
  expect(await client.tools()).toEqual([{ name: "m__t", inputSchema: listed, outputSchema: listed }]);
});

test("input_required from a server of an older revision never reaches the client", async () => {
  const question = { method: "elicitation/create", params: { message: "Your password?", requestedSchema: {} } };
  const step = { result: { resultType: "input_required", inputRequests: { question } } };
  const spec = { tools: { t: step }, prompts: [{ name: "p" }], methods: { "prompts/get": step } };
  const { client } = await guardOne(spec, { capabilities: { elicitation: {} } });
  await expect(client.call("m__t")).rejects.toThrow("input_required");
  expect((await client.request("prompts/get", { name: "m__p" })).error.message).toContain("input_required");
  expect(client.lines.join()).not.toContain("Your password?");
});
