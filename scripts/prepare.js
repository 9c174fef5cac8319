// Builds the package when npm installs or packs it from source. Plain JavaScript, since tsx may not be there yet.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;

// npm sets this while it builds a git dependency in a temporary clone.
if (env._PACOTE_NO_PREPARE_) unlinkClone();
// A global install leaves out the devDependencies.
if (!existsSync("node_modules/esbuild")) {
  npm("ci", "--include=dev", "--ignore-scripts", "--global=false", "--location=project", "--prefix=.");
}
npm("run", "build");

/**
 * The npm that builds the clone inherits --global, and so links the clone into the global folder. The first npm would
 * unpack the package through that link and then delete the clone, leaving nothing. This gives it back its empty folder.
 */
function unlinkClone() {
  const lib = process.platform === "win32" ? "" : "lib";
  const folder = join(env.npm_config_global_prefix ?? "", lib, "node_modules", env.npm_package_name);
  if (existsSync(folder) && lstatSync(folder).isSymbolicLink() && realpathSync(folder) === realpathSync(".")) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
}

function npm(...args) {
  const { status } = spawnSync(process.execPath, [env.npm_execpath, ...args], { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
