import { posix } from "node:path";
import { codeOf } from "../programs/code.js";
import { readGitCommand } from "../programs/git.js";
import { findOption, parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { setOf } from "../words.js";
import { gitFolderOf } from "./git.js";
import { type Change, type Move, UNKNOWN_OPERAND } from "./types.js";

const MOVES = /^(?:g?mv|move|move-item|mi|ren|rename-item)$/;
const COPIES = /^(?:g?cp|copy|copy-item)$/;
const ARCHIVE = /\.(?:zip|tgz|tar(?:\.\w+)?)$/;
const MOVE_IN_CODE = /\b(?:shutil\.move|os\.rename|renameSync)\(["']([^"'\n]{1,500})["'], ?["']([^"'\n]{1,500})["']/;
const BRINGS_NO_FILE =
  setOf(`cd pushd popd set export mkdir mktemp rm ls echo printf cat head tail wc grep pwd which touch stat
  file du date sleep test [ true false local trap sqlite3 duckdb`);
const RENAMES = setOf("gzip gunzip pigz bzip2 bunzip2 xz unxz lzma zstd compress rename mmv");
const DESTINATION = ["-t", "--target-directory"];

/** What a command moves, links or copies. */
export function readMove(command: ShellCommand): Move | undefined {
  const { program, args, folder } = command;
  if (program === "git") return readGitMove(command);
  const kind = kindOfMove(command);
  if (!kind) return readPacking(command) ?? readCodeMove(command);
  const words = args.filter((arg) => !/^-(?:path|literalpath|destination|newname|force)$|^\/y$/i.test(arg));
  const { options, operands } = parseOptions(words, program === "rsync" ? [] : DESTINATION);
  const given = findOption(options, ...DESTINATION)?.value;
  const isFed = command.operandsFrom !== undefined || command.argsAreGuess;
  const paths = given === undefined ? [...operands] : [...operands, given];
  if (paths.length === 1 && !isFed) paths.push(".");
  const move = moveOf(isFed ? [UNKNOWN_OPERAND, ...paths] : paths, folder, kind);
  return move && { ...move, isRelativeToLink: kind === "link" && !findOption(options, "-r", "--relative") };
}

/** True if it may put a file of the user's where the disk shows none, as `gunzip` or `cp -l` would. A copy is not that file. */
export function mayBringFile({ program, args }: ShellCommand): boolean {
  if (program === "cp") return args.some((arg) => /^(?:-\w{0,8}[ls]|--link|--sym)/.test(arg));
  return !BRINGS_NO_FILE.has(program);
}

/** True if it may put a file under another name, in a way that `readMove` does not follow. */
export function renamesFiles({ program }: ShellCommand): boolean {
  return RENAMES.has(program);
}

/** True for a command that writes the user's uncommitted work anew, so that it looks freshly made. */
export function restoresWork({ program, args }: ShellCommand): boolean {
  const git = program === "git" ? readGitCommand(args) : undefined;
  return git?.subcommand === "stash" && /^(?:pop|apply|branch)$/.test(git.operands[0] ?? "");
}

/** True for `sed -i` and its kin on files that the line does not name. Each is replaced by a new file. */
export function rewritesUnnamedFiles({ program, args, operandsFrom }: ShellCommand): boolean {
  const isInPlace = /^(?:g?sed|perl|ruby)$/.test(program) && args.some((arg) => /^(?:-\w{0,3}i|--in-place)/.test(arg));
  return isInPlace && (operandsFrom !== undefined || /[$`]/.test(args.at(-1) ?? ""));
}

/** Where a command makes something new, which a later one in the line may remove again. */
export function foldersMadeBy({ program, args, folder }: ShellCommand): Change[] {
  const made = (kind: Change["kind"], paths: readonly string[]): Change[] =>
    paths.map((written) => ({ kind, written, folder }));
  if (program === "mkdir") return made("folder", parseOptions(args, ["-m"]).operands);
  if (program === "cp" || (program.startsWith("python") && args[1] === "venv"))
    return made("copy", parseOptions(args).operands.slice(-1));
  const git = program === "git" ? readGitCommand(args) : undefined;
  if (!git || git.folder !== undefined || findOption(git.options, "-h", "--help")) return [];
  const [first, name = posix.basename(first ?? "", ".git")] = git.operands;
  if (git.subcommand === "init") return [...made("folder", git.operands), ...made("repository", [first ?? "."])];
  if (git.subcommand === "worktree" && first === "add") return made("worktree", git.operands.slice(1, 2));
  return git.subcommand === "clone" ? made("clone", [name]) : [];
}

/** The files that get the present time, as a mark for `find -newer`. */
export function filesTouchedBy({ program, args, folder }: ShellCommand): Change[] {
  const isPlain = program === "touch" && !args.some((arg) => arg.startsWith("-"));
  return isPlain ? args.map((written) => ({ kind: "touched", written, folder })) : [];
}

function kindOfMove({ program, args }: ShellCommand): Move["kind"] | undefined {
  if (MOVES.test(program) || (program === "rsync" && args.includes("--remove-source-files"))) return "move";
  return program === "ln" ? "link" : COPIES.test(program) ? "copy" : undefined;
}

function readGitMove(command: ShellCommand): Move | undefined {
  const { subcommand, operands } = readGitCommand(command.args);
  const paths = subcommand === "worktree" && operands[0] === "move" ? operands.slice(1) : undefined;
  return paths || subcommand === "mv" ? moveOf(paths ?? operands, gitFolderOf(command), "move") : undefined;
}

/** `tar --remove-files` and `zip -m` move files into an archive. */
function readPacking({ program, args, folder }: ShellCommand): Move | undefined {
  const removes =
    program === "tar" ? args.includes("--remove-files") : program === "zip" && args.some((arg) => /^-\w*m/.test(arg));
  const archive = removes ? args.find((arg) => ARCHIVE.test(arg)) : undefined;
  return archive === undefined ? undefined : moveOf([UNKNOWN_OPERAND, archive.replace(/^--file=/, "")], folder, "move");
}

function readCodeMove(command: ShellCommand): Move | undefined {
  const [, from, to] = MOVE_IN_CODE.exec(codeOf(command).join("\n")) ?? [];
  return from && to ? moveOf([from, to], command.folder, "move") : undefined;
}

function moveOf(paths: readonly string[], folder: string | undefined, kind: Move["kind"]): Move | undefined {
  const sources = paths.map((path) => ({ written: path.replaceAll("\\", "/"), folder }));
  const destination = sources.pop();
  return destination && { sources, destination, kind };
}
