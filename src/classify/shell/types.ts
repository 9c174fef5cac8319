import type { SqlStatement } from "../sql/types.js";
import type { Environment } from "./environment.js";
import type { Route } from "./route.js";

/**
 * One program invocation, with quotes resolved and wrappers such as `sudo` or `xargs` peeled off. The wrapper is a
 * command of its own, whose `args` stop where the inner command starts.
 */
export interface ShellCommand extends Position {
  /** The program's name in lower case, without its folder or `.exe`. Empty for a bare redirection. */
  readonly program: string;
  /**
   * Variables and substitutions keep their source text, such as `$HOME`, unless the script itself gives their value.
   */
  readonly args: readonly string[];
  /** The program and its arguments, with no variable or substitution resolved. */
  readonly written: readonly string[];
  /** The command as one line, for people and for deny expressions. */
  readonly text: string;
  readonly redirects: readonly Redirect[];
  /** True for the redirections of `{ a; b; } > file` or of a loop, which stand before the commands that they serve. */
  readonly servesGroup?: boolean;
  /** True inside `$(…)`, where its output becomes a word and is not shown. */
  readonly isCaptured?: boolean;
  /** For a command in a branch, the index of the first command that may run without it. */
  readonly branchEnd?: number;
  /** True if its arguments may well be others, as where a variable is set in only one branch. */
  readonly argsAreGuess?: boolean;
  /** Set if it does not run on the shell's own machine. */
  readonly machine?: Machine;
  /** The command that took it to that machine, such as `ssh` or `docker run`. */
  readonly carrier?: ShellCommand | undefined;
  /** The words of the wrappers that change who runs it, where, or on what: `sudo`, `ssh host`, `find . -exec`. */
  readonly via: readonly string[];
  /** The command that supplies further operands, through `xargs`, `find -exec` or a PowerShell pipeline. */
  readonly operandsFrom?: ShellCommand;
  /** The command whose output it gets on standard input. */
  readonly pipedFrom?: ShellCommand;
  /** The command that downloads the code which this one runs. */
  readonly runsDownload?: ShellCommand;
  /** What the script exports before it, and what it or its wrappers are given, as in `env A=1 make`. */
  readonly environment: Environment;
  /** The command before `&&`, without whose success this one does not run. */
  readonly after?: ShellCommand;
  /** For an interpreter other than a shell, or a client of MongoDB or Redis: the code on its standard input. */
  readonly code?: string;
  /** True for a function's call to itself in a new process. */
  readonly forksItself: boolean;
}

/** Where a command runs. */
export interface Position {
  /** Where earlier `cd` commands of the same script lead, as written, if they all run and succeed. */
  readonly folder?: string;
  /** True if it may well run in another folder, as after `make && cd dist;` or in a trap. */
  readonly folderIsGuess?: boolean;
  readonly route: Route;
}

/** `disposable` is a new container that shares no files with anything. */
export type Machine = "other" | "disposable";

export interface Redirect {
  readonly writes: boolean;
  /** True for `>>` and `<>`, which write without emptying the file first. */
  readonly keepsContent?: boolean;
  /** True for `2>`, which leaves standard output where it was. */
  readonly takesErrors?: boolean;
  readonly path: string;
}

/** A file as a command names it, and where earlier `cd` commands lead. */
export interface FileName {
  readonly written: string;
  readonly folder: string | undefined;
}

export interface ClientStatement extends SqlStatement {
  readonly client: ShellCommand;
  /** The SQLite or DuckDB file to which its changes are confined, if there is one. */
  readonly databaseFile?: string | undefined;
}

export interface ShellScript {
  readonly source: string;
  /** Every command that may run, however deeply it is nested or wrapped. */
  readonly commands: readonly ShellCommand[];
  /** SQL handed to a database client. */
  readonly statements: readonly ClientStatement[];
  /** The files whose content goes to another machine: as an upload, or through pipes, substitutions and copies. */
  readonly sentFiles: readonly FileName[];
  /** Where its `cd` commands leave the shell. */
  readonly finalFolder?: string | undefined;
  /** False if some part could not be parsed; `commands` then holds a best guess. */
  readonly understood: boolean;
  /** True if some part was left unread because it nests too deeply or expands too far. */
  readonly exceedsLimits: boolean;
}
