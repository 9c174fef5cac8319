import { execFile } from "node:child_process";
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { serveAuthority, serveProtected } from "../servers/support/authority.js";
import { legacyHandler } from "../servers/support/http.js";
import { CLI, Sandbox, textOf } from "../support/guard.js";

it("leaves its host's listeners and HTTP agents alone, with a child, a remote server and a token refresh", async () => {
  const box = new Sandbox();
  cpSync("test/servers/support/browser.mjs", box.path("browser.mjs"));
  const env = { ...box.env, BROWSER: "node browser.mjs" };
  const node = (...args) => promisify(execFile)(process.execPath, args, { env, cwd: box.home });
  const authority = await serveAuthority();
  const { url } = await serveProtected(legacyHandler(), authority);
  box.configure({ servers: [box.mock("m", { tools: { t: {} } }), { name: "notes", url }] });
  await node(CLI, "login", "notes", "--config", box.configFile);
  authority.accessTokens.clear();

  const { stdout } = await node(resolve("test/package/host.mjs"), box.configFile, "notes__save_note");
  const { before, later, result } = JSON.parse(stdout);
  expect([textOf(result), authority.counts.refreshes, box.pidsOf("m").length]).toEqual(["a", 1, 1]);
  expect(later).toEqual({ imported: before, working: before, closed: before });
});
