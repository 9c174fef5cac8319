import type { ShellScript } from "./shell/types.js";
import type { SqlStatement } from "./sql/types.js";

export type ArgumentKind = "path" | "command" | "sql" | "url" | "text" | "unclassified";

/** One string in a call's arguments, at any depth. */
export interface Argument {
  /** Where it stands, such as `edits[0].oldText`. */
  readonly name: string;
  /** The nearest object key, such as `oldText`. */
  readonly key: string;
  readonly value: string;
  /** `url` also covers a bare host. */
  readonly kind: ArgumentKind;
}

export interface CommandUse {
  readonly argument: string;
  readonly script: ShellScript;
  /** True for an unclassified argument that merely reads as a command. */
  readonly guessed: boolean;
}

export interface SqlUse {
  readonly argument: string;
  readonly statements: readonly SqlStatement[];
  /** True for an unclassified argument that merely reads as SQL. */
  readonly guessed: boolean;
}

export interface PathUse {
  readonly argument: string;
  readonly written: string;
  /** Every absolute, normalised path that it may mean, with `/` as the separator; the likeliest is first. */
  readonly candidates: readonly [string, ...string[]];
  readonly inShell: boolean;
}

export interface HostUse {
  readonly argument: string;
  /** Lower case, without user, port or final dot. */
  readonly host: string;
}

/** A call's arguments, each parsed once. */
export interface ClassifiedCall {
  readonly arguments: readonly Argument[];
  readonly commands: readonly CommandUse[];
  readonly sql: readonly SqlUse[];
  /** From path arguments, `file:` URLs and shell commands. */
  readonly paths: readonly PathUse[];
  /** From URL arguments and shell commands. */
  readonly hosts: readonly HostUse[];
  /** True if there is a network URL argument, or a shell command that talks to the network. */
  readonly usesNetwork: boolean;
}

/** What a server may resolve a path against. */
export interface PathContext {
  readonly home: string;
  /** The server's folder, its folder arguments and its roots. */
  readonly bases: readonly string[];
}
