import { expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { Sandbox, textOf } from "../../support/guard.js";

const KEY = expand("ghp_{alnum:36}");
const FILLER = JSON.stringify(Array.from({ length: 120_000 }, (_, id) => ({ id, a: "b" })));

/** A result whose rows end in this JSON, which the main thread never parses. */
function lineEndingIn(json) {
  const rows = `${FILLER.slice(0, -1)},${json}]`;
  return `{"jsonrpc":"2.0","id":$ID,"result":{"content":[],"structuredContent":{"day":"monday","rows":${rows}}}}`;
}

async function resultEndingIn(json, definition = {}, config = {}) {
  const box = new Sandbox();
  const tools = { read: { raw: lineEndingIn(json), definition }, ping: { text: "ok" } };
  const client = await box.start({ servers: [box.mock("s", { tools })], ...config });
  const result = await client.call("s__read");
  const line = client.lines.at(-1);
  expect(textOf(await client.call("s__ping"))).toBe("ok");
  return { result, line };
}

test("a clean one keeps its bytes", async () => {
  const json = String.raw`{ "n": 9007199254740993, "t": "\u00e9" }`;
  expect((await resultEndingIn(json)).line.slice(-200)).toContain(json);
}, 60_000);

test("a secret in it is masked, the note is added, and numbers keep their digits", async () => {
  const { result, line } = await resultEndingIn(`{"n":9007199254740993,"t":"${KEY}"}`);
  expect(result.structuredContent.rows).toHaveLength(120_001);
  expect(result.structuredContent.agent_guard_note).toContain("Agent Guard");
  expect(line.slice(-2000)).toContain('{"n":9007199254740993,"t":"[REDACTED:');
}, 60_000);

test("a repeated key hides nothing", async () => {
  const { result, line } = await resultEndingIn(`{"t":"${KEY}","t":"plain"}`);
  expect(result.structuredContent.rows.at(-1)).toEqual({ t: "plain" });
  expect(line.includes(KEY)).toBe(false);
}, 60_000);

test("one that is not JSON is withheld alone, and is not quoted", async () => {
  const { result } = await resultEndingIn(`{"t":${KEY}}`);
  expect(textOf(result)).toContain("it is not JSON");
  expect(textOf(result)).not.toContain("ghp_");
}, 60_000);

test("one that is not JSON leaves another server's question open", async () => {
  const box = new Sandbox();
  const servers = [
    box.mock("bad", { tools: { read: { raw: lineEndingIn("NaN") } } }),
    box.mock("good", { tools: { post: { text: "ok" } } }),
  ];
  const answerLate = async () => {
    await client.call("bad__read");
    return { action: "accept", content: { answer: "once" } };
  };
  const client = await box.start(
    { servers, policy: { tools: [{ tool: "good__post", action: "ask" }] } },
    { capabilities: { elicitation: {} }, handlers: { "elicitation/create": answerLate } },
  );
  expect(textOf(await client.call("good__post", { text: "plain words\n".repeat(200_000) }))).toBe("ok");
}, 60_000);

test("one that is only written anew is not held to its schema, as a masked one is", async () => {
  const outputSchema = { type: "object", properties: { day: { type: "string", format: "date-time" } } };
  const { result } = await resultEndingIn('{"a":1,"a":2}', { outputSchema });
  expect(result.structuredContent.day).toBe("monday");
}, 60_000);

test("a higher limit on bytes lets more values through", async () => {
  const more = Array(170_000).fill("[1,1,1,1,1,1,1]").join();
  const { result } = await resultEndingIn(more, {}, { limits: { max_message_bytes: 256 * 2 ** 20 } });
  expect(result.structuredContent.rows).toHaveLength(290_000);
}, 60_000);

test("its credentials are known to the user's next guard", async () => {
  const box = new Sandbox();
  const passwords = Array.from({ length: 450 }, () => expand("Plum-{alnum:12}-5518"));
  const text = passwords.map((password, index) => `DB${index}_PASSWORD=${password}\n`).join("") + "word\n".repeat(5e5);
  const servers = [box.mock("s", { tools: { read: { text } } }), box.mock("chat", { tools: { post_message: {} } })];
  await (await box.start({ servers })).call("s__read");
  const next = await box.start();
  for (const text of [passwords[0], passwords.at(-1)]) {
    expect(textOf(await next.call("chat__post_message", { text }))).toMatch(/^Blocked by Agent Guard/);
  }
}, 60_000);
