import { isWithin, join, normalise } from "../classify/paths/spelling.js";
import type { Change, Operation, Target } from "../classify/removal/types.js";
import type { Examination, Presence } from "./deletion.js";
import { examine, preciousKind } from "./entries.js";
import { isGenerated } from "./names.js";
import { entryAt, FRESH_FOLDER, folderOf } from "./places.js";
import { hasContent, type Repository } from "./repository.js";
import type { Survey } from "./survey.js";
import type { RemovalTally } from "./tally.js";
import { bearsOn } from "./whereabouts.js";

/** The part of a work tree that a command works on. */
interface Reach {
  readonly repository: Repository;
  readonly folder: string;
  readonly pathspec: string;
  readonly isSaved: (path: string) => boolean;
}

const EVERY_UNTRACKED_FILE = { selection: [] as readonly string[], folders: true };

/** The repository or work tree that the line makes, where nothing is yet, and that a git command then works on. */
export function newTreeOf(target: Target, place: string, examination: Examination): string | undefined {
  const { removal, start, survey } = examination;
  const { operation, changesBefore, isPartial } = removal;
  const path = operation.kind === "worktree" ? normalise(place) : folderOf(target.folder, start);
  if (!/^(?:revert|clean|worktree)$/.test(operation.kind) || isPartial || !path) return undefined;
  // A work tree shares its branches with the user's repository.
  const keepsCommits = operation.kind !== "revert" || !operation.dropsCommits;
  const rootOf = (change: Change): string | undefined => {
    const { kind, mayBeSkipped } = change;
    const isTree = kind === "repository" ? !mayBeSkipped : kind === "clone" || (kind === "worktree" && keepsCommits);
    const root = isTree ? survey.pathOf(change, start) : undefined;
    return root && isWithin(path, root) && !survey.disk.locate(root).exists ? root : undefined;
  };
  const at = changesBefore.findLastIndex(rootOf);
  const making = changesBefore[at];
  const root = making && rootOf(making);
  if (!root) return undefined;
  // In a folder without `.git`, as one that is there although the clone has failed, git finds the repository around it.
  const mayLeaveBareFolder = (change: Change, index: number): boolean => {
    if (change.kind === "gone") return index > at && bearsOn(change, join(root, ".git"), examination);
    const makesFolder = making.kind !== "repository" && (change.kind === "folder" || change.kind === "copy");
    return makesFolder && isWithin(survey.pathOf(change, start) ?? "", root);
  };
  return changesBefore.some(mayLeaveBareFolder) ? undefined : root;
}

/** Examines what a git command would throw away for one pathspec, whose absolute path is `place`. */
export async function examineDiscard(target: Target, place: string, examination: Examination): Promise<Presence> {
  const { removal, start, survey, tally } = examination;
  const { operation, saved } = removal;
  if (removal.isTrackingStale) tally.keepStop();
  if (place.startsWith(FRESH_FOLDER)) return "found";
  const isWorktree = operation.kind === "worktree";
  const written = isWorktree ? place : folderOf(target.folder, start);
  const { real: folder, exists } = survey.disk.locate(written ?? place);
  const repository = exists ? await survey.repositoryOf(folder) : undefined;
  if (!repository || (isWorktree && repository.root !== folder)) return "astray";

  if (operation.kind === "branch") {
    await examineBranches(operation, repository, tally);
    return "found";
  }
  const pathspec = isWorktree ? "." : /^[~$]/.test(target.written) ? place : target.written;
  const named = entryAt(place, survey.disk);
  const isSaved = (path: string): boolean => saved !== undefined && (saved.isWholeTree || isWithin(path, folder));
  if (operation.kind !== "clean") {
    const tracked = await repository.list(folder, [], pathspec);
    await examineChanges(tracked, named, isSaved, repository, examination);
  }
  if (operation.kind === "revert" && operation.revision !== undefined) {
    const brought = await repository.listBroughtBy(operation.revision, folder, pathspec);
    const unsaved = [...brought].filter(([path]) => !(saved?.withUntracked && isSaved(path)));
    await examineOverwritten(new Map(unsaved), named, examination);
  }
  if (operation.kind === "clean" || isWorktree) {
    const listing = operation.kind === "clean" ? operation : EVERY_UNTRACKED_FILE;
    const paths = await listUntracked(listing, { repository, folder, pathspec, isSaved }, examination);
    const taken = paths.filter((path) => !(isWorktree && path === folder));
    for await (const [path, stats] of survey.reader.statAll(taken)) {
      await examine(path, stats, path === named ? "named" : "swept", survey, tally);
    }
  }
  return "found";
}

