import type { SqlStatement } from "../sql/types.js";

/** One program invocation, with quotes resolved and wrappers such as `sudo` or `xargs` peeled off. */
export interface ShellCommand {
  /** The program's name in lower case, without its folder or `.exe`. Empty for a bare redirection. */
  readonly program: string;
  /** Variables and substitutions keep their source text, such as `$HOME`. */
  readonly args: readonly string[];
  /** The command as one line, for people and for deny expressions. */
  readonly text: string;
  readonly redirects: readonly Redirect[];
  /** Where earlier `cd` commands of the same script lead, as written. */
  readonly folder?: string;
}

export interface Redirect {
  readonly writes: boolean;
  readonly path: string;
}

export interface ShellScript {
  readonly source: string;
  /** Every command that may run, however deeply it is nested or wrapped. */
  readonly commands: readonly ShellCommand[];
  /** SQL handed to a database client. */
  readonly statements: readonly SqlStatement[];
  /** False if some part could not be parsed; `commands` then holds a best guess. */
  readonly understood: boolean;
}
