import { rmSync } from "node:fs";
import { build } from "esbuild";

// Everything on the start-up path is bundled, because one file loads much faster than hundreds.
// These load on demand, so they stay ordinary dependencies that users can update.
const LOADED_ON_DEMAND = [
  "@decimalturn/toml-patch",
  "@modelcontextprotocol/sdk",
  "jsonc-parser",
  "re2js",
  "string-width",
];

rmSync("dist", { recursive: true, force: true });
await build({
  entryPoints: { "agent-guard": "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  external: LOADED_ON_DEMAND,
  // Bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
