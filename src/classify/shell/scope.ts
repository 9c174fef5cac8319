import { posix } from "node:path";
import { exert } from "../../util/effort.js";
import { inFolder, type ShellProcess } from "./folder.js";
import type { ShellFunction } from "./functions.js";
import type { ClientStatement, FileName, Redirect, ShellCommand } from "./types.js";

/** How deeply substitutions, subshells, wrappers and inner scripts may nest. */
export const MAX_DEPTH = 64;

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
const SUBSTITUTION = /^\s*[$`(]/;

/** A tree, so that joining the files of two pieces of data copies nothing. */
export type Files = FileName | readonly Files[];

/** What is known of the data in a pipe, a file, a variable or a word. */
export interface Data {
  /** Its text, if the script spells that out. */
  readonly text?: string;
  /** The fixed part of each line, where `sed`, `awk` or `find` builds it around unknown names. */
  readonly template?: string;
  /** The command that fetched it from the network. */
  readonly download?: ShellCommand;
  /** The text that the script spells out before and after a download. */
  readonly aroundDownload?: string;
  /** The files whose content went into it. */
  readonly files?: Files;
  /** The command that printed it. */
  readonly producer?: ShellCommand;
  /** True if the value of a variable or a substitution went into its text. */
  readonly resolved?: boolean;
  /** True if its text is only one of the values that it may have. */
  readonly isGuess?: boolean;
  /** For a variable: the shell that set it. Another sees it only if it was exported. */
  readonly setIn?: object;
  /** For a variable: differs from one value to the next. */
  readonly version?: symbol;
  readonly definition?: ShellFunction;
  /** For an array, or the variable of a `for` loop: its values. */
  readonly choices?: readonly string[];
}

export interface Word extends Data {
  readonly text: string;
  /** The text before variables and substitutions were resolved. Empty for the further words that one becomes. */
  readonly written: string;
  /** For `<(…)`: what the file that it names holds. */
  readonly file?: Data;
}

export type Syntax = "bash" | "windows";

/** What has been learnt so far about one whole script. */
export interface ScriptState {
  readonly commands: ShellCommand[];
  readonly statements: ClientStatement[];
  /** The files whose content has gone to another machine. */
  readonly sent: Files[];
  /** Functions are here too, as `name()`. */
  variables: Map<string, Data>;
  /** The variables set in the branches that are being read. */
  readonly assigned: string[];
  /** The commands whose innermost branch has not ended yet. */
  readonly inOpenBranches: ShellCommand[];
  /** The variables that have been set to a path from `$PWD` since the last `cd`. */
  holdOwnFolder: Set<string>;
  /** Reads the traps and functions that wait for the end of the script. */
  readonly deferred: (() => void)[];
  /** Files that the script writes, by their path from where it starts. */
  readonly files: Map<string, Data>;
  readonly readScript: (source: string, scope: Scope, syntax: Syntax) => Data;
  understood: boolean;
  exceedsLimits: boolean;
  /** Characters that may still be read or produced, beyond the source itself. */
  budget: number;
  /** How many syntax nodes are being walked, one inside another. */
  openNodes: number;
}

/** The surroundings of one command. */
export interface Scope {
  readonly state: ScriptState;
  readonly depth: number;
  readonly shell: ShellProcess;
  /** Stands for the shell and its subshells, which share their variables. */
  readonly interpreter: object;
  /** True inside code whose text, or whose further operands, are a guess. */
  readonly isGuess: boolean;
  readonly stdin: Data;
  /** The `NAME=value` words in front of the command. */
  readonly assignments?: readonly string[];
  readonly after?: ShellCommand | undefined;
  readonly redirects: readonly Redirect[];
  readonly servesGroup?: boolean;
  readonly isCaptured?: boolean;
  readonly via: readonly string[];
  readonly operandsFrom: ShellCommand | undefined;
  readonly functionName: string | undefined;
  /** The arguments of the function that is running, as far as they are known. */
  readonly parameters: Word[];
  /** What the local variables of that function hide; once it has returned, their own last values. */
  readonly shadowed?: Map<string, Data>;
  readonly isInTrap?: boolean;
  /** True where `set -e` may have no effect, as in a condition or a list. */
  readonly survivesErrors?: boolean;
  readonly forked: boolean;
}

export const UNKNOWN: Data = {};

export function literal(text: string): Word {
  return { text, written: text };
}

/** Charges work to the script's budget, which keeps parsing linear. False if there is not enough left. */
export function spend(scope: Scope, characters: number): boolean {
  const { state } = scope;
  if (scope.depth > MAX_DEPTH || characters > state.budget) {
    state.exceedsLimits = true;
    return false;
  }
  state.budget -= characters;
  exert(1 + characters / 50);
  return true;
}

/** The data, or only its origin if the budget does not cover another copy of its text. */
export function withinBudget(data: Data, scope: Scope): Data {
  return spend(scope, knownText(data)?.length ?? 0) ? data : { download: data.download, files: data.files };
}

/** The scope of a child process, whose `cd` does not move its parent, and whose `continue` leaves no loop around it. */
export function subshell(scope: Scope): Scope {
  return { ...scope, depth: scope.depth + 1, shell: { ...scope.shell, isInLoop: false } };
}

/** A download that is only spliced into code, as in `sh -c "echo $(curl …)"`, is judged when that code is parsed. */
export function isDownloadedCode(code: Data | undefined): boolean {
  return code?.download !== undefined && (code.text === undefined || SUBSTITUTION.test(code.text));
}

/** As much of the data as the script spells out. */
export function knownText({ text, aroundDownload }: Data): string | undefined {
  return text ?? aroundDownload;
}

/** The output of two commands in a row. If one prints a download, the other's text must not pass for the whole. */
export function concatenate(first: Data, second: Data): Data {
  if (first === UNKNOWN) return second;
  const [start, end] = [knownText(first), knownText(second)];
  const text = start === undefined ? end : start + (end ?? "");
  return {
    ...(isDownloadedCode(first) || isDownloadedCode(second) ? { aroundDownload: text } : { text }),
    download: first.download ?? second.download,
    files: joinFiles([first.files, second.files]),
    producer: second.producer,
    resolved: first.resolved || second.resolved,
    isGuess: true,
  };
}

export function joinFiles(parts: readonly (Files | undefined)[]): Files | undefined {
  const known = parts.filter((part) => part !== undefined);
  return known.length > 1 ? known : known[0];
}

/** A file, and those that the script has copied into it. */
export function filesIn(written: string, scope: Scope): Files {
  const { files } = scope.state;
  const name = { written, folder: scope.shell.folder };
  const copied = files.size > 0 ? files.get(fileKey(written, scope))?.files : undefined;
  return copied ? [name, copied] : name;
}

export function readFile(word: Word, scope: Scope): Data {
  const { files } = scope.state;
  return withinBudget(
    word.file ?? (files.size > 0 ? files.get(fileKey(word.text, scope)) : undefined) ?? UNKNOWN,
    scope,
  );
}

/** What an interpreter reads for its script operand. Without one, that is standard input. */
export function readScriptOperand(operand: Word | undefined, scope: Scope): Data {
  return !operand || STANDARD_INPUT.test(operand.text) ? scope.stdin : readFile(operand, scope);
}

export function writeFile(path: string, data: Data, scope: Scope): void {
  if (data.text === undefined && !data.download && !data.files) return;
  const { files } = scope.state;
  const key = fileKey(path, scope);
  // Earlier content is kept: the write may append, or lie in a branch that is not taken.
  if (!key.startsWith("/dev/")) files.set(key, concatenate(files.get(key) ?? UNKNOWN, data));
}

function fileKey(path: string, { shell }: Scope): string {
  return posix.normalize(inFolder(path, shell.folder).replaceAll("\\", "/"));
}

/** The operator comes with its descriptor, as in `2>`. */
export function redirectOf(operator: string, path: string): Redirect {
  const redirect = { writes: operator.includes(">"), path, ...(operator.startsWith("2") && { takesErrors: true }) };
  return />>|<>/.test(operator) ? { ...redirect, keepsContent: true } : redirect;
}
