// Runs the official MCP conformance suite in server mode, on loopback, against the TypeScript SDK's own test server:
// once directly, and once through `agent-guard serve`. Fails if a required scenario passes only directly.
// Usage: npm run conformance -- [--node PATH] [--sdk REPOSITORY] [--cache FOLDER]
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { transformSync } from "esbuild";
import { parse } from "yaml";
import { Scratch } from "../bench/support/scratch.js";
import { startListening, startService, stopAll } from "../bench/support/service.js";
import { attempt } from "../src/util/errors.js";

const REVISIONS = ["2025-11-25", "2026-07-28"];
const OLDEST_NODE = 22;
const SUITE = "node_modules/@modelcontextprotocol/conformance";
const PACKAGES = {
  "@modelcontextprotocol/conformance": "0.2.0-alpha.12",
  "@modelcontextprotocol/server": "2.6.0",
  "@modelcontextprotocol/node": "2.1.3",
  "@modelcontextprotocol/express": "2.0.2",
  express: "5.3.0",
  cors: "2.8.6",
  zod: "4.6.7",
};
/** No package holds the test server. */
const SDK_COMMIT = "3924de99df834302d89f5997a1b64ca268282284";
const SDK_SERVER = "test/conformance/src/everythingServer.ts";
/** As written it listens on every address, and prints the port that it was given. */
const LISTENING = "app.listen(PORT, () => {";
const ON_LOOPBACK =
  "app.listen(0, '127.0.0.1', () => { console.log('http://127.0.0.1:' + httpServer.address().port + '/mcp'); return;";

interface Check {
  readonly id: string;
  readonly status: string;
  readonly errorMessage?: string;
}

const { values: options } = parseArgs({
  options: {
    node: { type: "string" },
    sdk: { type: "string", default: "https://github.com/modelcontextprotocol/typescript-sdk" },
    cache: {
      type: "string",
      default: join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "agent-guard-conformance"),
    },
  },
});
const cache = resolve(options.cache);
const node = findNode();
const scratch = new Scratch();
install();
let isWorse = false;
for (const revision of REVISIONS) isWorse = (await compare(revision)) || isWorse;
process.exit(isWorse ? 1 : 0);

/** Says whether a scenario passed only directly. */
async function compare(revision: string): Promise<boolean> {
  const required: string[] = parse(readFileSync(join(cache, SUITE, "requirements", `${revision}.yaml`), "utf8")).server;
  const server = await startListening([node, join(cache, "server.mjs")], scratch.env);
  const direct = await runSuite(server.url, revision, "direct");
  const service = await startService(scratch, {
    servers: [{ name: "fixture", url: server.url, prefix: false, roots: true }],
  });
  const guarded = await runSuite(service.url, revision, "guarded");
  await stopAll([service, server]);

  const passes = (checks: readonly Check[]): boolean =>
    checks.length > 0 && checks.every(({ status }) => status !== "FAILURE");
  const [passedDirectly = [], passedGuarded = []] = [direct, guarded].map((of) =>
    required.filter((name) => passes(of(name))),
  );
  console.log(
    `${revision}: of ${required.length} required scenarios, ${passedDirectly.length} pass directly and ${passedGuarded.length} through serve`,
  );
  for (const name of required) {
    const asDirect = (check: Check): boolean =>
      direct(name).some(({ id, status }) => id === check.id && status === check.status);
    const worse = guarded(name).filter((check) => ["FAILURE", "WARNING"].includes(check.status) && !asDirect(check));
    for (const { status, id, errorMessage } of worse) console.log(`  ${status} in ${name}, ${id}: ${errorMessage}`);
  }
  const lost = passedDirectly.filter((name) => !passedGuarded.includes(name));
  if (lost.length > 0) console.log(`  Pass only directly: ${lost.join(", ")}`);
  return lost.length > 0;
}

/** Gives each scenario's checks, by its name. */
async function runSuite(url: string, revision: string, label: string): Promise<(scenario: string) => Check[]> {
  const results = join(scratch.folder, `${label}-${revision}`);
  const args = [join(cache, SUITE, "dist/index.js"), "server", "--url", url, "--requirements", revision, "-o", results];
  const output = await new Promise((done) => {
    execFile(node, args, { env: scratch.env, maxBuffer: 2 ** 26 }, (_, stdout, stderr) => done(stdout + stderr));
  });
  if (!existsSync(results)) throw new Error(`The suite did not run:\n${output}`);
  return (scenario) =>
    readdirSync(results)
      .filter((folder) => new RegExp(`^server-${scenario}-\\d{4}-`).test(folder))
      .flatMap((folder) => JSON.parse(readFileSync(join(results, folder, "checks.json"), "utf8")));
}

function findNode(): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "node"));
  const majorOf = (program: string): number =>
    Number.parseInt(attempt(() => execFileSync(program, ["-p", "process.versions.node"]).toString()) ?? "", 10);
  const found = (options.node ? [resolve(options.node)] : onPath).find((program) => majorOf(program) >= OLDEST_NODE);
  if (found) return found;
  throw new Error(`The suite needs Node ${OLDEST_NODE} or later. Put one on PATH, or name it with --node.`);
}

function install(): void {
  const run = (program: string, ...args: string[]): string =>
    execFileSync(program, args, {
      cwd: cache,
      encoding: "utf8",
      shell: program === "npm" && process.platform === "win32",
    });
  mkdirSync(cache, { recursive: true });
  writeFileSync(join(cache, "package.json"), JSON.stringify({ dependencies: PACKAGES }));
  run("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error");
  if (!existsSync(join(cache, "sdk"))) run("git", "clone", "--quiet", "--bare", options.sdk, "sdk");
  const source = run("git", "--git-dir=sdk", "show", `${SDK_COMMIT}:${SDK_SERVER}`);
  if (!source.includes(LISTENING)) throw new Error("The test server cannot be kept to loopback.");
  writeFileSync(
    join(cache, "server.mjs"),
    transformSync(source.replace(LISTENING, ON_LOOPBACK), { loader: "ts" }).code,
  );
}
