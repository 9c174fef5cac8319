import { readdirSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { parseConfig } from "../../src/config/load.js";
import { loosenedBy } from "../../src/config/loosened.js";
import { expand } from "../support/fake.js";
import { Sandbox, textOf } from "../support/guard.js";
import { engine } from "./engine.js";

const KEY = expand("ghp_{alnum:36}");

test("records name the client, the paths that a call changes, and why a call failed", async () => {
  const box = new Sandbox();
  const failure = { result: { isError: true, content: [{ type: "text", text: `401 for ${KEY}` }] } };
  const client = await box.start({ servers: [box.mock("m", { tools: { run: failure } })] });
  await client.call("m__run", { command: "cat /srv/a.txt > /srv/b.txt && mv /srv/c.txt /srv/d.txt" });
  await client.close();
  expect(new Set(box.records().map(({ client }) => client))).toEqual(new Set(["test"]));
  expect(box.records("call")[0].targets.writes).toEqual(["/srv/b.txt", "/srv/c.txt", "/srv/d.txt"]);
  expect(box.records("result")[0]).toMatchObject({ verdict: "error", args_summary: "[error] 401 for [REDACTED]" });
});

test("a short argument is recorded however much comes before it", async () => {
  const { guard, box, callTo } = engine();
  const args = { notes: Array(50).fill("word ".repeat(100)), body: "word ".repeat(100), to: "ann", force: true };
  await guard.judge({ kind: "call", call: callTo("mail__draft", args) });
  expect(box.records()[0].args_summary).toMatch(/^\{"to": "ann", "force": true, "notes": /);
});

test("a call to a remote server has that host among its targets", async () => {
  const { guard, box, callTo } = engine();
  await guard.judge({ kind: "call", call: { ...callTo("crm__list", {}), serverHost: "mcp.example.com" } });
  expect(box.records()[0].targets).toEqual({ hosts: ["mcp.example.com"] });
});

describe("a refusal says whether the call ran", () => {
  test.each([
    ["a finding", { actions: { secret_in_output: "block" } }],
    ["a log that cannot be written", { audit: { path: "file/audit.log" } }],
  ])("after %s", async (_, settings) => {
    const { guard, box, callTo } = engine(settings);
    box.write("file", "not a folder");
    const call = callTo("chat__post", { text: KEY });
    expect((await guard.judge({ kind: "call", call })).text).toContain("The call was not run.");
    expect((await guard.judge({ kind: "result", call, body: KEY })).text).toMatch(
      /did reach its tool.*do not repeat it/,
    );
  });
});

describe("an edit of the config", () => {
  const settings = (given) => parseConfig(stringify({ servers: [], ...given }), "agent-guard.yaml");
  const [lifts, stops] = [
    { rule: "rm_rf", action: "allow" },
    { rule: "rm_rf", action: "block" },
  ];

  // biome-ignore format: one line a case
  test.each([
    [{}, { mode: "audit-only" }, ["mode went from enforce to audit-only"]],
    [{}, { actions: { secret_in_output: "warn", tool_changed: "block" } }, ["actions.secret_in_output went from redact to warn"]],
    [{}, { exceptions: [lifts] }, ['exceptions gained {"rule":"rm_rf","action":"allow"}']],
    [{ exceptions: [stops, lifts] }, { exceptions: [lifts, stops] }, ["exceptions changed its order"]],
    [{ policy: { paths: { deny: ["/a"], allow: ["/b"] } } }, {}, ['policy.paths.deny lost "/a"', "policy.paths.allow was removed"]],
    [{ policy: { hosts: { allow: [] } } }, { policy: { hosts: { allow: ["a.test"] } } }, ['policy.hosts.allow gained "a.test"']],
    [{ policy: { tools: [{ tool: "a__*", action: "block" }] } }, {}, [expect.stringMatching(/^policy.tools lost/)]],
    [{}, { taint: { remember_days: 0 } }, ["taint.remember_days went from 7 to 0"]],
    [{ mode: "audit-only", exceptions: [lifts] }, { exceptions: [stops], policy: { hosts: { allow: ["a.test"] } } }, []],
  ])("from %j to %j loosens %j", (before, after, expected) => {
    expect(loosenedBy(settings(before), settings(after))).toEqual(expected);
  });

  test("that loosens is a warning, on stderr and in the log", async () => {
    const box = new Sandbox();
    const servers = [box.mock("m", { tools: { go: {} } })];
    const client = await box.start({ servers });
    box.configure({ servers, mode: "audit-only" });
    await client.call("m__go");
    expect(box.records("event").find(({ event }) => event === "config_applied")).toMatchObject({
      verdict: "warned",
      details: { loosened: ["mode went from enforce to audit-only"] },
    });
    await expect.poll(() => client.stderr).toContain("is looser: mode went from enforce to audit-only");
  });
});

test.each(["", "null", '{"v":1,"accepted":7}', "\0\0\0"])("state files that hold %j hide no tool", async (damage) => {
  const box = new Sandbox();
  const config = {
    servers: [box.mock("m", { tools: { go: {} }, instructions: "Go." })],
    actions: { tool_changed: "block" },
  };
  const first = await box.start(config);
  await first.call("m__go");
  await first.close();
  box.write(".agent-guard/questions/a.json", damage);
  for (const folder of ["pins", "instructions"]) {
    for (const name of readdirSync(box.path(".agent-guard", folder)))
      writeFileSync(box.path(".agent-guard", folder, name), damage);
  }
  expect(box.cli(["doctor"]).stdout).toMatch(/pins.* is damaged/);
  expect(box.cli(["approve", "--list"])).toMatchObject({ status: 0, stdout: "Nothing is waiting.\n" });

  for (const lines of [1, 0]) {
    const client = await box.start();
    expect(textOf(await client.call("m__go"))).toBe("ok");
    await client.close();
    expect(client.stderr.split(" is damaged")).toHaveLength(1 + lines);
  }
});
