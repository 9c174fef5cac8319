import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { gitSpawnOptions, INERT_GIT } from "../util/git.js";
import { getOrMake } from "../util/lazy.js";

const answers = new Map<string, boolean>();

/** Whether git tracks a file. If it lies in a repository and git cannot say, it is taken to. */
export function isTracked(path: string): boolean {
  return getOrMake(answers, path, () => askGit(path));
}

function askGit(path: string): boolean {
  const folder = dirname(path);
  if (!isInRepository(folder)) return false;
  const args = ["-C", folder, ...INERT_GIT, "--literal-pathspecs", "ls-files", "--error-unmatch", path];
  return spawnSync("git", args, { ...gitSpawnOptions(), stdio: "ignore", timeout: 10_000 }).status !== 1;
}

function isInRepository(folder: string): boolean {
  return existsSync(join(folder, ".git")) || (dirname(folder) !== folder && isInRepository(dirname(folder)));
}
