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

test("a URI that several servers list is listed and read once for each", async () => {
  const box = new Sandbox();
  const servers = ["a", "b", "c"].map((name) => box.mock(name, { resources: { "x://1": name } }));
  const client = await box.start({ servers });
  const { resources } = (await client.request("resources/list")).result;
  expect(resources).toHaveLength(3);
  for (const [index, { uri }] of resources.entries()) {
    expect((await client.request("resources/read", { uri })).result.contents).toEqual([{ uri, text: "abc"[index] }]);
  }
  expect(box.received("b", "resources/read").map(({ params }) => params)).toEqual([{ uri: "x://1" }]);
});

test("a shared URI that names no server goes to the one that linked it, and else says how to choose", async () => {
  const resources = { "x://1": "" };
  const { client, read, offered } = await twoServers({ resources }, { resources, tools: { t: link("x://1") } });
  expect((await read("x://1")).error.message).toContain("#agent-guard-server=a or #agent-guard-server=b");
  expect((await read("x://2#agent-guard-server=a")).error.code).toBe(-32002);
  await client.call("b__t");
  await read("x://1");
  expect([offered("a"), offered("b")]).toEqual([[], ["x://1"]]);
});

test("a shared template can be read, completed and subscribed to at each server", async () => {
  const notify = [{ method: "notifications/resources/updated", params: { uri: "x://7" } }];
  const spec = { templates: ["x://{id}"], tools: { t: { notify } } };
  const { box, client, read, offered } = await twoServers(spec, spec);
  const { uriTemplate } = (await client.request("resources/templates/list")).result.resourceTemplates[1];
  const uri = uriTemplate.replace("{id}", "7");
  await read(uri);
  expect([offered("a"), offered("b")]).toEqual([[], ["x://7"]]);
  await client.request("completion/complete", { ref: { type: "ref/resource", uri: uriTemplate }, argument: {} });
  expect(box.received("b", "completion/complete")[0].params.ref.uri).toBe("x://{id}");
  await client.request("resources/subscribe", { uri });
  await client.call("b__t");
  expect(client.heard("notifications/resources/updated")).toEqual([{ uri }]);
});

test("every kind of expression in a template finds its server", async () => {
  const uris = {
    "repo://{owner}/contents{/path*}": ["repo://me/contents/src/lib/a.ts", "repo://me/contents"],
    "file:///{path*}": ["file:///a/b.txt"],
    "doc://{+path}{#part}": ["doc://a/b#c"],
    "img://{name}{.ext}{;size}": ["img://a.png;size=2"],
    "db://rows{/table,id}{?a,b}{&c}": ["db://rows/t/1?b=2&c=3", "db://rows/t"],
    "tag://{names}": ["tag://a,b"],
  };
  const { read, offered } = await twoServers({}, { templates: Object.keys(uris) });
  for (const uri of [...Object.values(uris).flat(), "repo://me/issues/1", "tag://a/b"]) await read(uri);
  expect([offered("a"), offered("b")]).toEqual([[], Object.values(uris).flat()]);
});

test("a view that only a tool names is read from that tool's server", async () => {
  const tool = (_meta) => ({ definition: { _meta } });
  const shared = tool({ ui: { resourceUri: "ui://both" } });
  const { client, read, offered } = await twoServers(
    { tools: { shared, own: tool({ ui: { resourceUri: "ui://a" } }) } },
    { tools: { shared, own: tool({ "ui/resourceUri": "ui://b" }) } },
  );
  await read("ui://a");
  await read("ui://b");
  await read((await client.tools()).find(({ name }) => name === "b__shared")._meta.ui.resourceUri);
  expect([offered("a"), offered("b")]).toEqual([["ui://a"], ["ui://b", "ui://both"]]);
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
