import { lookupOf, setOf } from "../arguments/words.js";
import type { PathMention } from "../paths/resolve.js";
import { expandHome, isAbsolute, join } from "../paths/spelling.js";
import type { PathAccess } from "../types.js";
import { readCommandLine } from "./command-line.js";
import { readGitCommand } from "./git.js";

type Reader = (args: readonly string[]) => PathMention[];

const GIT_ACCESS = lookupOf<PathAccess>({
  read: "add diff show blame log commit apply am hash-object cat-file",
  search: "grep",
  write: "rm restore checkout",
  move: "mv",
});
const TAR_VALUED = setOf("-f --file -C --directory -T --files-from -X --exclude --exclude-from --transform -I");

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
  if (/^(?:[~/]|\.\.?(?:[\\/]|$)|[a-z]:[\\/]|\$\{?HOME\b)/i.test(word)) return !word.includes("\n");
  return !/[\s()<>|;=]|:\/\//.test(word) && /[\\/]|\.[a-z][\w-]{0,30}$|^\.[a-z]/i.test(word);
}

/** A path as seen from `folder`, both as written. */
export function from(folder: string | undefined, path: string): string {
  return folder === undefined || isAbsolute(expandHome(path, "/")) ? path : join(folder, path);
}

function tarPaths([first = "", ...rest]: readonly string[]): PathMention[] {
  // In `tar czf a.tgz`, the letters need no dash and their values follow.
  const letters = /^[a-z]+$/i.test(first) ? [...first].map((letter) => `-${letter}`) : undefined;
  const leading = letters?.flatMap((name) => (TAR_VALUED.has(name) ? [name, rest.shift() ?? ""] : name)) ?? [first];
  const { options, operands } = readCommandLine([...leading, ...rest], TAR_VALUED);
  const valuesOf = (pattern: RegExp): string[] => options.filter(({ name }) => pattern.test(name)).map((o) => o.value);
  const packs = valuesOf(/^(?:-[cru]|--create|--append|--update)$/).length > 0;
  const folder = valuesOf(/^(?:-C|--directory)$/).at(-1);
  const archives = mentions(valuesOf(/^(?:-f|--file)$/), packs ? "write" : "read");
  if (!packs) return [...archives, ...mentions(folder === undefined ? [] : [folder], "write")];
  const members = operands.map((operand) => from(folder, operand));
  return [...archives, ...mentions(members, "copy")];
}

function gitPaths(args: readonly string[]): PathMention[] {
  const { subcommand, folder, options, operands } = readGitCommand(args);
  const access = GIT_ACCESS.get(subcommand);
  if (access === undefined) return [];
  const words = subcommand === "grep" && !options.some(({ name }) => name === "-e") ? operands.slice(1) : operands;
  const files = options.filter(({ name }) => name === "-F" || name === "--file").map(({ value }) => value);
  // `HEAD:.env` is that file's content at a commit.
  const named = words.map((word) => word.replace(/^[^:]{2,}:/, ""));
  const paths = subcommand === "add" ? named : named.filter(looksLikePath);
  // Unstaging a key is how a mistake is mended.
  if (options.some(({ name }) => name === "--cached" || name === "--staged") && access === "write") return [];
  const placed = [...paths, ...files].map((path) => from(folder, path));
  return placed.map((written, at) => ({ written, access: access === "move" && at > 0 ? "write" : access }));
}

function ddPaths(args: readonly string[]): PathMention[] {
  return args
    .filter((word) => /^[io]f=/.test(word))
    .map((word) => ({ written: word.slice(3), access: word.startsWith("if") ? "read" : "write" }));
}

function findPaths(args: readonly string[]): PathMention[] {
  const words = args.filter((word) => !/^-[HLP]$/.test(word));
  const expression = words.findIndex((word) => /^[-(!]/.test(word));
  return mentions(expression === -1 ? words : words.slice(0, expression), "inspect");
}

function mentions(paths: readonly string[], access: PathAccess): PathMention[] {
  return paths.map((written) => ({ written, access }));
}
