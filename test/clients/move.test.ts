import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI } from "../support/guard.js";
import { makeHome, moveServers } from "./home.js";

const FILE = ".cursor/mcp.json";
const a = { command: "a", env: { KEY: "${env:A_KEY}" } };

function editConfig({ file }, edit) {
  writeFileSync(file, edit(readFileSync(file, "utf8")));
}

test("running it twice changes nothing", () => {
  const { home } = moveServers(FILE, { a, off: { ...a, disabled: true } });
  const once = home.snapshot();
  expect(home.init()).toContain("Nothing to change.");
  expect(home.snapshot()).toEqual(once);
});

test("a server added later moves alone, and edits to the config and the entry are kept", () => {
  const { home, config } = moveServers(FILE, { a, mail: { command: "m" } });
  editConfig(config, (text) => `${text.replace("      - mail__*\n", "")}# While tuning\nmode: audit-only\n`);
  home.change(FILE, ({ mcpServers }) => {
    mcpServers["agent-guard"].env.AGENT_GUARD_RUN_ID = "mine";
    mcpServers.github = { command: "g", env: { KEY: "${env:G_KEY}" } };
  });
  home.init();

  const after = home.guard(FILE);
  expect(Object.keys(after.servers)).toEqual(["a", "mail", "github"]);
  expect(Object.values(after.entry.env)).toEqual(["${env:A_KEY}", "mine", "${env:G_KEY}"]);
  expect(after.config.mode).toBe("audit-only");
  expect(after.config.taint.external_sinks.tools.slice(-2)).toEqual(["*post*", "github__*"]);
  expect(readFileSync(config.file, "utf8")).toContain("# While tuning");
});

test("a server listed again replaces its launch, but not the user's limits on it", () => {
  const { home, config } = moveServers(FILE, { a });
  editConfig(config, (text) => text.replace("roots: true", "roots: false\n    tools: { exclude: [wipe] }"));
  home.change(FILE, ({ mcpServers }) => Object.assign(mcpServers, { a: { command: "a2" } }));
  home.init();
  expect(home.guard(FILE).config.servers).toMatchObject([
    { command: ["a2"], roots: false, tools: { exclude: ["wipe"] } },
  ]);
});

test("a server written into the config by hand is never replaced", () => {
  const { home, config } = moveServers(FILE, { a });
  editConfig(config, (text) => `${text}  - { name: b, command: [mine] }\n`);
  home.change(FILE, ({ mcpServers }) => Object.assign(mcpServers, { b: { command: "theirs" } }));
  home.init();
  expect(home.guard(FILE).servers).toMatchObject({ b: { command: ["mine"] }, "b-2": { command: ["theirs"] } });
});

test("a config with a mistake is left for the user to mend", () => {
  const { home, config } = moveServers(FILE, { a });
  editConfig(config, (text) => `${text}killswitch: true\n`);
  home.change(FILE, ({ mcpServers }) => Object.assign(mcpServers, { b: a }));
  const before = home.snapshot();
  expect(home.run(["--yes"])).toMatchObject({ status: 1, stderr: expect.stringContaining("killswitch") });
  expect(home.snapshot()).toEqual(before);
});

test("a guard that the user set up is neither moved nor edited", () => {
  const own = { command: "agent-guard", args: ["run", "--config", "/srv/agent-guard.yaml"] };
  const home = makeHome({ [FILE]: { mcpServers: { "agent-guard": own, a } } });
  home.init();
  const { others, servers } = home.guard(FILE, ["mcpServers"], "guard-2");
  expect(others).toEqual({ "agent-guard": own });
  expect(Object.keys(servers)).toEqual(["a"]);
});

test("an entry whose Node is gone is pointed at this one", () => {
  const { home, entry } = moveServers(FILE, { a });
  home.change(FILE, ({ mcpServers }) => Object.assign(mcpServers["agent-guard"], { command: home.path("old/node") }));
  expect(home.init()).toMatch(/update +agent-guard +will run this copy/);
  expect(home.guard(FILE).entry).toEqual(entry);
  expect(entry.args[0]).toBe(CLI);
});
