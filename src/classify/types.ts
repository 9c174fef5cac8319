import type { Move, Removal } from "./removal/types.js";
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

/**
 * What a call does with a path.
 * - `inspect` sees names and sizes only, and `use` not even those: it signs in with a key, or sets permissions.
 * - `search`, `copy` and `move` take in a folder's contents. `copy` covers archiving and linking; `write`, removal.
 */
export type PathAccess = "use" | "inspect" | "read" | "write" | "search" | "copy" | "move";

/** `replace` puts new content in place of all that a file holds. `modify` is any other change, removal included. */
export type PathEffect = "modify" | "replace";

/** One file or folder that a written path may mean. */
export interface ResolvedPath {
  readonly path: string;
  /** The same with symlinks followed. */
  readonly real: string;
  readonly exists: boolean;
  /** False where another base is likelier. */
  readonly likely: boolean;
}

export interface PathUse {
  readonly argument: string;
  readonly written: string;
  readonly access: PathAccess;
  /** Unset if the call leaves the path as it is. */
  readonly effect?: PathEffect | undefined;
  /** One for each spelling and base. */
  readonly places: readonly ResolvedPath[];
  /** For a path with wildcards, what it matches on disk. */
  readonly matches?: readonly ResolvedPath[];
  /** For each folder that is copied or moved, by its real path: the paths near its top. */
  readonly contents?: ReadonlyMap<string, readonly string[]>;
  /** Every absolute, normalised path that it may mean, with `/` as the separator; the likeliest is first. */
  readonly candidates: readonly [string, ...string[]];
  readonly inShell: boolean;
  /** True if a shell command sends its content to another machine. */
  readonly isSent?: boolean;
}

export interface HostUse {
  readonly argument: string;
  /** Lower case, without user, port or final dot. */
  readonly host: string;
  /** False if the host is settled only when the command runs, as in `curl $URL`; `host` is then the text as written. */
  readonly known: boolean;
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
  /** What it removes or discards, by any command or as a file tool. */
  readonly removals?: readonly Removal[];
  readonly moves?: readonly Move[];
  /** The folder that it leaves its server in, if the server keeps one between calls. */
  readonly entered?: string | undefined;
  /** Where it runs. Unset if that is not known to be this machine. */
  readonly site?: Site | undefined;
}

/** What a server may resolve a path against. */
export interface PathContext {
  readonly home: string;
  /** The server's roots, its folder arguments and its own folder; the likeliest is first. */
  readonly bases: readonly string[];
  /**
   * Whether this machine's disk is the one that the call sees. If unset, the disk is never taken as evidence.
   * - `certain`: it is, and the call starts in the first base, as a client's built-in shell does.
   * - `likely`: the server is a process on this machine, and may start in any of the bases.
   */
  readonly local?: "certain" | "likely" | undefined;
}

/** Where on this machine a call runs. It has no bases if it goes to a terminal that may be in any folder. */
export interface Site extends PathContext {
  readonly local: "certain" | "likely";
  /** The folders that the user works in. */
  readonly projects: readonly string[];
}
