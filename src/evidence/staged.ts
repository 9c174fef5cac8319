import { posix } from "node:path";
import { hasWildcard } from "../classify/glob.js";
import { compileShellName } from "../classify/paths/expand.js";
import { join } from "../classify/paths/spelling.js";
import type { Repository } from "./repository.js";
import type { Survey } from "./survey.js";

/** One `git add` or `git commit`. */
export interface Staging {
  readonly argument: string;
  readonly folder: string;
  /** False if it runs on another machine. */
  readonly isLocal: boolean;
  /** What it takes from the work tree. */
  readonly pathspecs: readonly string[];
  readonly takes: "tracked" | "unignored" | "all";
  /** True if it commits, which takes what is staged already too. */
  readonly commits: boolean;
  /** What earlier commands of the same call add to `.gitignore`, and take out of the index. */
  readonly ignored: readonly string[];
  readonly unstaged: readonly string[];
  /** True if one of them replaces or removes `.gitignore`. */
  readonly dropsIgnores: boolean;
}

export interface StagedFile {
  readonly path: string;
  /** Set if the index has other content than the work tree. */
  readonly readIndexed?: () => Promise<Buffer>;
}

/** The files whose new content a call's `git add` and `git commit` would take, each once. */
export async function* stagedFiles(
  stagings: readonly Staging[],
  survey: Survey,
): AsyncGenerator<[Staging, StagedFile]> {
  const seen = new Set<string>();
  for (const staging of stagings.filter(({ isLocal }) => isLocal)) {
    const folder = survey.disk.locate(staging.folder).real;
    const repository = await survey.repositoryOf(folder);
    const files = repository ? filesIn(repository, folder, staging, survey) : filesBeforeInit(folder, staging, survey);
    for await (const file of files) {
      if (!seen.has(file.path)) yield [staging, file];
      seen.add(file.path);
    }
  }
}

async function* filesIn(
  repository: Repository,
  folder: string,
  { pathspecs, takes, commits, ignored, unstaged, dropsIgnores }: Staging,
  survey: Survey,
): AsyncGenerator<StagedFile> {
  const list = async (options: readonly string[], specs: readonly string[]): Promise<string[]> =>
    specs.length === 0 ? [] : repository.list(folder, options, ...specs);
  const added = ignored.map((pattern) => `--exclude=${pattern}`);
  const exclusions = takes === "all" ? [] : ["--exclude-standard", ...added];
  const [tracked, untracked, leftOut, staged] = await Promise.all([
    list([], pathspecs),
    takes === "tracked" ? [] : list(["--others", ...exclusions], pathspecs),
    list([], unstaged).then((paths) => new Set(paths)),
    commits ? repository.listUncommitted() : [],
  ]);
  for (const path of untracked) yield { path };
  if (dropsIgnores && takes === "unignored") {
    const exposed = await list(["--others", "--directory", ...added], pathspecs);
    for (const path of exposed) if (survey.isSecret(path)) yield { path };
  }
  for await (const [path, stats] of survey.reader.statAll(tracked)) {
    if (!stats.isFile() || (leftOut.has(path) && takes === "tracked")) continue;
    if ((await repository.stateOf(path, stats)) !== "committed" && !(await staysOut(path))) yield { path };
  }
  for (const path of staged.filter((each) => !leftOut.has(each))) {
    const stats = await survey.reader.stat(path);
    const isAsIndexed = stats !== undefined && (await repository.stateOf(path, stats)) === "staged";
    yield isAsIndexed ? { path } : { path, readIndexed: () => repository.readIndexed(path) };
  }

  /** A file that has just left the index is added again unless it is ignored. */
  async function staysOut(path: string): Promise<boolean> {
    if (!leftOut.has(path) || takes === "all") return false;
    return (await repository.list(folder, ["--cached", "--ignored", ...exclusions], path)).length > 0;
  }
}

/** After a `git init` in the same call there is no repository to ask yet, so only the top folder is looked at. */
async function* filesBeforeInit(folder: string, staging: Staging, { reader }: Survey): AsyncGenerator<StagedFile> {
  if (!staging.pathspecs.some((pathspec) => /^(?:\.\/?|:\/)$/.test(pathspec))) return;
  const lines = (await reader.read(join(folder, ".gitignore")))?.toString().split(/\s+/) ?? [];
  const patterns = [...(staging.dropsIgnores ? [] : lines), ...staging.ignored].map((line) => posix.basename(line));
  const isIgnored = (name: string): boolean =>
    patterns.some(
      (pattern) => pattern === name || (hasWildcard(pattern) && [name, `_${name}`].some(compileShellName(pattern))),
    );
  for (const entry of await reader.list(folder)) {
    if (entry.isFile() && !isIgnored(entry.name)) yield { path: join(folder, entry.name) };
  }
}
