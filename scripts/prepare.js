// Builds the package when npm installs or packs it from source. Plain JavaScript, since tsx may not be there yet.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const { env } = process;

// To build a git dependency, npm runs a second npm in a temporary clone, which inherits --global. Unless told to copy,
// that one links the clone into the global folder, and the link is left dangling.
const isGlobal = env.npm_config_global === "true" || env.npm_config_location === "global";
if (isGlobal && env._PACOTE_NO_PREPARE_ && env.npm_config_install_links !== "true") {
  console.error("npm cannot install this from git globally without --install-links. Run the command again with it.");
  process.exit(1);
}

// A global install leaves out the devDependencies.
if (!existsSync("node_modules/esbuild")) {
  npm("ci", "--include=dev", "--ignore-scripts", "--global=false", "--location=project", "--prefix=.");
}
npm("run", "build");

function npm(...args) {
  const { status } = spawnSync(process.execPath, [env.npm_execpath, ...args], { stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}
