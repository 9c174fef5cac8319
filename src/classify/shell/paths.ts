import { posix } from "node:path";
import { getOrMake } from "../../util/lazy.js";
import type { PathMention } from "../paths/resolve.js";
import { join, shortened } from "../paths/spelling.js";
import { pathsInCode } from "../programs/code.js";
import { type FileProgram, fileProgram, type WordUse } from "../programs/files.js";
import { IRREGULAR_PROGRAMS, looksLikePath, soughtNames } from "../programs/irregular.js";
import { unlistedPaths } from "../programs/unlisted.js";
import type { PathAccess } from "../types.js";
import { isNetworkUrl, parseScpAddress } from "../url.js";
import { unrooted } from "./folder.js";
import { type Option, parseOptions } from "./options.js";
import type { FileName, ShellCommand, ShellScript } from "./types.js";

interface ShellPath extends PathMention, FileName {
  readonly isSent: boolean;
}

const NAMED = new WeakMap<ShellCommand, readonly PathMention[]>();

const NOT_A_FILE = /^(?:-?$|\{\}$|[<>]\(|\/dev\/(?:null|std|fd\/|tty|tcp\/|udp\/)|&)/;
const UPLOADED_FILE = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)([^;]+)/;
const SUBSTITUTION = /^(?:\$\((?!pwd\))|`)/;

/** The paths that a script names, each once, with what it does to them. */
export function pathsInScript({ commands, sentFiles }: ShellScript): ShellPath[] {
  const sent = new Set(sentFiles.map(({ folder, written }) => `${folder}\0${written}`));
  const feedsReader = findFeeders(commands);
  const found = new Map<string, ShellPath>();
  for (const command of commands) {
    const { folder } = command;
    const mentions = [...(feedsReader(command) ? listedBy(command) : namedBy(command))];
    for (const { path, writes, keepsContent } of command.redirects) {
      mentions.push({
        written: path,
        access: writes ? "write" : "read",
        effect: writes && !keepsContent ? "replace" : undefined,
      });
    }
    for (const { written, access, effect, tentative } of mentions) {
      if (NOT_A_FILE.test(written)) continue;
      const name = `${folder}\0${written}`;
      const isSent = access !== "write" && sent.has(name);
      found.set(`${access} ${effect} ${tentative} ${name}`, {
        ...unrooted(written, folder),
        access,
        effect,
        tentative,
        isSent,
      });
    }
  }
  return [...found.values()];
}

/** The paths in the arguments of one command. */
export function namedBy(command: ShellCommand): readonly PathMention[] {
  return getOrMake(NAMED, command, () => findNamed(command));
}

function findNamed(command: ShellCommand): PathMention[] {
  const { program: name, args } = command;
  const program = fileProgram(name);
  if (program === undefined) {
    return IRREGULAR_PROGRAMS.get(name)?.(args) ?? unlistedPaths(command).concat(pathsInCode(command));
  }

  const words = args.filter((word, at) => !isPartOfOption(word, args[at - 1] ?? "", program));
  const { options, operands } = parseOptions(words, (option) => program.options.has(option));
  const inOptions = options.flatMap(({ name, value = "" }) => mention(value, program.options.get(name) ?? "text"));
  const hasScript = program.scriptUnless && !options.some(({ name }) => program.scriptUnless?.has(name));
  const files = hasScript ? operands.slice(1) : operands;
  const inOperands = (program.hasDestination ? transferPaths : operandPaths)(program, options, files);
  const { modifies, replacesUnless } = program;
  const replaces = replacesUnless !== undefined && !options.some(({ name }) => replacesUnless.has(name));
  return [
    // An option that names an output file, such as `curl -o`, replaces it. `sort -o a a` only reorders it.
    ...inOptions.map((path) => (files.includes(path.written) ? path : replacedIfWritten(path))),
    ...filesInScript(command).flatMap((file) => mention(file, "read")),
    ...inOperands.map(
      (path): PathMention => (modifies ? { ...path, effect: "modify" } : replaces ? replacedIfWritten(path) : path),
    ),
  ];
}

/** The files that a script for `sed` or `awk` reads by itself. */
export function filesInScript({ program, args }: ShellCommand): string[] {
  const pattern = fileProgram(program)?.readsInScript;
  return pattern ? Array.from(args.join("\n").matchAll(pattern), ([, file = ""]) => file) : [];
}

/** The paths, as written, that a command accesses in one of these ways. */
export function namedFor(command: ShellCommand, ...accesses: PathAccess[]): string[] {
  return namedBy(command).flatMap(({ access, written }) => (accesses.includes(access) ? written : []));
}

/** The name in `jq --arg name value`, or the suffix in macOS's `sed -i ''` and `sed -i .bak`. */
function isPartOfOption(word: string, previous: string, { pairs, suffixed }: FileProgram): boolean {
  return Boolean(pairs?.test(previous) || (suffixed?.test(previous) && /^(?:|\.bak|\.orig)$/.test(word)));
}

function replacedIfWritten(path: PathMention): PathMention {
  return path.access === "write" ? { ...path, effect: "replace" } : path;
}

function operandPaths(program: FileProgram, options: readonly Option[], files: readonly string[]): PathMention[] {
  const use = options.map(({ name }) => program.switches?.get(name)).find(Boolean) ?? program.operands;
  if (use === "search" && files.length === 0) return mention(".", use);
  return files.flatMap((file, at) => mention(file, program.hasArchive && at === 0 ? "write" : use));
}

function transferPaths(program: FileProgram, options: readonly Option[], files: readonly string[]): PathMention[] {
  const paths = files.map((file) => parseScpAddress(file)?.path ?? file);
  const given = options.find(({ name }) => program.options.get(name) === "write")?.value;
  const destination = given ?? (paths.length > 1 ? paths.pop() : undefined);
  const sources = paths.flatMap((path) => mention(path, program.operands));
  if (!destination) return sources;
  // `cp /tmp/a .` replaces `./a`.
  const folder = shortened(destination);
  const replaced = paths.map(
    (path): PathMention => ({ written: join(folder, posix.basename(path)), access: "write", tentative: true }),
  );
  return sources.concat(mention(destination, "write"), replaced);
}

function mention(word: string, use: WordUse): PathMention[] {
  if (use === "text") return /^file:/i.test(word) ? [{ written: word, access: "read" }] : [];
  if (use !== "upload") return isNetworkUrl(word) && !word.includes("..") ? [] : [{ written: word, access: use }];
  const written = UPLOADED_FILE.exec(word)?.[1];
  return written === undefined ? [] : [{ written, access: "read" }];
}

/** Finds the commands that print names for another to open: `find -exec cat`, `ls | xargs cat`, `cat $(ls)`. */
function findFeeders(commands: readonly ShellCommand[]): (command: ShellCommand) => boolean {
  if (commands.length < 2) return () => false;
  const readers = commands.filter(readsFiles);
  const feeders = new Set(readers.map(({ operandsFrom }) => operandsFrom));
  const hasReadLoop = commands.some(({ program }) => program === "read");
  // Where names pass through a substitution, a filter or a loop, any command may be their source.
  const isUntraced = readers.some(
    ({ args, operandsFrom }) =>
      (operandsFrom !== undefined && readsFiles(operandsFrom)) ||
      args.some((word) => SUBSTITUTION.test(word) || (hasReadLoop && word.startsWith("$"))),
  );
  return (command) => isUntraced || feeders.has(command);
}

function readsFiles({ program }: ShellCommand): boolean {
  const use = program === "tar" ? "copy" : fileProgram(program)?.operands;
  return use === "read" || use === "search" || use === "copy";
}

/** The paths whose names a command lists for another to open. They count as searched. */
function listedBy(command: ShellCommand): readonly PathMention[] {
  const { program, args } = command;
  const searched = (path: string): PathMention[] => mention(path, "search");
  if (program === "echo" || program === "printf") return args.filter(looksLikePath).flatMap(searched);
  const named = namedBy(command);
  if (program !== "find" && program !== "ls") return named;
  return [...named.map(({ written }) => written), ...soughtNames(args)].flatMap(searched);
}
