import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { getOrMake } from "../util/lazy.js";

const answers = new Map<string, boolean>();

/** Whether git tracks a file. If it lies in a repository and git cannot say, it is taken to. */
export function isTracked(path: string): boolean {
  return getOrMake(answers, path, () => askGit(path));
}

function askGit(path: string): boolean {
  const folder = dirname(path);
  if (!isInRepository(folder)) return false;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name)));
  // Nothing of the repository's may run: not its file monitor, nor on Windows a git.exe in the working folder.
  const args = ["-C", folder, "-c", "core.fsmonitor=", "--literal-pathspecs", "ls-files", "--error-unmatch", path];
  return spawnSync("git", args, { cwd: dirname(process.execPath), env, stdio: "ignore", timeout: 10_000 }).status !== 1;
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
