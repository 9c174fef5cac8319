import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expect, it } from "vitest";
import { serveAuthority, serveProtected } from "../servers/support/authority.js";
import { legacyHandler } from "../servers/support/http.js";
import { CLI, Sandbox, textOf } from "../support/guard.js";

async function setUp(settings = {}) {
  const sandbox = new Sandbox();
  const authority = await serveAuthority(settings);
  const { url } = await serveProtected(legacyHandler(), authority);
  sandbox.configure({ servers: [{ name: "notes", url }, sandbox.mock("local")] });
  copyFileSync(new URL("../servers/support/browser.mjs", import.meta.url), sandbox.path("browser.mjs"));
  sandbox.env.BROWSER = "node browser.mjs %s";
  // Not `sandbox.cli`, which would block the servers in this process.
  const spawnLogin = (name) => spawn(process.execPath, [CLI, "login", name], { cwd: sandbox.home, env: sandbox.env });
  async function logIn(name = "notes") {
    const child = spawnLogin(name);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return { stdout, stderr, status };
  }
  return { sandbox, authority, spawnLogin, logIn };
}

const save = async (client) => textOf(await client.call("notes__save_note", { text: "saved" }));

it("is named by run, which opens no browser and picks the login up", async () => {
  const { sandbox, authority, logIn } = await setUp();
  const client = await sandbox.start();
  expect(await client.toolNames()).toEqual([]);
  await expect.poll(() => client.stderr).toContain("wants a login (HTTP 401). Run: agent-guard login notes");
  await expect(save(client)).rejects.toThrow("agent-guard login notes");
  expect(existsSync(sandbox.path("browser-opened"))).toBe(false);

  const { stdout, stderr, status } = await logIn();
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toContain(`\n${readFileSync(sandbox.path("browser-opened"), "utf8")}\n`);
  expect(stdout).toContain('Signed in to "notes".');
  expect(await save(client)).toBe("saved");
  await expect.poll(() => client.heard("notifications/tools/list_changed")).not.toEqual([]);
  const shown = stdout + client.stderr + sandbox.logText();
  for (const token of [...authority.accessTokens, ...authority.refreshTokens]) expect(shown).not.toContain(token);
});

it("lets several proxies share a rotating refresh token", async () => {
  const { sandbox, authority, logIn } = await setUp();
  await logIn();
  const clients = await Promise.all([sandbox.start(), sandbox.start(), sandbox.start()]);
  await Promise.all(clients.map(save));
  for (const round of [1, 2]) {
    authority.accessTokens.clear();
    expect(await Promise.all(clients.map(save))).toEqual(["saved", "saved", "saved"]);
    expect(authority.counts.refreshes).toBe(round);
  }
});

it("works from the printed URL where there is no browser", async () => {
  const { sandbox, spawnLogin } = await setUp();
  sandbox.env.BROWSER = "no-such-browser";
  const child = spawnLogin("notes");
  const exited = once(child, "exit");
  const [output] = await once(child.stdout, "data");
  await fetch(/^http\S+/m.exec(output)[0]);
  expect(await exited).toEqual([0, null]);
});

it("says in one harmless line why a login failed", async () => {
  const answer = { code: undefined, error: "access_denied", error_description: "No\n\u001b[2J" };
  const { status, stderr } = await (await setUp({ answer })).logIn();
  expect([status, stderr]).toEqual([
    1,
    'Cannot sign in to "notes": the authorization server answered access_denied: No\\n\\u001b[2J\n',
  ]);
});

it.each([
  ["ntoes", 'has no server named "ntoes". Did you mean "notes"?'],
  ["local", "Only a server with a url has a login."],
])("refuses the server %s", async (name, message) => {
  expect(await (await setUp()).logIn(name)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});
