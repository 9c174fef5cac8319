// Installs the package as a user would, from a tarball and from a git URL, and has each copy guard real calls.
import assert from "node:assert/strict";
import { once } from "node:events";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import spawn from "cross-spawn";
import manifest from "../package.json" with { type: "json" };
import { expand } from "../test/support/fake.js";

const FILESYSTEM_SERVER = resolve("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
const SHIPPED = /^(?:dist\/.*\.(?:c?js|json|bytecode|d\.ts|txt)|agent-guard\.[\w.]+|package\.json|README\.md|LICENSE)$/;
const REQUIRED = ["dist/THIRD-PARTY-NOTICES.txt", "dist/types/index.d.ts", ...manifest.files.slice(1)];
const IS_WINDOWS = process.platform === "win32";

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "agent guard install ")));
try {
  const tarball = pack();
  await checkInstall("tarball", tarball);
  checkSbom(tarball);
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
  // Each line is PATH:NAME@VERSION. `npm sbom` cannot describe a global folder.
  const tree = run("npm", ["ls", "--global", "--prefix", prefix, "--all", "--parseable", "--long"]);
  checkListed(tree.split(/[:\r\n]/), folder);
  assert.equal(typeof (await import(pathToFileURL(join(folder, "dist/index.js")).href)).openSession, "function");
  await checkGuards(join(prefix, IS_WINDOWS ? "" : "bin", "agent-guard"), join(scratch, `${kind} home`));
  console.log(`Installed from ${kind}: init, allowed, blocked and remote calls, verify and undo all work.`);
}

function checkFiles(folder: string): void {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll("\\", "/"));
  const strays = files.filter((file) => !SHIPPED.test(file) && !file.startsWith("node_modules/"));
  const missing = REQUIRED.filter((file) => !files.includes(file));
  assert.deepEqual({ strays, missing }, { strays: [], missing: [] });
  // Without it the guard still runs, so nothing else would notice that it starts slowly.
  assert.ok(
    files.some((file) => file.endsWith(".bytecode")),
    "the build saved no bytecode",
  );
}

/** A scanner reads the installed packages, so each must be the version that went into the bundle. */
function checkListed(listed: readonly string[], folder: string): void {
  const notices = readFileSync(join(folder, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
  const bundled = [...notices.matchAll(/^-----\n\n(\S+) (\S+) /gm)].map(([, name, version]) => `${name}@${version}`);
  const unlisted = bundled.filter((id) => !listed.includes(id));
  assert.ok(bundled.length > 0, "the notices name no package");
  assert.deepEqual(unlisted, []);
}

function checkSbom(tarball: string): void {
  const cwd = join(scratch, "project");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ name: "project", version: "1.0.0" }));
  run("npm", ["install", "--no-audit", "--no-fund", tarball], { cwd });
  const { components } = JSON.parse(run("npm", ["sbom", "--omit=dev", "--sbom-format=cyclonedx"], { cwd }));
  const listed = components.map((component: Record<string, string>) => component["bom-ref"]);
  checkListed(listed, join(cwd, "node_modules", manifest.name));
  console.log("Installed in a project: npm sbom lists every bundled package.");
}

/** Uses a remote server and a pattern of the user's own too, since their code loads only on demand. */
async function checkGuards(program: string, home: string): Promise<void> {
  const [notes, clientFile] = [join(home, "notes"), join(home, "client.json")];
  const files = { command: process.execPath, args: [FILESYSTEM_SERVER, notes] };
  const original = JSON.stringify({ mcpServers: { files, clock: { url: await serveRemote() } } });
  mkdirSync(notes, { recursive: true });
  writeFileSync(clientFile, original);
  const env = { HOME: home, USERPROFILE: home };
  const guard = (...args: string[]): string => run(program, args, { cwd: home, env: { ...process.env, ...env } });

  guard("init", "--from", clientFile, "--yes");
  const entry = JSON.parse(readFileSync(clientFile, "utf8")).mcpServers["agent-guard"];
  appendFileSync(entry.args.at(-1), 'patterns: { secrets: [{ id: door_code, regex: "door-[0-9]{6}" }] }\n');
  const client = new Client({ name: "check-install", version: manifest.version });
  await client.connect(new StdioClientTransport({ ...entry, cwd: scratch, env: { ...env, PATH: home } }));
  try {
    await checkCalls(client, notes);
  } finally {
    await client.close();
  }
  guard("verify");
  guard("init", "--undo", "--yes");
  assert.equal(readFileSync(clientFile, "utf8"), original);
}

async function checkCalls(client: Client, notes: string): Promise<void> {
  const call = async (name: string, args = {}): Promise<string> =>
    JSON.stringify(await client.callTool({ name, arguments: args }));
  const write = (file: string, content: string): Promise<string> =>
    call("files__write_file", { path: join(notes, file), content });
  await write("todo.txt", "Water the plants");
  assert.match(await write("key.txt", expand("ghp_{alnum:36}")), /Blocked by Agent Guard/);
  assert.match(await write("code.txt", expand("door-{digits:6}")), /Blocked by Agent Guard.*door_code/);
  assert.deepEqual(readdirSync(notes), ["todo.txt"]);
  assert.match(await call("clock__time"), /Tea time/);
}

async function serveRemote(): Promise<string> {
  const http = createServer(async (request, response) => {
    const server = new McpServer({ name: "clock", version: "1.0.0" });
    server.registerTool("time", {}, () => ({ content: [{ type: "text", text: "Tea time" }] }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(http.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`;
}

function run(command: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}): string {
  const { status, error, stdout, stderr } = spawn.sync(command, args, { ...options, encoding: "utf8" });
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} failed\n${error?.message ?? stdout + stderr}`);
  return stdout;
}
