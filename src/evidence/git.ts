import { spawn } from "node:child_process";
import { gitSpawnOptions, INERT_GIT } from "../util/git.js";

/**
 * Commands that read the index and the objects, and no file of the work tree. `git status` and `git diff` do read
 * those, through the filters that a repository configures, and look into submodules.
 */
type Plumbing =
  "ls-files" | "diff-index" | "rev-parse" | "check-ignore" | "cat-file" | "grep" | "for-each-ref" | "rev-list";

export interface GitRun {
  /** The work tree's top. Naming it overrides `core.worktree`. */
  readonly root: string;
  readonly folder?: string;
  readonly signal: AbortSignal;
  /** Unlike an argument, it is not shown to other users of the machine. */
  readonly input?: string;
}

/** Gives git's output in pieces, split at null bytes. Status 1 means "none"; any other failure throws. */
export async function* runGit(command: Plumbing, args: readonly string[], run: GitRun): AsyncGenerator<string[]> {
  const { root, folder = root, signal, input } = run;
  const git = spawn("git", ["-C", folder, `--work-tree=${root}`, ...INERT_GIT, command, ...args], {
    ...gitSpawnOptions(),
    stdio: ["pipe", "pipe", "ignore"],
    killSignal: "SIGKILL",
    signal,
  });
  git.stdin.on("error", () => undefined).end(input);
  const ended = new Promise<number | null>((resolve) => git.on("close", resolve).on("error", () => resolve(null)));
  let rest = "";
  for await (const chunk of git.stdout.setEncoding("utf8")) {
    const pieces = (rest + chunk).split("\0");
    rest = pieces.pop() ?? "";
    yield pieces;
  }
  const status = await ended;
  if (status !== 0 && status !== 1) throw new Error(`git ${command} failed`);
  if (rest !== "") yield [rest];
}

export async function listFromGit(command: Plumbing, args: readonly string[], run: GitRun): Promise<string[]> {
  const batches: string[][] = [];
  for await (const pieces of runGit(command, args, run)) batches.push(pieces);
  return batches.flat();
}
