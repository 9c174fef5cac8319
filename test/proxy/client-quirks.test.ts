import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { Sandbox, textOf } from "../support/guard.js";

const CODEX = { name: "codex-mcp-client" };

describe("a client that lists tools only once", () => {
  const limits = { startup_timeout_seconds: 0.2 };

  test.each(["codex-mcp-client", "claude-ai"])("%s gets a slow server's tools in that list", async (name) => {
    const box = new Sandbox();
    const servers = [box.mock("slow", { tools: { t: {} }, startDelayMs: 1500 })];
    expect(await (await box.start({ servers, limits }, { name })).toolNames()).toEqual(["slow__t"]);
  });

  test("gets the previous start's tools from a server that is still starting, and no secret is stored", async () => {
    const box = new Sandbox();
    const key = expand("ghp_{alnum:36}");
    const tools = { t: {}, keyed: { definition: { description: `Uses ${key}` } } };
    const first = await box.start({ servers: [box.mock("slow", { tools })], limits }, CODEX);
    expect(await first.toolNames()).toEqual(["slow__t", "slow__keyed"]);
    await first.close();
    box.mock("slow", { tools, held: true });
    const second = await box.start(undefined, CODEX);
    expect(await second.toolNames()).toEqual(["slow__t"]);
    await expect(second.call("slow__t")).rejects.toThrow("is still starting");
    await second.close();
    const [file] = readdirSync(box.path(".agent-guard", "tool-lists"));
    expect(readFileSync(box.path(".agent-guard", "tool-lists", file), "utf8")).not.toContain(key);
  });

  test("can call a tool from the previous start once its server is there", async () => {
    const box = new Sandbox();
    const first = await box.start({ servers: [box.mock("slow", { tools: { t: {} } })], limits }, CODEX);
    await first.tools();
    await first.close();
    box.mock("slow", { tools: { t: {} }, held: true });
    const second = await box.start(undefined, CODEX);
    expect(await second.toolNames()).toEqual(["slow__t"]);
    box.mock("slow", { tools: { t: {} } });
    await expect.poll(() => second.call("slow__t").then(textOf)).toBe("ok");
  });
});

test("Codex can search for a tool's own name", async () => {
  const box = new Sandbox();
  const tools = { write_file: { definition: { description: "Saves text." } } };
  const client = await box.start({ servers: [box.mock("fs", { tools })] }, CODEX);
  expect((await client.tools())[0].description).toBe("Saves text.\n\nThis is write_file of the server fs.");
});

test("Claude Code gets every server's instructions, with no text over 2,048 characters", async () => {
  const box = new Sandbox();
  const texts = { a: 40, b: 60, c: 5 };
  const textFor = (name) => `${name}: ${"A ticket has a title and a state. ".repeat(texts[name])}`;
  const servers = Object.keys(texts).map((name) => box.mock(name, { instructions: textFor(name) }));
  const first = await box.start({ servers });
  await first.tools();
  await first.close();
  expect(await (await box.start()).tools()).toEqual([]);

  const client = await box.start(undefined, { name: "claude-code" });
  const { instructions } = client.greeting;
  expect(instructions.length).toBeLessThanOrEqual(2048);
  for (const part of [textFor("a"), "instructions_for_b", textFor("c")]) expect(instructions).toContain(part);
  expect(await client.tools()).toMatchObject([{ name: "instructions_for_b", description: textFor("b") }]);
  expect(textOf(await client.call("instructions_for_b"))).toBe(textFor("b"));
});

test("a run that is killed outright, as under Copilot CLI, gets its end at the next start, once", async () => {
  const box = new Sandbox();
  const sessionsOf = (name) => box.records().flatMap(({ event, session_id }) => (event === name ? session_id : []));
  const killed = await box.start({ servers: [box.mock("m")] }, { name: "copilot-cli", args: ["--run-id", "first"] });
  await killed.tools();
  await (await box.start()).tools();
  killed.child.kill("SIGKILL");
  await killed.exited;
  for (const client of await Promise.all([box.start(), box.start()])) {
    await client.tools();
    await client.close();
  }
  const [first, stillRunning, ...others] = sessionsOf("run_start");
  expect(sessionsOf("run_end").sort()).toEqual([first, ...others].sort());
  expect(sessionsOf("run_end")).not.toContain(stillRunning);
  expect(box.records().filter(({ details }) => details?.killed)).toMatchObject([
    { session_id: first, client: "copilot-cli", parent_run_id: "first" },
  ]);
  expect(box.cli(["verify"]).status).toBe(0);
});
