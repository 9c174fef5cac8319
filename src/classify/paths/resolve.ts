import { hasWildcard } from "../glob.js";
import type { PathAccess, PathContext, PathUse, Place } from "../types.js";
import type { Disk } from "./disk.js";
import { contentsOf, expandGlob } from "./expand.js";
import { expandHome, isAbsolute, join, normalise, shortened, spellingsOf } from "./spelling.js";

/** Longer text is no glob that anyone wrote. */
const MAX_GLOB_LENGTH = 1024;

export interface PathMention {
  readonly written: string;
  readonly access: PathAccess;
  /** True for a word that is a path only if there is such a file. */
  readonly tentative?: boolean;
}

/** Works out everything that a written path may mean. */
export function resolvePath(
  mention: PathMention & { readonly argument: string; readonly inShell: boolean },
  context: PathContext,
  disk: Disk,
): PathUse {
  const { argument, written, access, inShell } = mention;
  const places = placesOf(written, context, disk);
  const isGlob = written.length <= MAX_GLOB_LENGTH && hasWildcard(written) && !places.some((place) => place.exists);
  const matches = isGlob ? matchesOf(places, access, disk) : undefined;
  const meant = matches ? places.concat(matches) : places;
  const takesContents = access === "copy" || access === "move";
  const contents = takesContents ? meant.flatMap((place) => (place.exists ? contentsOf(place.real, disk) : [])) : [];
  return { argument, written, access, inShell, places, matches, contents, candidates: candidatesOf(meant) };
}

/** The context for paths that start from `folder`, such as a `cwd` argument or the target of a `cd`. */
export function within(folder: string, { home, bases }: PathContext): PathContext {
  const path = shortened(expandHome(spellingsOf(folder)[0] as string, home));
  return { home, bases: isAbsolute(path) ? [path] : bases.map((base) => join(base, path)) };
}

export function namesFile(written: string, { home, bases }: PathContext, disk: Disk): boolean {
  const path = expandHome(written, home);
  return isAbsolute(path) ? disk.isFile(path) : bases.some((base) => disk.isFile(join(base, path)));
}

function placesOf(written: string, context: PathContext, disk: Disk): Place[] {
  const places: Place[] = [];
  const bases = context.bases.length > 0 ? context.bases : [process.cwd()];
  const spellings = spellingsOf(written).map((spelling) => expandHome(spelling, context.home));
  for (const spelling of spellings) {
    if (isAbsolute(spelling)) addPlace(places, spelling, true, disk);
    else for (const base of bases) addPlace(places, join(base, spelling), base === bases[0], disk);
  }
  if (isAbsolute(written) || spellings.includes(written)) return places;
  // A server that knows nothing of `$HOME` or `file:` takes them for the names of folders.
  for (const base of bases) {
    const path = normalise(join(base, written));
    const found = disk.locate(path);
    if (found.exists) places.push({ path, ...found, likely: base === bases[0] });
  }
  return places;
}

function addPlace(places: Place[], absolute: string, likely: boolean, disk: Disk): void {
  const path = normalise(absolute);
  const { real, exists } = disk.locate(path);
  places.push({ path, real, exists, likely });
  if (!absolute.includes("..")) return;
  // Some servers drop `link/..` as text; the system follows the link first.
  const followed = disk.locate(absolute);
  if (followed.real !== real) places.push({ path: followed.real, ...followed, likely });
}

function matchesOf(globs: readonly Place[], access: PathAccess, disk: Disk): Place[] {
  return access === "inspect" || access === "use" ? [] : globs.flatMap((glob) => expandGlob(glob.path, disk));
}

function candidatesOf(places: readonly Place[]): [string, ...string[]] {
  const paths = new Set<string>();
  for (const { path, real } of places) paths.add(path).add(real);
  return [...paths] as [string, ...string[]];
}
