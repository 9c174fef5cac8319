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
    box.mock("slow", { tools, startDelayMs: 600_000 });
    const second = await box.start(undefined, CODEX);
    expect(await second.toolNames()).toEqual(["slow__t"]);
    await expect(second.call("slow__t")).rejects.toThrow("is still starting");
    const [file] = readdirSync(box.path(".agent-guard", "tool-lists"));
    expect(readFileSync(box.path(".agent-guard", "tool-lists", file), "utf8")).not.toContain(key);
  });

  test("can call a tool from the previous start once its server is there", async () => {
    const box = new Sandbox();
    const first = await box.start({ servers: [box.mock("slow", { tools: { t: {} } })], limits }, CODEX);
    await first.tools();
    await first.close();
    box.mock("slow", { tools: { t: {} }, startDelayMs: 1500 });
    const second = await box.start(undefined, CODEX);
    expect(await second.toolNames()).toEqual(["slow__t"]);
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

test.skipIf(process.platform === "win32")(
  "Copilot CLI's run is logged as ended before servers are stopped",
  async () => {
    const box = new Sandbox();
    const servers = [box.mock("m", { tools: { t: { hang: true } } })];
    const client = await box.start({ servers }, { name: "copilot-cli" });
    client.send({ id: "open", method: "tools/call", params: { name: "m__t" } });
    await expect.poll(() => box.received("m", "tools/call")).toHaveLength(1);
    client.child.kill("SIGTERM");
    await client.exited;
    expect(box.records().map(({ event, phase }) => event ?? phase)).toEqual(["run_start", "call", "run_end", "result"]);
  },
);
