import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type BuildOptions, type BuildResult, build } from "esbuild";
import { assertDeclared, bundledPackages } from "./bundled-packages.js";
import { saveBytecode } from "./bytecode.js";
import { deferModules, loadersOf } from "./deferred-modules.js";
import { licenceNotices } from "./notices.js";

const LAUNCHER = "dist/agent-guard.js";
const BUNDLE = { bundle: true, platform: "node", target: "node20", metafile: true } as const;
/** They bring in the parsers of config files, which an ordinary event has no use for. None of them keeps any state. */
const SELDOM_IN_A_HOOK = [
  "src/clients/client-file.ts",
  "src/clients/entry.ts",
  "src/clients/protection/setup.ts",
  "src/config/load.ts",
  "src/config/loosened.ts",
  "src/state/pins.ts",
];
/** Large and seldom used. Every command would have to read and hash them as it starts. */
const EXTRAS = [
  "src/export/export-log.ts",
  "@decimalturn/toml-patch",
  "@modelcontextprotocol/sdk/client/auth.js",
  "@modelcontextprotocol/sdk/server/auth/errors.js",
  "@modelcontextprotocol/sdk/shared/auth-utils.js",
  "@modelcontextprotocol/sdk/validation/ajv",
];

// The code is bundled, because one file loads much faster than hundreds.
// A module that is imported on demand is still evaluated only then.
rmSync("dist", { recursive: true, force: true });
const options = {
  ...BUNDLE,
  // The only format that can be run from saved bytecode.
  format: "cjs",
  supported: { "dynamic-import": false },
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: "none",
  banner: { js: '"use strict"; const uptimeMs = () => process.uptime() * 1000;' },
  define: {
    "import.meta.url": "__filename",
    // The first use of that global loads a dozen of Node's modules, which takes 3 to 5 ms.
    "performance.now": "uptimeMs",
    PAGE_SCRIPT: await bundleForPage("src/report/browser/main.ts"),
    PAGE_STYLE: await bundleForPage("src/report/browser/style.css"),
  },
  alias: {
    // Its `main` hides what it requires from a bundler.
    "jsonc-parser": "jsonc-parser/lib/esm/main.js",
    // proper-lockfile imports these two, which would patch `process` and `fs` in whatever program imports us.
    "signal-exit": "./scripts/no-exit-hook.cjs",
    "graceful-fs": "node:fs",
  },
} satisfies BuildOptions;
const main = await bundle(
  "dist/bundle.cjs",
  `module.exports = {
    main: () => require("./src/cli/main.ts"),
    api: () => require("./src/index.ts"),
    modules: ${loadersOf(SELDOM_IN_A_HOOK)},
  };`,
  { plugins: [deferModules(EXTRAS, "./extras.cjs")] },
);
await bundle("dist/hook.cjs", 'export { hook as main } from "./src/cli/hook.ts";', {
  plugins: [deferModules(SELDOM_IN_A_HOOK, "./bundle.cjs")],
});
const extras = await bundle("dist/extras.cjs", `module.exports = { modules: ${loadersOf(EXTRAS)} };`, {
  // From their ES modules, only what is used is taken.
  mainFields: ["module", "main"],
  conditions: ["import"],
});
const packages = bundledPackages([main.metafile, extras.metafile]);
assertDeclared(packages);
await build({ ...BUNDLE, entryPoints: ["src/cli/launcher.ts"], outfile: LAUNCHER, format: "cjs" });
writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
writeFileSync(
  "dist/index.js",
  'const { openHooks, openSession } = require("./bundle.cjs").api();\nmodule.exports = { openHooks, openSession };\n',
);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", licenceNotices(packages));
writeDeclarations();
saveBytecode(LAUNCHER);

function bundle(
  outfile: string,
  contents: string,
  own: Pick<BuildOptions, "plugins" | "mainFields" | "conditions">,
): Promise<BuildResult<typeof options>> {
  return build({ ...options, ...own, outfile, stdin: { contents, resolveDir: "." } });
}

/** The script or the style of `report --html`, as a string literal. */
async function bundleForPage(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    target: "es2023",
    write: false,
  });
  return JSON.stringify(outputFiles[0]?.text);
}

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
