import { expect, onTestFinished, test, vi } from "vitest";
import { readClientFile } from "../../src/clients/client-file.js";
import { isTrustedByCodex } from "../../src/clients/hooks/codex-trust.js";
import { makeHome } from "./home.js";

const handler = { type: "command", command: "agent-guard hook codex" };
/** As Codex 0.177.4 lists it for this handler under PreToolUse. */
const HASH = "sha256:00ea80044b9e0a43724968035e16913c8912bddd1c9413fdbe4e0a680d60e547";

test.each([
  ["is trusted", [{ hooks: [handler] }], "", true],
  ["is disabled", [{ hooks: [handler] }], "enabled = false", false],
  ["has changed", [{ hooks: [{ ...handler, timeout: 1 }] }], "", false],
  ["has moved down the list", [{ hooks: [] }, { hooks: [handler] }], "", false],
])("a hook that %s", (_, PreToolUse, state, isTrusted) => {
  const home = makeHome({ ".codex/hooks.json": { hooks: { PreToolUse } } });
  vi.stubEnv("CODEX_HOME", home.path(".codex"));
  onTestFinished(() => void vi.unstubAllEnvs());
  const file = home.path(".codex/hooks.json");
  home.write(".codex/config.toml", `[hooks.state.'${file}:pre_tool_use:0:0']\ntrusted_hash = "${HASH}"\n${state}\n`);
  expect(isTrustedByCodex(readClientFile(file))).toBe(isTrusted);
});
