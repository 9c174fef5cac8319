import { expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { Sandbox } from "../support/guard.js";

const link = (uri) => ({ result: { content: [{ type: "resource_link", uri, name: "link" }] } });

async function twoServers(a, b) {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("a", a), box.mock("b", b)] });
  const read = (uri) => client.request("resources/read", { uri });
  const offered = (name) => box.received(name, "resources/read").map(({ params }) => params.uri);
  return { box, client, read, offered };
}

test("a URI goes to its owner alone: by list, template or link", async () => {
  const { client, read, offered } = await twoServers(
    { resources: { "a://1": "one" }, tools: { t: link("linked://1") } },
    { templates: ["b://{id}{?page}"] },
  );
  expect((await read("a://1")).result.contents).toEqual([{ uri: "a://1", text: "one" }]);
  await Promise.all([read("b://2"), read("b://2?page=3")]);
  expect((await read("linked://1")).error.code).toBe(-32002);
  await client.call("a__t");
  await read("linked://1");
  expect([offered("a"), offered("b").sort()]).toEqual([
    ["a://1", "linked://1"],
    ["b://2", "b://2?page=3"],
  ]);
});

test("a server cannot take another's URI by mentioning it", async () => {
  const { client, read, offered } = await twoServers(
    { tools: { listed: link("b://1"), templated: link("b://t/2") } },
    { resources: { "b://1": "" }, templates: ["b://t/{id}"] },
  );
  await Promise.all([client.call("a__listed"), client.call("a__templated")]);
  await read("b://1");
  await read("b://t/2");
  expect([offered("a"), offered("b")]).toEqual([[], ["b://1", "b://t/2"]]);
});

test("a URI that two servers list is reported, and read from neither", async () => {
  const { client, read, offered } = await twoServers({ resources: { "x://1": "a" } }, { resources: { "x://1": "b" } });
  expect((await read("x://1")).error.message).toContain("several servers (a, b)");
  expect([...offered("a"), ...offered("b")]).toEqual([]);
  expect(client.stderr).toContain("read from neither");
});

test("a template that never finishes matching costs only itself", async () => {
  const { read } = await twoServers({ templates: [`x://${"{+a}".repeat(20)}!`] }, { templates: ["x://{id}"] });
  expect((await read(`x://${"a".repeat(200)}`)).result.contents[0].text).toBe("generated");
});

test("updates come only from the owner and for a subscription, which outlives a restart with the log level", async () => {
  const updated = (...uris) => ({
    notify: uris.map((uri) => ({ method: "notifications/resources/updated", params: { uri } })),
  });
  const { box, client } = await twoServers(
    { resources: { "a://1": "", "a://2": "" }, tools: { t: updated("a://2", "a://1"), crash: { exit: 1 } } },
    { tools: { t: updated("a://1") } },
  );
  await client.request("logging/setLevel", { level: "error" });
  await client.request("resources/subscribe", { uri: "a://1" });
  await client.call("b__t");
  await client.call("a__t");
  expect(client.heard("notifications/resources/updated")).toEqual([{ uri: "a://1" }]);
  await expect(client.call("a__crash")).rejects.toThrow();
  await expect.poll(() => box.received("a", "resources/subscribe")).toHaveLength(2);
  expect(box.received("a", "logging/setLevel").map(({ params }) => params.level)).toEqual(["error", "error"]);
});

test("an update that comes before the subscription is confirmed is not lost", async () => {
  const subscribe = { notify: [{ method: "notifications/resources/updated", params: { uri: "a://1" } }], result: {} };
  const { client } = await twoServers(
    { resources: { "a://1": "" }, methods: { "resources/subscribe": subscribe } },
    {},
  );
  await client.request("resources/subscribe", { uri: "a://1" });
  expect(client.heard("notifications/resources/updated")).toEqual([{ uri: "a://1" }]);
});

test("a URL elicitation names its server, in an error too, and only that server can complete it", async () => {
  const elicitation = { mode: "url", message: "Sign in", url: "https://example.com/login", elicitationId: "1" };
  const error = { code: -32042, message: "Sign in first", data: { elicitations: [elicitation] } };
  const notify = [{ method: "notifications/elicitation/complete", params: { elicitationId: "a:1" } }];
  const { client } = await twoServers({ tools: { t: { error } } }, { tools: { t: { notify } } });
  const { data } = (await client.request("tools/call", { name: "a__t" })).error;
  expect(data.elicitations).toEqual([{ ...elicitation, message: 'Server "a" asks: Sign in', elicitationId: "a:1" }]);
  await client.call("b__t");
  expect(client.heard("notifications/elicitation/complete")).toEqual([{ elicitationId: "b:a:1" }]);
});

test("a server without completion suggests nothing", async () => {
  const { client } = await twoServers({ prompts: [{ name: "p" }] }, {});
  const { result } = await client.request("completion/complete", {
    ref: { type: "ref/prompt", name: "a__p" },
    argument: { name: "x", value: "" },
  });
  expect(result).toEqual({ completion: { values: [] } });
});

test("a URI with a secret in it is shown masked, and can still be read from the server that gave it", async () => {
  const key = expand("ghp_{alnum:36}");
  const [listed, linked] = [`db://app:${key}@host/users`, `https://files.example.com/a?token=${key}`];
  const { box, client, read, offered } = await twoServers(
    { resources: { [listed]: "rows" }, tools: { t: link(linked) } },
    {},
  );
  const seen = [
    (await client.request("resources/list")).result.resources[0].uri,
    (await client.call("a__t")).content[0].uri,
  ];
  for (const uri of seen) expect((await read(uri)).result.contents[0].uri).toBe(uri);
  expect(offered("a")).toEqual([listed, linked]);
  expect(client.lines.join() + box.logText()).not.toContain(key);
});
