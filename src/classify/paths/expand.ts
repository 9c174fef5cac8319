import { compileWildcard, hasWildcard } from "../glob.js";
import type { ResolvedPath } from "../types.js";
import type { Disk } from "./disk.js";
import { join } from "./spelling.js";

/** What an absolute glob matches on disk. */
export function expandGlob(glob: string, disk: Disk): ResolvedPath[] {
  const parts = glob.split("/");
  const first = parts.findIndex(hasWildcard);
  if (first === -1) return [];
  const path = parts.slice(0, first).join("/") || "/";
  let places: ResolvedPath[] = [{ path, ...disk.locate(path), likely: true }];
  for (const part of parts.slice(first)) {
    const matches = compileShellName(part);
    places = places.flatMap((folder) => entriesOf(folder, matches, disk));
    if (places.length === 0) break;
  }
  return places;
}

/** Matches a file name as a shell does: a wildcard does not stand for a leading dot. */
export function compileShellName(pattern: string): (name: string) => boolean {
  // Classes such as `[[:alpha:]]` are taken for any character.
  const matches = compileWildcard(pattern.replace(/\[[!^]?\[:\w+:\]\]/g, "?"));
  return (name) => name === pattern || ((!name.startsWith(".") || pattern.startsWith(".")) && matches(name));
}

/** A folder's entries and those of its subfolders: far enough to get from a home folder to `.ssh/id_rsa`. */
export function contentsOf(folder: string, disk: Disk): string[] {
  const entries = disk.list(folder);
  const below = entries
    .filter((entry) => entry.isDirectory())
    .map((entry) => join(folder, entry.name))
    .flatMap((inner) => disk.list(inner).map((entry) => join(inner, entry.name)));
  return entries.map((entry) => join(folder, entry.name)).concat(below);
}

function entriesOf(folder: ResolvedPath, matches: (name: string) => boolean, disk: Disk): ResolvedPath[] {
  return disk
    .list(folder.real)
    .filter((entry) => matches(entry.name))
    .map((entry) => {
      const here = join(folder.real, entry.name);
      const real = entry.isSymbolicLink() ? disk.locate(here).real : here;
      return { path: join(folder.path, entry.name), real, exists: true, likely: true };
    });
}
