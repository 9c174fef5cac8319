import { statSync } from "node:fs";
import { posix } from "node:path";
import { hasWildcard } from "../classify/glob.js";
import { Disk } from "../classify/paths/disk.js";
import { expandGlob } from "../classify/paths/expand.js";
import { expandHome, isAbsolute, isWithin, join, MAX_PATH_LENGTH, normalise } from "../classify/paths/spelling.js";
import { MKTEMP, type Move, type Operand } from "../classify/removal/types.js";
import { unrooted } from "../classify/shell/folder.js";
import type { Site } from "../classify/types.js";
import { attempt } from "../util/errors.js";
import { isFolder } from "../util/files.js";

/** Stands for whatever `mktemp` makes in the same command. No real path holds a null byte. */
export const FRESH_FOLDER = "/\0mktemp";

const TOP_LEVEL = /^(?:\$\(git rev-parse --show-toplevel\)|`git rev-parse --show-toplevel`)(?=\/|$)/;
/** A name must follow, since the shell's value may be empty after all. The group is the default. */
const TEMP_FOLDER = /^(?:\$TMPDIR|\$\{TMPDIR(?::?-(\/[\w/]*)|:\?)?\})(?=\/\w)/;
/** What the shell would still replace: a variable, which may be empty, a substitution, a range or an extended glob. */
const UNRESOLVED = /[$`\0]|%\w+%|\{\}|\{\w+\.\.|[!@+*?]\(|^[(~]/;

/** Where a shell starts, and what `~` means to it. */
export interface Start {
  readonly home: string;
  /** Unset if only absolute paths can be placed. */
  readonly base: string | undefined;
}

/** Something that a move or a link puts at `to`. `from` is unset if the line does not say what. */
export interface Arrival {
  readonly from: string | undefined;
  readonly to: string;
  /** A wildcard for which nothing was found. */
  readonly unmatched?: string | undefined;
}

/** Each place in which a server's shell may start. */
export function startsOf({ home, bases }: Site): Start[] {
  return (bases.length > 0 ? bases : [undefined]).map((base) => ({ home, base }));
}

/** The absolute path or glob that an operand names. Undefined if the line does not tell. */
export function absolutePathOf(operand: Operand, start: Start): string | undefined {
  const { written, folder } = unrooted(operand.written, operand.folder);
  const named = written
    .replace(MKTEMP, "/mktemp")
    .replace(TOP_LEVEL, (text) => workTreeOf(start.base) ?? text)
    .replace(TEMP_FOLDER, (text, fallback?: string) => process.env.TMPDIR || (fallback ?? text));
  const path = expandHome(named, start.home);
  if (path === "" || path.length > MAX_PATH_LENGTH || UNRESOLVED.test(path)) return undefined;
  if (MKTEMP.test(written)) return inFreshFolder(path.slice("/mktemp".length));
  if (isAbsolute(path)) return isOnThisSystem(path) ? path : undefined;
  const from = folderOf(folder, start);
  if (from?.startsWith(FRESH_FOLDER)) return inFreshFolder(join(from.slice(FRESH_FOLDER.length), path));
  return from && join(from, path);
}

/** True for an operand that is read from the folder that the shell is in. */
export function needsFolder({ written }: Operand, start: Start): boolean {
  return absolutePathOf({ written }, { ...start, base: undefined }) === undefined;
}

/** Where the `cd` commands of a line lead. */
export function folderOf(folder: string | undefined, start: Start): string | undefined {
  const path = folder === undefined ? start.base : absolutePathOf({ written: folder }, start);
  return path && normalise(path);
}

/** Follows the links that lead to an entry. The entry itself is followed only if a slash or a dot ends the path. */
export function entryAt(path: string, disk: Disk): string {
  if (path.startsWith(FRESH_FOLDER)) return path;
  if (/\/\.{0,2}$/.test(path)) return disk.locate(path).real;
  return join(disk.locate(posix.dirname(path)).real, posix.basename(path));
}

/** Undefined if the destination is not known. */
export function arrivalsOf({ sources, destination }: Move, start: Start, disk = new Disk()): Arrival[] | undefined {
  const place = absolutePathOf(destination, start);
  if (place === undefined) return undefined;
  const to = entryAt(`${place}/`, disk);
  const isIntoFolder = isFolder(to);
  return sources.flatMap((source): Arrival[] => {
    const path = absolutePathOf(source, start);
    const paths = path && hasWildcard(path) ? expandGlob(normalise(path), disk).map((match) => match.path) : [];
    if (path === undefined || (hasWildcard(path) && paths.length === 0))
      return [{ from: undefined, to, unmatched: path }];
    return (paths.length > 0 ? paths : [path]).map((each) => {
      const from = entryAt(each, disk);
      return { from, to: isIntoFolder ? join(to, posix.basename(from)) : to };
    });
  });
}

export function overlap(one: string, other: string): boolean {
  return isWithin(one, other) || isWithin(other, one);
}

/** A path, then each folder above it. */
export function ancestorsOf(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === path || parent === "." ? [path] : [path, ...ancestorsOf(parent)];
}

/** Undefined where git would print nothing, which it also does in another user's repository. */
function workTreeOf(base: string | undefined): string | undefined {
  for (const folder of base === undefined ? [] : ancestorsOf(new Disk().locate(base).real)) {
    const owner = attempt(() => statSync(join(folder, ".git")).uid);
    if (owner !== undefined) return owner === (process.geteuid?.() ?? owner) ? folder : undefined;
  }
  return undefined;
}

function inFreshFolder(rest: string): string | undefined {
  return rest.includes("..") ? undefined : normalise(FRESH_FOLDER + rest);
}

/** A drive means nothing on Unix. On Windows, `/c/…` and `/tmp` are a shell's own inventions. */
function isOnThisSystem(path: string): boolean {
  return path.startsWith("/") !== (process.platform === "win32");
}
