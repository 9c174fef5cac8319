import { expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { Sandbox, textOf } from "../support/guard.js";

const KEY = expand("ghp_{alnum:36}");

async function afterMaskedRead(laterConfig, hello?) {
  const box = new Sandbox();
  const servers = [box.mock("m", { tools: { read_file: { text: `token: ${KEY}` }, write_file: {}, query: {} } })];
  const client = await box.start({ servers }, hello);
  const [{ text: content }] = (await client.call("m__read_file", { path: "/srv/app/ci.yml" })).content;
  box.configure({ servers, ...laterConfig });
  const write = async (path, text = content) => textOf(await client.call("m__write_file", { path, content: text }));
  const written = () => box.received("m", "tools/call").flatMap(({ params }) => params.arguments.content ?? []);
  return { box, client, content, write, written };
}

test.each([
  { mode: "audit-only" },
  { actions: { secret_in_args: "allow" } },
  { actions: { secret_in_args: "redact" } },
])("under %j a placeholder is restored or blocked, and never passed as it is", async (config) => {
  const { box, write, written } = await afterMaskedRead(config);
  expect(await write("/srv/app/ci.yml")).toBe("ok");
  expect(await write("/srv/app/README.md")).toMatch(/^Blocked by Agent Guard: secret_in_args/);
  expect(await write("/srv/app/ci.yml", "token: [REDACTED:github_token:00000000]")).toMatch(
    /^Blocked by Agent Guard: stale_placeholder[\s\S]*Read it again/,
  );
  expect(written()).toEqual([`token: ${KEY}`]);
  expect(box.logText()).not.toContain(KEY);
});

test("the user's answer restores a placeholder elsewhere, but nothing splices one into a query", async () => {
  const hello = {
    capabilities: { elicitation: {} },
    handlers: { "elicitation/create": () => ({ action: "accept", content: { answer: "run" } }) },
  };
  const { client, content, write, written } = await afterMaskedRead({ actions: { secret_in_args: "ask" } }, hello);
  await write("/srv/app/ci.bak");
  expect(written()).toEqual([`token: ${KEY}`]);
  expect((await client.call("m__query", { sql: `SELECT '${content}'` })).isError).toBe(true);
  expect(client.heard("elicitation/create")).toHaveLength(1);
  expect(client.lines.join()).not.toContain(KEY);
});
