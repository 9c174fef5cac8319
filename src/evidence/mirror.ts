import { posix } from "node:path";
import { compileWildcard, hasWildcard } from "../classify/glob.js";
import { join } from "../classify/paths/spelling.js";
import { standsForContents } from "../classify/removal/rsync.js";
import type { Operation, Target } from "../classify/removal/types.js";
import { getOrMake } from "../util/lazy.js";
import type { Examination, Presence } from "./deletion.js";
import { examine } from "./entries.js";
import { type CompiledRule, compileRules, type Entry } from "./mirror-rules.js";
import { absolutePathOf } from "./places.js";

type Mirror = Extract<Operation, { kind: "mirror" }>;

/** What the sources have for one folder of the destination: for each name, those of its entries that are folders. */
type Offered = ReadonlyMap<string, readonly string[]>;

interface Comparison extends Examination {
  readonly rules: readonly CompiledRule[];
  readonly deletesExcluded: boolean;
}

/**
 * Examines what a mirror would delete at one of its targets, `place`. Only a folder that git looks after counts: any
 * other is taken for a deployment or a backup, whose stale files are meant to go.
 */
export async function examineMirror(
  mirror: Mirror,
  target: Target,
  place: string,
  examination: Examination,
): Promise<Presence> {
  const { survey } = examination;
  const offered = await offeredAtTop(mirror.sources, target, examination);
  if (!offered) return "found";
  const names = [...offered.keys()].filter(compileWildcard(posix.basename(place)));
  for (const name of mirror.sources.some(standsForContents) ? [undefined] : names) {
    const { real: path, exists } = survey.disk.locate(name ? join(posix.dirname(place), name) : place);
    const repository = exists ? await survey.repositoryOf(path) : undefined;
    if (!repository || (await repository.ignores(path))) continue;
    const rules = await compileRules(mirror.rules, target.folder, repository, examination);
    if (!rules) continue;
    const comparison = { ...examination, rules, deletesExcluded: mirror.deletesExcluded };
    const top = { path, parts: name ? [name] : [], isFolder: true };
    if (!name) await compareAll(top, offered, comparison);
    else if (!isExcluded(top, "source", comparison)) await compare(top, offered.get(name), comparison);
  }
  return "found";
}

async function compareAll({ path, parts }: Entry, offered: Offered, comparison: Comparison): Promise<void> {
  for (const inner of await comparison.survey.reader.list(path)) {
    const { name } = inner;
    const entry = { path: join(path, name), parts: [...parts, name], isFolder: inner.isDirectory() };
    await compare(entry, offered.get(name), comparison);
  }
}

/** `twins` is unset if no source has that name. */
async function compare(entry: Entry, twins: readonly string[] | undefined, comparison: Comparison): Promise<void> {
  const { survey, tally, rules } = comparison;
  if (twins && !isExcluded(entry, "source", comparison)) {
    if (entry.isFolder && twins.length > 0) await compareAll(entry, await offeredIn(twins, comparison), comparison);
    return;
  }
  if (isExcluded(entry, "destination", comparison) || (entry.isFolder && (await survey.isRebuildable(entry.path))))
    return;
  // A rule may spare a part of a folder that goes.
  if (entry.isFolder && rules.length > 0 && entry.parts.at(-1) !== ".git")
    return compareAll(entry, new Map(), comparison);
  const stats = await survey.reader.stat(entry.path);
  if (stats) await examine(entry.path, stats, "swept", survey, tally);
}

function isExcluded(entry: Entry, side: CompiledRule["side"], { rules, deletesExcluded }: Comparison): boolean {
  const first = rules.find(
    (rule) => (rule.side ?? (deletesExcluded ? "source" : side)) === side && rule.matches(entry),
  );
  return first?.includes === false;
}

/** Undefined if a source is missing, since rsync then deletes nothing. */
async function offeredAtTop(
  sources: readonly string[],
  { folder }: Target,
  examination: Examination,
): Promise<Offered | undefined> {
  const { start, survey } = examination;
  const opened: string[] = [];
  const named: string[] = [];
  for (const written of sources) {
    const path = absolutePathOf({ written, folder }, start);
    const paths = path === undefined ? [] : hasWildcard(written) ? await survey.reader.expand(path, false) : [path];
    const found = paths.filter((each) => survey.disk.locate(each).exists);
    if (found.length === 0) return undefined;
    for (const each of found) (standsForContents(written) ? opened : named).push(each);
  }
  const offered = await offeredIn(opened, examination);
  for await (const [path, stats] of survey.reader.statAll(named)) offer(offered, path, stats.isDirectory());
  return offered;
}

async function offeredIn(folders: readonly string[], { survey }: Examination): Promise<Map<string, string[]>> {
  const offered = new Map<string, string[]>();
  for (const folder of folders) {
    for (const entry of await survey.reader.list(folder)) offer(offered, join(folder, entry.name), entry.isDirectory());
  }
  return offered;
}

function offer(offered: Map<string, string[]>, path: string, isFolder: boolean): void {
  const folders = getOrMake(offered, posix.basename(path), () => []);
  if (isFolder) folders.push(path);
}
