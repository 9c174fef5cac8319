import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { licenceNotices } from "./notices.js";

const BUNDLE = { bundle: true, platform: "node", target: "node20", metafile: true } as const;

// Everything is bundled, because a few files load much faster than hundreds, and users install only code that runs.
// Splitting keeps what loads on demand off the start-up path.
rmSync("dist", { recursive: true, force: true });
const main = await build({
  ...BUNDLE,
  entryPoints: { "agent-guard": "src/cli/main.ts", index: "src/index.ts" },
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
  splitting: true,
  format: "esm",
  alias: {
    // Its `main` hides what it requires from a bundler.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    // The SDK uses most of zod. A copy of its own keeps that out of the chunk that every start loads.
    "zod/v4": "./node_modules/zod/v4/index.cjs",
    "zod/v4-mini": "./node_modules/zod/v4-mini/index.cjs",
  },
  // Bundled CommonJS packages require Node's own modules.
  banner: {
    js: 'import { createRequire as __createRequire } from "node:module"; const require = __createRequire(import.meta.url);',
  },
});
// Loading a config may need this at once, which `import()` cannot do. It goes where `require` will look for it.
const required = await build({
  ...BUNDLE,
  entryPoints: { re2js: "re2js" },
  outdir: "dist/node_modules",
  format: "cjs",
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", licenceNotices([main.metafile, required.metafile]));
writeDeclarations();

/** Ships the declarations of src/index.ts and of what they refer to, and no others. */
function writeDeclarations(): void {
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  const all = mkdtempSync(join(tmpdir(), "agent-guard-types-"));
  try {
    const flags = ["--declaration", "--emitDeclarationOnly", "--noCheck", "--outDir", all];
    execFileSync(process.execPath, [tsc, ...flags], { stdio: "inherit" });
    const needed = new Set(["index.d.ts"]);
    for (const file of needed) {
      cpSync(join(all, file), join("dist/types", file));
      const imports = readFileSync(join(all, file), "utf8").matchAll(/"(\.\.?\/[^"]+)\.js"/g);
      for (const [, path] of imports) needed.add(join(dirname(file), `${path}.d.ts`));
    }
  } finally {
    rmSync(all, { recursive: true });
  }
}
