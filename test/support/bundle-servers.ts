import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";

/** These are started hundreds of times, and from one file they start in under half the time. */
const SERVERS = {
  filesystem: "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js",
  notes: "test/servers/support/stdio-server.mjs",
  workday: "test/taint/workday-servers.mjs",
};

export default async function setup(project) {
  const outdir = realpathSync.native(mkdtempSync(join(tmpdir(), "agent-guard-servers-")));
  await build({
    entryPoints: SERVERS,
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    platform: "node",
    format: "esm",
  });
  project.provide(
    "servers",
    Object.fromEntries(Object.keys(SERVERS).map((name) => [name, join(outdir, `${name}.mjs`)])),
  );
  return () => rmSync(outdir, { recursive: true, force: true });
}
