// Installs the package as a user would, from a tarball and from a git URL, and has each copy guard real calls.
import assert from "node:assert/strict";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import spawn from "cross-spawn";
import manifest from "../package.json" with { type: "json" };
import { expand } from "../test/support/fake.js";

const FILESYSTEM_SERVER = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const SHIPPED = /^(?:dist\/.*\.(?:js|d\.ts|txt)|agent-guard\.[\w.]+|package\.json|README\.md|LICENSE)$/;
const REQUIRED = ["dist/THIRD-PARTY-NOTICES.txt", "dist/types/index.d.ts", ...manifest.files.slice(1)];
const IS_WINDOWS = process.platform === "win32";

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "agent guard install ")));
try {
  await checkInstall("tarball", pack());
  await checkInstall("git", `git+${pathToFileURL(commitSource())}`);
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

function pack(): string {
  run("npm", ["pack", "--pack-destination", scratch]);
  return join(scratch, `${manifest.name}-${manifest.version}.tgz`);
}

/** A repository of the files as they are now, so that uncommitted changes are checked too. */
function commitSource(): string {
  const repository = join(scratch, "source");
  const filter = (path: string): boolean => ![".git", "node_modules", "dist"].includes(relative(".", path));
  cpSync(".", repository, { recursive: true, filter });
  const settings = ["user.name=Check", "user.email=check@example.com", "commit.gpgsign=false"];
  const git = ["-C", repository, ...settings.flatMap((setting) => ["-c", setting])];
  for (const args of [["init"], ["add", "."], ["commit", "--message", "Check"]]) run("git", [...git, ...args]);
  return repository;
}

async function checkInstall(kind: string, source: string): Promise<void> {
  const prefix = join(scratch, kind);
  run("npm", ["install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", source], { cwd: scratch });
  const folder = join(prefix, IS_WINDOWS ? "" : "lib", "node_modules", manifest.name);
  checkFiles(folder);
  assert.equal(typeof (await import(pathToFileURL(join(folder, "dist/index.js")).href)).openSession, "function");
  await checkGuards(join(prefix, IS_WINDOWS ? "" : "bin", "agent-guard"), join(scratch, `${kind} home`));
  console.log(`Installed from ${kind}: init, an allowed call, a blocked call, verify and undo all work.`);
}

function checkFiles(folder: string): void {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/"));
  const strays = files.filter((file) => !SHIPPED.test(file));
  const missing = REQUIRED.filter((file) => !files.includes(file));
  assert.deepEqual({ strays, missing }, { strays: [], missing: [] });
}

async function checkGuards(program: string, home: string): Promise<void> {
  const [notes, clientFile] = [join(home, "notes"), join(home, "client.json")];
  const files = { command: process.execPath, args: [FILESYSTEM_SERVER, notes] };
  const original = JSON.stringify({ mcpServers: { files } });
  mkdirSync(notes, { recursive: true });
  writeFileSync(clientFile, original);
  const env = { HOME: home, USERPROFILE: home };
  const guard = (...args: string[]): void => run(program, args, { cwd: home, env: { ...process.env, ...env } });

  guard("init", "--from", clientFile, "--yes");
  const entry = JSON.parse(readFileSync(clientFile, "utf8")).mcpServers["agent-guard"];
  const client = new Client({ name: "check-install", version: manifest.version });
  await client.connect(
    new StdioClientTransport({ ...entry, cwd: scratch, env: { ...env, PATH: home }, stderr: "ignore" }),
  );
  try {
    const write = (name: string, content: string): Promise<unknown> =>
      client.callTool({ name: "files__write_file", arguments: { path: join(notes, name), content } });
    await write("todo.txt", "Water the plants");
    assert.match(JSON.stringify(await write("key.txt", expand("ghp_{alnum:36}"))), /Blocked by Agent Guard/);
    assert.deepEqual(readdirSync(notes), ["todo.txt"]);
  } finally {
    await client.close();
  }
  guard("verify");
  guard("init", "--undo", "--yes");
  assert.equal(readFileSync(clientFile, "utf8"), original);
}

function run(command: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}): void {
  const { status, error, stdout, stderr } = spawn.sync(command, args, { ...options, encoding: "utf8" });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed\n${error?.message ?? stdout + stderr}`);
}