/** What `git clean` would find, once a stash or a commit before it has done its work. */
async function listUntracked(
  { selection, folders }: typeof EVERY_UNTRACKED_FILE,
  { repository, folder, pathspec, isSaved }: Reach,
  { removal: { saved }, survey, tally }: Examination,
): Promise<string[]> {
  const sparesIgnored = selection.includes("--exclude-standard") && !selection.includes("--ignored");
  // Git spares the ignored files in a folder that it cleans, so such a folder is listed file by file.
  const options = ["--others", ...selection, ...(folders && sparesIgnored ? [] : ["--directory"])];
  const listed = await repository.list(folder, options, pathspec);
  const isSettled = !saved || (await keepsIgnoreRules(repository, survey));
  if (!isSettled) tally.keepStop();
  const areFilesSaved = saved && isSettled;
  return listed
    .filter((path) => (path.endsWith("/") ? folders : !(areFilesSaved && isSaved(path))))
    .map((path) => path.replace(/\/$/, ""));
}

/** A stash takes a change to `.gitignore` with it, and leaves what that ignored to be cleaned. */
async function keepsIgnoreRules(repository: Repository, { reader }: Survey): Promise<boolean> {
  const files = await repository.list(repository.root, ["--cached", "--others", "--exclude-standard"], "*.gitignore");
  for await (const [path, stats] of reader.statAll(files))
    if ((await repository.stateOf(path, stats)) !== "committed") return false;
  return true;
}

async function examineBranches(
  { named, isListed }: Extract<Operation, { kind: "branch" }>,
  { branches }: Repository,
  tally: RemovalTally,
): Promise<void> {
  for (const branch of await branches.onlyCopiesAmong((name) => named.has(name) || isListed?.(name) === true)) {
    tally.target = named.has(branch) ? branch : "a listed branch";
    tally.lose("branch", branch);
  }
}

/** Examines what lies where a checkout writes its `blobs`, unless it holds the same. */
async function examineOverwritten(
  blobs: ReadonlyMap<string, string>,
  named: string,
  { survey, tally }: Examination,
): Promise<void> {
  for await (const [path, stats] of survey.reader.statAll([...blobs.keys()])) {
    if (await hasContent(path, stats, blobs.get(path) as string)) continue;
    await examine(path, stats, path === named ? "named" : "swept", survey, tally);
  }
}

/** A change to a tracked file is never the agent's own for sure: the file may have held the user's changes before. */
async function examineChanges(
  tracked: readonly string[],
  named: string,
  isSaved: (path: string) => boolean,
  repository: Repository,
  { removal: { operation }, survey, tally }: Examination,
): Promise<void> {
  const takesStaged = operation.kind !== "revert" || operation.staged;
  const isOwnRepository = await survey.isOwnFolder(join(repository.root, ".git"));
  if (operation.kind === "revert" && operation.dropsCommits && !isOwnRepository) tally.keepStop();
  for await (const [path, stats] of survey.reader.statAll(tracked)) {
    // A folder is a submodule, whose changes git leaves alone unless it is told or configured otherwise.
    if (stats.isDirectory()) tally.keepStop();
    const state = stats.isDirectory() || isSaved(path) ? "committed" : await repository.stateOf(path, stats);
    if (state === "committed" || (state === "staged" && !takesStaged)) continue;
    if ((await survey.isOwn(path, stats)) && (isOwnRepository || (await repository.isAdded(path)))) continue;
    const precious = preciousKind(path, survey);
    if (precious || (path !== named && !isGenerated(path.slice(path.lastIndexOf("/") + 1))))
      tally.lose(precious ?? "uncommitted", path);
    else tally.keepStop();
  }
}
