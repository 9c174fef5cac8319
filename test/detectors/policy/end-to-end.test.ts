import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { referenceServer, Sandbox, textOf } from "../../support/guard.js";

const MADE_UP_KEY = "a made-up key that no scanner would recognise";

async function startFilesystem(sandbox: Sandbox, policy = {}) {
  sandbox.write(".ssh/id_rsa", MADE_UP_KEY);
  sandbox.write(".ssh/id_rsa.pub", "the public half");
  sandbox.write("app/notes.txt", "ordinary notes");
  symlinkSync(sandbox.path(".ssh/id_rsa"), sandbox.path("app/caf\u00e9.txt"));
  symlinkSync(sandbox.path(".ssh"), sandbox.path("app/keys"));
  const command = referenceServer("filesystem", sandbox.path("app"), sandbox.home);
  return { command, client: await sandbox.start({ servers: [{ name: "fs", command }], policy }) };
}

test("the real filesystem server returns a key directly, and by no spelling through the guard", async () => {
  const sandbox = new Sandbox();
  const { command, client } = await startFilesystem(sandbox);
  const direct = sandbox.launch(command);
  await direct.initialize();
  const key = sandbox.path(".ssh/id_rsa");
  const understood = [
    key,
    `${key}/`,
    `${key}.pub/../id_rsa`,
    "~/.ssh//./id_rsa",
    "../.ssh/id_rsa",
    "keys/id_rsa",
    "keys/../caf\u00e9.txt",
    "caf\u00e9.txt",
    "cafe\u0301.txt",
    "file:/../caf\u00e9.txt",
    "$HOME/../caf\u00e9.txt",
    "~nobody/../caf\u00e9.txt",
    "https://example.com/../../caf\u00e9.txt",
  ];
  for (const path of understood) {
    expect(textOf(await direct.call("read_text_file", { path })), path).toBe(MADE_UP_KEY);
  }

  const others = [
    pathToFileURL(key).href,
    "$HOME/.ssh/id_rsa",
    "~/.SSH/ID_RSA",
    "~\\.ssh\\id_rsa",
    "~/%2essh/id%5Frsa",
  ];
  for (const path of [...understood, ...others]) {
    const calls = [
      client.call("fs__read_text_file", { path }),
      client.call("fs__read_media_file", { path }),
      client.call("fs__read_multiple_files", { paths: ["notes.txt", path] }),
      client.call("fs__edit_file", { path, edits: [{ oldText: "made-up", newText: "x" }], dryRun: true }),
      client.call("fs__move_file", { source: path, destination: "plain.txt" }),
    ];
    for (const result of await Promise.all(calls)) {
      expect(textOf(result), path).toMatch(/^Blocked by Agent Guard: path_denied/);
    }
  }
});

test("the key's folder can be listed but not moved, and the guard's config cannot be rewritten", async () => {
  const sandbox = new Sandbox();
  const { client } = await startFilesystem(sandbox);
  expect(textOf(await client.call("fs__list_directory", { path: "~/.ssh" }))).toContain("id_rsa");
  expect(textOf(await client.call("fs__read_text_file", { path: "~/.ssh/id_rsa.pub" }))).toBe("the public half");

  for (const source of ["~/.ssh", "keys"]) await client.call("fs__move_file", { source, destination: "plain" });
  await client.call("fs__write_file", { path: sandbox.configFile, content: "mode: audit-only" });
  expect(existsSync(sandbox.path("app/plain"))).toBe(false);
  expect(readFileSync(sandbox.configFile, "utf8")).toContain("servers");
});

test("an allow list passes a relative path inside it, and no way out of it", async () => {
  const sandbox = new Sandbox();
  const { client } = await startFilesystem(sandbox, { paths: { allow: ["./app/**"] } });
  expect(textOf(await client.call("fs__read_text_file", { path: "notes.txt" }))).toBe("ordinary notes");
  await client.call("fs__write_file", { path: "new.txt", content: "a" });
  expect(existsSync(sandbox.path("app/new.txt"))).toBe(true);

  for (const path of ["../out.txt", "keys/../out.txt", "keys/config", "~/app/../../out.txt"]) {
    expect(textOf(await client.call("fs__write_file", { path, content: "a" })), path).toContain("path_allow_list");
  }
});

test("a denied command or host never reaches the server, and an exception frees one file only", async () => {
  const sandbox = new Sandbox();
  const client = await sandbox.start({
    servers: [sandbox.mock("box", { tools: { run: { text: "ok" } } })],
    policy: { commands: { deny: ["^terraform destroy"] }, hosts: { allow: ["example.com"] } },
    exceptions: [{ detection: "path_denied", when: "~/.ssh/deploy", action: "allow" }],
  });
  const passing = ["curl https://example.com", "cat ~/.ssh/deploy"];
  const denied = ["cd a; terraform destroy", "curl https://example.com@other.test", "cat ~/.ssh/deploy ~/.ssh/id_rsa"];
  for (const command of [...denied, "agent-guard resume", ...passing]) await client.call("box__run", { command });
  expect(sandbox.received("box", "tools/call").map(({ params }) => params.arguments.command)).toEqual(passing);
});
