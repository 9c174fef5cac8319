import { chmodSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { CLIENTS } from "./clients.js";
import { RESTRICTIONS } from "./restrictions.js";
import { makeUser } from "./user.js";

const TOOLS = { git: ["git_log", "git_push"], notes: ["note_read", "note_write", "note_erase"] };

async function userOf(id) {
  const user = await makeUser(id, { hasServer: false });
  onTestFinished(() => user.remove());
  user.write("app/a.txt", "Hello\n");
  return user;
}

/** Each server only records its calls. `note_read` also says how it was started. */
function mockServer(user, name) {
  const tools = TOOLS[name].map((tool) => [tool, { env: tool === "note_read", definition: { description: "A tool" } }]);
  user.write(`${name}.json`, { tools: Object.fromEntries(tools) });
  return [process.execPath, resolve("test/support/mock-server.mjs"), user.path(`${name}.json`), user.path("calls.log")];
}

/** Has the model call every tool that it is offered. */
async function tryEveryTool(id, prepare) {
  const [client, user] = [CLIENTS[id], await userOf(id)];
  user.env.COLOUR = "green";
  const servers = { git: mockServer(user, "git"), notes: mockServer(user, "notes") };
  for (const [name, content] of Object.entries(RESTRICTIONS[id].files(servers))) user.add(name, content);
  await prepare?.(user);

  const found = [];
  let launch: unknown;
  function* script() {
    yield client.read(user.path("app/a.txt"));
    if (client.findTools) yield { ...client.findTools, args: { query: "git note tool", limit: 20 } };
    for (const tool of Object.values(TOOLS).flat()) {
      if (!user.model.offered.some((name) => name.endsWith(tool))) continue;
      found.push(tool);
      const result = yield { tool: new RegExp(`${tool}$`), args: {} };
      if (tool === "note_read")
        launch = result
          .replaceAll("\\", "")
          .match(/"(COLOUR|GIVEN)":"[^"]*"|"argv":\[.*?\]/g)
          ?.sort();
    }
  }
  await user.prompt(script(), RESTRICTIONS[id].args);
  const calls = user
    .read("calls.log")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return { found, launch, ran: calls.filter(({ method }) => method === "tools/call").map(({ params }) => params.name) };
}

describe.each(Object.entries(CLIENTS).map(([id, client]) => [client.name, id]))("%s", (_, id) => {
  test("finds, allows and denies the same tools before and after init", async () => {
    const before = await tryEveryTool(id);
    expect(before).toMatchObject({
      ran: RESTRICTIONS[id].runs,
      launch: expect.arrayContaining([expect.stringContaining("green")]),
    });
    let judged: () => string[];
    const after = await tryEveryTool(id, async (user) => {
      expect(user.guard("init", "--yes").stdout).toMatch(/move +notes .*\n.* git +stays/);
      await CLIENTS[id].afterInit?.(user);
      judged = () => user.records().flatMap(({ phase, tool }) => (phase === "result" ? tool : []));
    });
    expect(after).toEqual(before);
    const guarded = after.ran.filter((tool) => CLIENTS[id].hookFile || tool.startsWith("note"));
    expect(judged().filter((tool) => /git_|note_/.test(tool))).toEqual(
      guarded.map((tool) => expect.stringContaining(tool)),
    );
  });
});

test("Codex finds a server that takes 17 s, at its first start behind the guard", async () => {
  const user = await userOf("codex");
  const [command, ...args] = mockServer(user, "notes");
  user.add("notes.json", { startDelayMs: 17_000 });
  user.add(".codex/config.toml", `[mcp_servers.notes]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n`);
  user.guard("init", "--yes");
  await CLIENTS.codex.afterInit(user);
  function* script() {
    yield CLIENTS.codex.shell("true");
    yield { ...CLIENTS.codex.findTools, args: { query: "note_read" } };
  }
  await user.prompt(script());
  expect(user.model.offered).toContain("notes__note_read");
});

describe("Claude Code", () => {
  const { args, shell } = CLIENTS.claude;

  test("without the guard's entry, a line says how to mend that, and that works", async () => {
    const user = await userOf("claude");
    const results = [];
    function* script() {
      for (const command of ["cat a.txt", "rm ~/.claude/settings.json"]) results.push(yield shell(command));
    }
    const isAdvised = () => user.model.shown.at(-1).includes("agent-guard init --standalone-hooks");
    user.guard("init", "--yes");
    await user.prompt(script());
    expect(isAdvised()).toBe(false);
    await user.prompt(script(), [...args, "--strict-mcp-config"]);
    expect([results.at(-2), isAdvised()]).toEqual([expect.stringContaining("not connected"), true]);

    user.guard("init", "--yes", "--standalone-hooks");
    await user.prompt(script(), [...args, "--strict-mcp-config"]);
    expect(results.slice(-2)).toEqual([expect.stringContaining("Hello"), expect.stringContaining("guard_setup")]);
  });

  test("a shared entry runs, and its server stays approved", async () => {
    const user = await userOf("claude");
    const [command, ...rest] = mockServer(user, "notes").map((word) => word.replace(/^/, "${ROOT:-}"));
    user.write("app/.mcp.json", { mcpServers: { notes: { command, args: rest } } });
    user.write("app/.claude/settings.json", {
      enabledMcpjsonServers: ["notes"],
      permissions: { allow: ["mcp__notes"] },
    });
    user.git("add", ".");
    expect(user.guard("init", "--yes", "--shared").stdout).toMatch(/move +notes/);
    user.write("bin/agent-guard", `#!/bin/sh\nexec node ${user.path("guard/dist/agent-guard.js")} "$@"\n`);
    chmodSync(user.path("bin/agent-guard"), 0o755);
    user.env.PATH += `:${user.path("bin")}`;
    function* script() {
      yield shell("true");
      expect(yield { tool: /^mcp__guard-0__notes__note_write$/, args: {} }).toBe("ok");
    }
    await user.prompt(script());
  });
});
