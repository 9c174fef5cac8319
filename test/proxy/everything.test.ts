import { describe, expect, test } from "vitest";
import { referenceServer, Sandbox, textOf } from "../support/guard.js";

const HELLO = {
  capabilities: { sampling: {}, elicitation: { form: {}, url: {} }, roots: { listChanged: true } },
  handlers: {
    "sampling/createMessage": (params) => ({
      role: "assistant",
      model: "m",
      content: { type: "text", text: JSON.stringify(params) },
    }),
    "elicitation/create": () => ({ action: "accept", content: { name: "Ada", check: true } }),
    "roots/list": () => ({ roots: [{ uri: "file:///srv/app", name: "app" }] }),
  },
};

/** Each scenario gives what a client saw. `name` turns the server's own name for a tool or prompt into the client's. */
const SCENARIOS = {
  "lists prompts, resources and templates": async (client) =>
    Promise.all(["prompts/list", "resources/list", "resources/templates/list"].map((method) => client.request(method))),
  "returns text, images, links, annotations and structured content": async (client, name) => [
    await client.call(name("echo"), { message: "é日本🙂" }),
    await client.call(name("get-sum"), { a: 1.5, b: 2 }),
    await client.call(name("get-tiny-image")),
    await client.call(name("get-resource-links"), { count: 4 }),
    await client.call(name("get-annotated-message"), { messageType: "error", includeImage: true }),
    await client.call(name("get-structured-content"), { location: "Chicago" }),
    await client.call(name("get-resource-reference"), { resourceType: "Text", resourceId: 2 }),
  ],
  "reports bad arguments": (client, name) => client.call(name("get-sum"), { a: "x" }),
  "gets prompts, and their errors": async (client, name) => [
    await client.request("prompts/get", { name: name("simple-prompt") }),
    await client.request("prompts/get", { name: name("args-prompt"), arguments: { city: "Oslo" } }),
    await client.request("prompts/get", { name: name("args-prompt"), arguments: {} }),
  ],
  "reads listed and templated resources": async (client) => [
    await client.request("resources/read", { uri: "demo://resource/static/document/architecture.md" }),
    await client.request("resources/read", { uri: "demo://resource/dynamic/text/7" }),
    await client.request("resources/read", { uri: "demo://resource/dynamic/text/x" }),
  ],
  "reads a resource that a tool has made": async (client, name) => {
    const { content } = await client.call(name("gzip-file-as-resource"), {
      name: "a.gz",
      data: "data:text/plain;base64,aGVsbG8=",
      outputType: "resourceLink",
    });
    return [content, await client.request("resources/read", { uri: content[0].uri })];
  },
  completes: async (client, name) => [
    await client.request("completion/complete", {
      ref: { type: "ref/prompt", name: name("completable-prompt") },
      argument: { name: "department", value: "E" },
    }),
    await client.request("completion/complete", {
      ref: { type: "ref/resource", uri: "demo://resource/dynamic/text/{resourceId}" },
      argument: { name: "resourceId", value: "1" },
    }),
  ],
  "reports progress before the result": async (client, name) => {
    const params = {
      name: name("trigger-long-running-operation"),
      arguments: { duration: 0.3, steps: 3 },
      _meta: { progressToken: "mine" },
    };
    return [await client.request("tools/call", params), client.heard("notifications/progress")];
  },
  "sends updates to a subscriber": async (client, name) => {
    const subscribed = await client.request("resources/subscribe", { uri: "demo://resource/dynamic/text/1" });
    await client.call(name("toggle-subscriber-updates"));
    await expect.poll(() => client.heard("notifications/resources/updated")).not.toEqual([]);
    await client.call(name("toggle-subscriber-updates"));
    return [
      subscribed,
      client.heard("notifications/resources/updated")[0],
      await client.request("resources/unsubscribe", { uri: "demo://resource/dynamic/text/1" }),
    ];
  },
  "samples, elicits and lists roots": async (client, name) => [
    await client.call(name("trigger-sampling-request"), { prompt: "Say hello", maxTokens: 5 }),
    await client.call(name("trigger-elicitation-request")),
    client.heard("elicitation/create")[0].requestedSchema,
    await client.call(name("get-roots-list")),
  ],
  "answers ping, a log level and an unknown method": async (client) => [
    await client.request("ping"),
    await client.request("logging/setLevel", { level: "error" }),
    await client.request("nothing/here"),
  ],
};

async function bothWays() {
  const box = new Sandbox();
  const direct = box.launch(referenceServer("everything"));
  const [guarded] = await Promise.all([
    box.start({ servers: [{ name: "all", command: referenceServer("everything"), roots: true }] }, HELLO),
    direct.initialize(HELLO),
  ]);
  // The server adds tools once it knows the client, and announces them.
  for (const client of [direct, guarded]) {
    await expect.poll(async () => (await client.toolNames()).join()).toContain("get-roots-list");
  }
  return { box, direct, guarded };
}

const comparable = (seen) =>
  JSON.parse(
    JSON.stringify(seen, (key, value) => (key === "id" ? undefined : value))
      .replaceAll('"name":"all__', '"name":"')
      .replace(/\d+:\d\d:\d\d/g, "TIME"),
  );

test("server-everything behaves the same through the guard, and nothing is flagged", async () => {
  const { box, direct, guarded } = await bothWays();
  for (const [title, scenario] of Object.entries(SCENARIOS)) {
    const [expected, seen] = await Promise.all([
      scenario(direct, (name) => name),
      scenario(guarded, (name) => `all__${name}`),
    ]);
    expect.soft(comparable(seen), title).toEqual(comparable(expected));
  }
  expect(box.records().flatMap(({ detections }) => detections)).toEqual([]);
});

describe("the documented differences", () => {
  test("tools differ only in their names, in room for the note, and in leaving out those that need tasks", async () => {
    const { direct, guarded } = await bothWays();
    const expected = (await direct.tools()).filter(({ execution }) => execution?.taskSupport !== "required");
    const tools = comparable(await guarded.tools());
    for (const { outputSchema } of tools) delete outputSchema?.properties.agent_guard_note;
    expect(tools).toEqual(expected);
    expect(guarded.greeting.capabilities.tasks).toBeUndefined();
  });

  test("instructions, elicitations and log messages carry the server's name", async () => {
    const { box, direct, guarded } = await bothWays();
    await Promise.all([direct.call("trigger-elicitation-request"), guarded.call("all__trigger-elicitation-request")]);
    expect(guarded.heard("elicitation/create")[0].message).toBe(
      `Server "all" asks: ${direct.heard("elicitation/create")[0].message}`,
    );
    await expect.poll(() => guarded.heard("notifications/message")[0]?.logger).toBe("all/everything-server");
    const again = await box.start(undefined, HELLO);
    expect(again.greeting.instructions).toBe(
      `# Server all (its tools and prompts begin with all__)\n\n${direct.greeting.instructions}`,
    );
  });
});

test("200 parallel calls over three servers each reach their own caller", async () => {
  const box = new Sandbox();
  const names = ["a", "b", "c"];
  const client = await box.start({ servers: names.map((name) => ({ name, command: referenceServer("everything") })) });
  const results = await Promise.all(
    Array.from({ length: 200 }, (_, index) => client.call(`${names[index % 3]}__echo`, { message: `call ${index}` })),
  );
  expect(results.map(textOf)).toEqual(results.map((_, index) => `Echo: call ${index}`));
  expect(box.records("result")).toHaveLength(200);
  expect(box.cli(["verify"]).status).toBe(0);
});
