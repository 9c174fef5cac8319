import { posix } from "node:path";
import { isPrivateKey } from "../evidence/names.js";
import type { Repository } from "../evidence/repository.js";
import type { Survey } from "../evidence/survey.js";
import { isFixture, isLocalSettings, isServed } from "../taint/destinations/everyday.js";
import { clearanceOf, isLocalSession } from "../taint/destinations/judge.js";
import { isStored, type Outlet } from "../taint/destinations/outlet.js";
import { encodingOf } from "../util/encoding.js";
import { getOrMake } from "../util/lazy.js";
import type { Leak } from "./leaks.js";

type StoredOutlet = Extract<Outlet, { path: string }>;

const BACKUP = /(?:^|[._-])(?:bak|backup|old|orig|save|new|te?mp)(?:$|[._-])|~$/i;
const PEM = /\.pem$/i;
/** More values than this are not looked up, and so are not cleared. */
const MAX_VALUES = 2000;

/** Says which values the disk and git show to be going where they belong. */
export async function* clearancesFor(
  leaks: readonly Leak[],
  isStaged: boolean,
  survey: Survey,
): AsyncGenerator<string> {
  const groups = new Map<string, { outlet: StoredOutlet; values: Set<string>; isCopy: boolean }>();
  for (const { outlets, outgoing, finding } of new Map(leaks.map((leak) => [leak.outlets, leak])).values()) {
    for (const outlet of outlets.filter(isStored)) {
      if (outlet.kind === "file" && !outlet.isLocal) continue;
      const key = clearanceOf(outlet, "");
      const group = groups.get(key) ?? { outlet, values: new Set(), isCopy: true };
      groups.set(key, { ...group, isCopy: group.isCopy && finding.subject !== undefined });
      group.values.add(outgoing.value);
    }
  }
  const lines = [...new Set([...groups.values()].flatMap(({ values }) => [...values].flatMap(linesOf)))];
  const sessions = new Set(leaks.flatMap(({ outgoing }) => (isLocalSession(outgoing) ? outgoing.value : [])));
  const searches = new Map<Repository, Promise<Map<string, string[]>>>();

  for (const { outlet, values, isCopy } of groups.values()) {
    const { kind, path } = outlet;
    const repository = await survey.repositoryOf(
      (await survey.reader.stat(path))?.isDirectory() ? path : posix.dirname(path),
    );
    const isPrivate = kind === "file" && (await isPrivateFile(path, { isCopy, isStaged }, repository, survey));
    const bytes = kind === "file" && !isPrivate ? await survey.reader.read(path) : undefined;
    const text = bytes?.toString(encodingOf(bytes)) ?? "";
    for (const value of values) {
      const parts = linesOf(value);
      const isThere = parts.length > 0 && parts.every((part) => text.includes(part));
      const isScratch = sessions.has(value) && kind === "file" && !repository && !isServed(path);
      if (isPrivate || isThere || isScratch || (await isCommitted(parts, path, repository)))
        yield clearanceOf(outlet, value);
    }
  }

  /** A key that was committed in a secret file by mistake is no fixture, and may only stay in that file. */
  async function isCommitted(parts: readonly string[], target: string, repository?: Repository): Promise<boolean> {
    if (!repository || parts.length === 0) return false;
    const holders = await getOrMake(searches, repository, () => repository.findCommitted(lines.slice(0, MAX_VALUES)));
    const isFree = (file: string): boolean =>
      file === target || isFixture(file.slice(repository.root.length)) || !survey.circumstances.isSecretFile(file);
    return parts.every((part) => holders.get(part)?.some(isFree));
  }
}

/** True for a secret file that git does not track, and for local settings or a backup that git would never take. */
async function isPrivateFile(
  path: string,
  { isCopy, isStaged }: { isCopy: boolean; isStaged: boolean },
  repository: Repository | undefined,
  survey: Survey,
): Promise<boolean> {
  const name = posix.basename(path);
  const isSecretFile = survey.circumstances.mayHoldSecrets(path) || isPrivateKey(path) || PEM.test(path);
  if (!isSecretFile && !isLocalSettings(name) && !(isCopy && BACKUP.test(name))) return false;
  // Outside a project, `/srv/public/app/.env` says nothing of what is served.
  if (isServed(path.slice((repository?.root ?? posix.dirname(posix.dirname(path))).length))) return false;
  if (!repository) return true;
  if (await repository.tracks(path)) return false;
  return (isSecretFile && !isStaged) || repository.ignores(path);
}

/** A key of several lines may be indented or escaped differently from file to file. */
function linesOf(value: string): string[] {
  return value
    .split(/\r?\n|\\n/)
    .map((line) => line.trim())
    .filter(Boolean);
}
