import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { digest } from "../../src/clients/record.js";
import { CLI } from "../support/guard.js";
import { IS_WINDOWS, makeHome } from "./home.js";

/** What `init` of the first release (a59f738) wrote for three clients, with its paths and their digests changed. */
const WRITTEN = JSON.parse(readFileSync(new URL("fixtures/released-home.json", import.meta.url), "utf8"));
const SERVERS = {
  ".claude.json": "mcpServers",
  ".gemini/settings.json": "mcpServers",
  ".codex/config.toml": "mcp_servers",
};

/** Its copy of the guard is still installed, so no entry is repaired merely for being gone. */
function releasedHome() {
  const home = makeHome({ "old/dist/agent-guard.js": "" });
  const moved = (text) =>
    text
      .replaceAll("/home/user", home.root)
      .replaceAll("/opt/agent-guard", home.path("old"))
      .replaceAll("/usr/bin/node", process.execPath);
  const originals = {};
  for (const [name, text] of Object.entries(WRITTEN)) {
    if (!name.includes("/init/")) {
      home.write(name, moved(text));
      continue;
    }
    const record = Object.values(WRITTEN).reduce(
      (all, one) => all.replace(digest(one), digest(moved(one))),
      moved(text),
    );
    const { file, backup } = JSON.parse(record);
    home.write(`.agent-guard/init/${digest(file).slice(0, 16)}.json`, record);
    originals[file] = readFileSync(backup, "utf8");
  }
  return { home, originals: { ...originals, [home.path("old/dist/agent-guard.js")]: "" } };
}

describe.skipIf(IS_WINDOWS)("a set-up of the first release", () => {
  test("is undone byte for byte", () => {
    const { home, originals } = releasedHome();
    home.init("--undo");
    expect(home.snapshot()).toEqual(originals);
  });

  test("gains hooks that share its configs, runs this copy, and is still undone byte for byte", () => {
    const { home, originals } = releasedHome();
    home.init();
    for (const [file, key] of Object.entries(SERVERS)) {
      expect(home.guard(file, [key])).toMatchObject({
        entry: { args: [CLI, "run", "--config", expect.any(String)] },
        servers: { notes: {} },
      });
    }
    expect(home.read(".claude/settings.json")).toContain(home.guard(".claude.json").config.file);
    expect(home.parse(".codex/hooks.json").hooks.PreToolUse[0].hooks).toMatchObject([{ server: "agent-guard" }]);
    expect(home.init()).toContain("Nothing to change.");
    home.init("--undo");
    expect(home.snapshot()).toEqual(originals);
  });
});
