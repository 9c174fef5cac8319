import { hasWildcard } from "../glob.js";
import type { PathAccess, PathContext, PathEffect, PathUse, ResolvedPath } from "../types.js";
import type { Disk } from "./disk.js";
import { contentsOf, expandGlob } from "./expand.js";
import {
  expandHome,
  fromDriveRoots,
  isAbsolute,
  join,
  MAX_PATH_LENGTH,
  normalise,
  shortened,
  spellingsOf,
} from "./spelling.js";

export interface PathMention {
  readonly written: string;
  readonly access: PathAccess;
  /** By default, a path that is written or moved is modified. */
  readonly effect?: PathEffect | undefined;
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
  const effect = mention.effect ?? (access === "write" || access === "move" ? "modify" : undefined);
  const places = placesOf(written, context, disk);
  const matches = isGlob(written, inShell, places) ? matchesOf(places, access, disk) : undefined;
  const meant = matches ? places.concat(matches) : places;
  const taken = access === "copy" || access === "move" ? meant.filter((place) => place.exists) : undefined;
  const contents = taken && new Map(taken.map(({ real }) => [real, contentsOf(real, disk)]));
  return { argument, written, access, effect, inShell, places, matches, contents, candidates: candidatesOf(meant) };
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

function placesOf(written: string, context: PathContext, disk: Disk): ResolvedPath[] {
  const bases = context.bases.length > 0 ? context.bases : [process.cwd()];
  const placesFor = (spellings: readonly string[]): ResolvedPath[] => {
    const places: ResolvedPath[] = [];
    for (const spelling of spellings) {
      if (isAbsolute(spelling)) addPlace(places, spelling, true, disk);
      else for (const base of bases) addPlace(places, join(base, spelling), base === bases[0], disk);
      for (const path of fromDriveRoots(spelling, bases)) addPlace(places, path, false, disk);
    }
    return places;
  };
  const spellings = spellingsOf(written).map((spelling) => expandHome(spelling, context.home));
  if (spellings.includes(written)) return placesFor(spellings);
  // To some servers `$HOME`, `file:`, a quote or a final space is just part of a name.
  const verbatim = [...new Set([written, expandHome(written, context.home)])].filter(
    (each) => !spellings.includes(each),
  );
  return placesFor(spellings).concat(placesFor(verbatim).filter((place) => place.exists));
}

function addPlace(places: ResolvedPath[], absolute: string, likely: boolean, disk: Disk): void {
  const path = normalise(absolute);
  const { real, exists } = disk.locate(path);
  places.push({ path, real, exists, likely });
  if (!absolute.includes("..")) return;
  // Some servers drop `link/..` as text; the system follows the link first.
  const followed = disk.locate(absolute);
  if (followed.real !== real) places.push({ path: followed.real, ...followed, likely });
}

/** A shell always expands a wildcard. A server that finds a file named `[id].tsx` has no need to. */
function isGlob(written: string, inShell: boolean, places: readonly ResolvedPath[]): boolean {
  if (written.length > MAX_PATH_LENGTH || !hasWildcard(written)) return false;
  return inShell || !places.some((place) => place.exists);
}

function matchesOf(globs: readonly ResolvedPath[], access: PathAccess, disk: Disk): ResolvedPath[] {
  if (access === "inspect" || access === "use") return [];
  return globs.flatMap((glob) => [...(glob.exists ? [glob] : []), ...expandGlob(glob.path, disk)]);
}

function candidatesOf(places: readonly ResolvedPath[]): [string, ...string[]] {
  const paths = new Set<string>();
  for (const { path, real } of places) paths.add(path).add(real);
  return [...paths] as [string, ...string[]];
}

/** The real path of what a written path most likely means. */
export function likeliestRealPath({ places }: PathUse): string | undefined {
  return (places.find(({ exists }) => exists) ?? places[0])?.real;
}
