import type { Stats } from "node:fs";
import { posix } from "node:path";
import { join } from "../classify/paths/spelling.js";
import type { Loss } from "../classify/removal/types.js";
import { isDatabase, isGenerated, isLeftover } from "./names.js";
import type { Survey } from "./survey.js";
import type { RemovalTally } from "./tally.js";

/** How an entry is taken: `named` by the call itself, or `swept` up by a wildcard, a search or its folder. */
export type Taken = "named" | "swept";

/** The judgement of one entry and all that is in it: the agent's own, rebuildable, committed, or the only copy. */
export async function examine(
  path: string,
  stats: Stats,
  taken: Taken,
  survey: Survey,
  tally: RemovalTally,
): Promise<void> {
  if (!stats.isDirectory()) return examineFile(path, stats, taken, survey, tally);
  if (await survey.isRebuildable(path)) return;
  if (!(await survey.isOwn(path, stats))) {
    if (posix.basename(path) === ".git") return tally.lose("repository", path);
    tally.keepStop();
  }
  const paths = (await survey.reader.list(path)).map(({ name }) => join(path, name));
  for await (const [inner, innerStats] of survey.reader.statAll(paths)) {
    await examine(inner, innerStats, "swept", survey, tally);
  }
}

/** What makes a single file worth a question. */
export function preciousKind(path: string, survey: Pick<Survey, "isSecret">): Loss["kind"] | undefined {
  return isDatabase(path) ? "database" : survey.isSecret(path) ? "secret" : undefined;
}

async function examineFile(
  path: string,
  stats: Stats,
  taken: Taken,
  survey: Survey,
  tally: RemovalTally,
): Promise<void> {
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  const isNew = await survey.isOwn(path, stats);
  // A local clone and some package managers link to files that live on elsewhere.
  if ((isNew || stats.nlink > 1) && (await survey.isOwnFolder(folder))) return;
  if (await survey.isToolsCache(folder)) return;
  const [gitFolder] = /^.*?\/\.git(?=\/)/s.exec(path) ?? [];
  if (gitFolder) return taken === "named" || isGenerated(name) ? tally.keepStop() : tally.lose("repository", gitFolder);
  if (isGenerated(name) || ((await survey.isInOutput(folder)) && survey.isMadeByTool(path, name))) return;

  const repository = await survey.repositoryOf(folder);
  const state = await repository?.stateOf(path, stats);
  if (state === "committed") return taken === "named" && stats.isFile() ? undefined : tally.keepStop();
  // A tracked file that looks new has been rewritten, and may hold the user's changes too.
  if (isNew && (!repository || state === "untracked" || (await repository.isAdded(path)))) return;
  const precious = preciousKind(path, survey);
  const isSlight = taken === "named" || isLeftover(name) || stats.size === 0 || path.includes("/.cache/");
  if (!stats.isFile() || (isSlight && !precious)) return tally.keepStop();
  tally.lose(precious ?? (repository ? "uncommitted" : "unversioned"), path);
}
