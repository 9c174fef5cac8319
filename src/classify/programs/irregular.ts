import { hasWildcard } from "../glob.js";
import type { PathMention } from "../paths/resolve.js";
import { expandHome, isAbsolute, join, shortened } from "../paths/spelling.js";
import { readFind } from "../shell/find.js";
import { findOption, parseOptions, valuesOf } from "../shell/options.js";
import type { PathAccess } from "../types.js";
import { listOf, lookupOf } from "../words.js";
import { readGitCommand } from "./git.js";

type Reader = (args: readonly string[]) => PathMention[];

const GIT_ACCESS = lookupOf<PathAccess>({
  read: "diff show blame log commit apply am hash-object cat-file",
  search: "add grep",
  write: "rm restore checkout",
  move: "mv",
});
const TAR_VALUED = listOf("-f --file -C --directory -T --files-from -X --exclude --exclude-from --transform -I");

/** Programs whose arguments follow a grammar of their own. */
export const IRREGULAR_PROGRAMS: ReadonlyMap<string, Reader> = new Map([
  ["tar", tarPaths],
  ["gtar", tarPaths],
  ["bsdtar", tarPaths],
  ["git", gitPaths],
  ["dd", ddPaths],
  ["find", findPaths],
]);

/** True for a word that is a path on its own evidence: `./a`, `src/a`, `a.txt` or `.env`. */
export function looksLikePath(word: string): boolean {
  if (/\s/.test(word)) return false;
  if (/^(?:[~/]|\.\.?(?:[\\/]|$)|[a-z]:[\\/]|\$\{?HOME\b)/i.test(word)) return true;
  return !/[()<>|;=]|:\/\//.test(word) && /[\\/]|\.[a-z][\w-]{0,30}$|^\.[a-z]/i.test(word);
}

/** Gives paths as they are seen from `folder`, such as that of `git -C`. */
function seenFrom(folder: string | undefined): (path: string) => string {
  const start = folder && shortened(folder);
  return (path) => (!start || isAbsolute(expandHome(path, "/")) ? path : join(start, path));
}

function tarPaths([first = "", ...rest]: readonly string[]): PathMention[] {
  // In `tar czf a.tgz`, the letters need no dash and their values follow.
  const letters = /^[a-z]{1,16}$/i.test(first) ? [...first].map((letter) => `-${letter}`) : undefined;
  const leading = letters?.flatMap((name) => (TAR_VALUED.includes(name) ? [name, rest.shift() ?? ""] : name));
  const { options, operands } = parseOptions((leading ?? [first]).concat(rest), TAR_VALUED);
  const archives = valuesOf(options, "-f", "--file");
  const folders = valuesOf(options, "-C", "--directory");
  if (!findOption(options, "-c", "-r", "-u", "--create", "--append", "--update")) {
    return [...mentions(archives, "read"), ...mentions(folders, "write")];
  }
  const members = operands.map(seenFrom(folders.at(-1)));
  return [...mentions(archives, "write"), ...mentions(members, "copy")];
}

function gitPaths(args: readonly string[]): PathMention[] {
  const { subcommand, folder, options, operands } = readGitCommand(args);
  if (subcommand === "config") {
    return mentions(valuesOf(parseOptions(args, ["-f", "--file"]).options, "-f", "--file"), "read");
  }
  const access = GIT_ACCESS.get(subcommand);
  // Unstaging a key file undoes a slip, so it must not count as access to the key.
  if (access === undefined || (access === "write" && findOption(options, "--cached", "--staged"))) return [];
  const words = subcommand === "grep" && !findOption(options, "-e") ? operands.slice(1) : operands;
  const placed = seenFrom(folder);
  return words.concat(valuesOf(options, "-F", "--file")).map((word, at) => {
    // `HEAD:.env` is that file at a commit, and `fix/secrets` may be a branch.
    const path = word.replace(/^[^:]{2,}:/, "");
    const tentative = subcommand !== "add" && subcommand !== "mv" && !/^[~/.]|\.[a-z]\w*$/i.test(path);
    return { written: placed(path), access: access === "move" && at > 0 ? "write" : access, tentative };
  });
}

function ddPaths(args: readonly string[]): PathMention[] {
  return args
    .filter((word) => /^[io]f=/.test(word))
    .map((word) => ({
      written: word.slice(3),
      ...(word.startsWith("if") ? { access: "read" } : { access: "write", effect: "replace" }),
    }));
}

function findPaths(args: readonly string[]): PathMention[] {
  const roots = mentions(readFind(args).starts, "inspect");
  return args.includes("-delete") ? roots.concat(mentions(soughtNames(args), "write")) : roots;
}

/** The `a` of each `find -name a`. A wildcard says nothing about any one file. */
export function soughtNames(args: readonly string[]): string[] {
  return args.filter((name, at) => {
    const isExcluded = args[at - 2] === "!" || args[at - 2] === "-not" || args[at + 1] === "-prune";
    return /^-i?name$/.test(args[at - 1] ?? "") && !isExcluded && !hasWildcard(name);
  });
}

function mentions(paths: readonly string[], access: PathAccess): PathMention[] {
  return paths.map((written) => ({ written, access }));
}
