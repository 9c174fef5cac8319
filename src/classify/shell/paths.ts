import { posix } from "node:path";
import { hasWildcard } from "../glob.js";
import type { PathMention } from "../paths/resolve.js";
import { join } from "../paths/spelling.js";
import { type CommandLine, readCommandLine } from "../programs/command-line.js";
import { type FileProgram, fileProgram, type WordUse } from "../programs/files.js";
import { IRREGULAR_PROGRAMS, looksLikePath } from "../programs/irregular.js";
import { unlistedPaths } from "../programs/unlisted.js";
import { isNetworkUrl, parseScpAddress } from "../url.js";
import type { ShellCommand, ShellScript } from "./types.js";

export interface ShellPath extends PathMention {
  readonly folder: string | undefined;
}

const NOT_A_FILE = /^(?:-?$|\{\}$|[<>]\(|\/dev\/(?:null|std|fd\/|tty|tcp\/|udp\/)|&)/;
const UPLOADED_FILE = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)([^;]+)/;
const XARGS_PROGRAM = /\bxargs(?: +-\S+(?: +[^\sa-z]\S*)?){0,8} +(\w+)/g;

/** The paths that a script names, each once, with what it does to them. */
export function pathsOf(script: ShellScript): ShellPath[] {
  const listsAreRead = readsListedFiles(script);
  const found = new Map<string, ShellPath>();
  for (const command of script.commands) {
    const { folder, redirects } = command;
    const named = listsAreRead ? namedOrListed(command) : namedBy(command);
    const redirected = redirects.map(
      ({ path, writes }) => ({ written: path, access: writes ? "write" : "read" }) as const,
    );
    for (const { written, access } of [...named, ...redirected]) {
      if (!NOT_A_FILE.test(written)) found.set(`${access}\0${folder}\0${written}`, { written, access, folder });
    }
  }
  return [...found.values()];
}

function namedBy({ program, args }: ShellCommand): PathMention[] {
  const listed = fileProgram(program);
  if (listed !== undefined) return listedPaths(listed, args);
  return IRREGULAR_PROGRAMS.get(program)?.(args) ?? unlistedPaths(program, args);
}

function listedPaths(program: FileProgram, args: readonly string[]): PathMention[] {
  const line = readCommandLine(args, program.options);
  const inOptions = line.options.flatMap(({ name, value }) => mention(value, program.options.get(name) ?? "text"));
  const hasScript = program.scriptUnless && !line.options.some(({ name }) => program.scriptUnless?.has(name));
  const operands = line.operands.slice(hasScript ? 1 : 0);
  if (program.hasDestination) return inOptions.concat(transferPaths(program, { ...line, operands }));
  const use = line.options.map(({ name }) => program.switches?.get(name)).find(Boolean) ?? program.operands;
  const searchesHere = use === "search" && operands.length === 0;
  return inOptions.concat((searchesHere ? ["."] : operands).flatMap((operand) => mention(operand, use)));
}

function transferPaths(program: FileProgram, { options, operands }: CommandLine): PathMention[] {
  const paths = operands.map((operand) => parseScpAddress(operand)?.path ?? operand);
  const given = options.find(({ name }) => program.options.get(name) === "write")?.value;
  const destination = given ?? (paths.length > 1 ? paths.pop() : undefined);
  const sources = paths.flatMap((path) => mention(path, program.operands));
  if (destination === undefined) return sources;
  // `cp /tmp/a .` writes `./a`.
  const isFolder = given !== undefined || /(?:^|\/)(?:\.{0,2}|~)$/.test(destination);
  const names = isFolder ? paths.map((path) => posix.basename(path)).filter((name) => !hasWildcard(name)) : [];
  const written = [destination, ...names.map((name) => join(destination || ".", name))];
  return sources.concat(written.flatMap((path) => mention(path, "write")));
}

function mention(word: string, use: WordUse): PathMention[] {
  if (use === "text") return /^file:/i.test(word) ? [{ written: word, access: "read" }] : [];
  if (use !== "upload") return isNetworkUrl(word) && !word.includes("..") ? [] : [{ written: word, access: use }];
  const written = UPLOADED_FILE.exec(word)?.[1];
  return written === undefined ? [] : [{ written, access: "read" }];
}

/** True if names that one command prints are opened by another: `find -exec cat`, `xargs cat`, `cat $(ls)`. */
function readsListedFiles({ source, commands }: ShellScript): boolean {
  if (commands.length < 2 || !/\{\}|xargs|\$\(|`/.test(source)) return false;
  const afterXargs = new Set(Array.from(source.matchAll(XARGS_PROGRAM), (match) => match[1]));
  return commands.some(({ program, args }) => {
    const use = program === "tar" ? "copy" : fileProgram(program)?.operands;
    if (use !== "read" && use !== "search" && use !== "copy") return false;
    return afterXargs.has(program) || args.some((word) => /^(?:\{\}$|\$\(|`)/.test(word));
  });
}

/** What a command lists counts as searched. */
function namedOrListed(command: ShellCommand): PathMention[] {
  const { program, args } = command;
  if (program === "echo" || program === "printf") return args.filter(looksLikePath).flatMap((w) => mention(w, "read"));
  const named = namedBy(command);
  if (program !== "find" && program !== "ls") return named;
  // Only names written in full: `find . -name "*"` says nothing about any one file.
  const sought = args.filter(
    (word, at) => /^-i?name$/.test(args[at - 1] ?? "") && isSought(args, at) && !hasWildcard(word),
  );
  return [...named.map(({ written }) => written), ...sought].flatMap((path) => mention(path, "search"));
}

function isSought(args: readonly string[], at: number): boolean {
  return args[at - 2] !== "!" && args[at - 2] !== "-not" && args[at + 1] !== "-prune";
}
