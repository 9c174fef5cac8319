import { spawn } from "node:child_process";
import { dirname } from "node:path";

/**
 * Commands that read the index and the objects, and no file of the work tree. `git status` and `git diff` do read
 * those, through the filters that a repository configures, and look into submodules.
 */
type Plumbing =
  "ls-files" | "diff-index" | "rev-parse" | "check-ignore" | "cat-file" | "grep" | "for-each-ref" | "rev-list";

const SETTINGS = ["core.fsmonitor=", "core.hooksPath=/dev/null", "core.untrackedCache=false"];
const ENVIRONMENT = {
  GIT_OPTIONAL_LOCKS: "0",
  // A partial clone would fetch a missing object, with a program of its own choosing.
  GIT_NO_LAZY_FETCH: "1",
  GIT_ALLOW_PROTOCOL: "",
  LC_ALL: "C",
};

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
  const inherited = Object.entries(process.env).filter(([name]) => !/^GIT_/i.test(name));
  const options = ["-C", folder, `--work-tree=${root}`, "--no-pager", ...SETTINGS.flatMap((each) => ["-c", each])];
  const git = spawn("git", [...options, command, ...args], {
    // Windows looks for a program in the working folder first, so that must not be the repository.
    cwd: dirname(process.execPath),
    env: { ...Object.fromEntries(inherited), ...ENVIRONMENT },
    stdio: ["pipe", "pipe", "ignore"],
    windowsHide: true,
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
