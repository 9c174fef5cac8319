// npm run test:clients [-- -t CLIENT]: installs the clients, then runs the tests where there is no network but loopback.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { PACKAGES } from "./packages.js";

if (process.platform !== "linux" || process.arch !== "x64") throw new Error("This needs Linux on x64.");

const cache = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
const folder = process.env.CLIENTS_DIR || join(cache, "agent-guard-clients");
for (const [program, { name, version }] of Object.entries(PACKAGES))
  install(join(folder, "pkgs", program), name, version);

// In its own process namespace too, so that whatever a client leaves running ends with the tests.
const namespaces = ["--map-root-user", "--net", "--pid", "--fork", "--mount-proc", "--kill-child"];
const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/real-clients/vitest.config.ts"];
const { status, error } = spawnSync(
  "unshare",
  [...namespaces, "sh", "-c", 'ip link set lo up && "$@"', "sh", process.execPath, ...vitest, ...process.argv.slice(2)],
  {
    stdio: "inherit",
    env: { PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`, CLIENTS_DIR: folder },
  },
);
if (error) throw error;
process.exitCode = status ?? 1;

function install(into: string, name: string, version: string): void {
  const manifest = join(into, "node_modules", name, "package.json");
  if (existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version) return;
  console.log(`Installing ${name}@${version} in ${into}`);
  mkdirSync(into, { recursive: true });
  writeFileSync(join(into, "package.json"), "{}\n");
  const flags = ["--prefix", into, "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, `${name}@${version}`], { stdio: "inherit" });
}
