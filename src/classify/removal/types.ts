import type { Stats } from "node:fs";
import type { Position, ShellCommand } from "../shell/types.js";

/** A file or folder as a call names it. It may hold wildcards, or a variable whose value is not known. */
export interface Operand {
  readonly written: string;
  /** Where earlier `cd` commands lead. */
  readonly folder?: string | undefined;
}

/** One entry, as `find` meets it. */
export interface Found {
  /** As `find` would print it. */
  readonly path: string;
  readonly name: string;
  readonly type: "f" | "d" | "l";
  readonly depth: number;
  /** Looked up only if the rest does not settle a test. */
  readonly status?: Status;
}

export interface Status extends Pick<Stats, "size" | "uid" | "mode" | "nlink" | "atimeMs" | "ctimeMs" | "mtimeMs"> {
  readonly now: number;
  /** When another file, as the command names it, was last written. */
  readonly modifiedAt: (written: string) => number | undefined;
}

/** Picks entries below a folder, as the tests of `find` do. */
export interface Filter {
  /** `takes` is undefined where a test cannot be answered from a name. */
  readonly test: (entry: Found) => { readonly takes: boolean | undefined; readonly descends: boolean };
  /** The names that it asks for. Empty if it does not go by name. */
  readonly names: readonly string[];
  readonly needsStatus?: boolean;
  /** Set if a file is taken only where its text passes this too, as with `grep -l`. */
  readonly holds?: (text: string) => boolean;
}

export interface Target extends Operand {
  readonly filter?: Filter | undefined;
  /** True if a link in its place is followed, as by `realpath` or a redirection. */
  readonly followsLink?: boolean;
}

/** What a removal does to its targets. For `clean` and `revert` they are git's pathspecs. */
export type Operation =
  | { readonly kind: "delete"; readonly recursive: boolean }
  /** `selection` holds the options with which `git ls-files --others` lists the same files. */
  | { readonly kind: "clean"; readonly selection: readonly string[]; readonly folders: boolean }
  /**
   * `staged` is true if changes in the index go too, and `dropsCommits` if the branch is moved as well.
   * `revision` is the commit whose files are written, if the command names one.
   */
  | {
      readonly kind: "revert";
      readonly staged: boolean;
      readonly dropsCommits?: boolean;
      readonly revision?: string | undefined;
    }
  | { readonly kind: "worktree" }
  /** Deletes what its sources lack. They are read from the same folder as its targets. */
  | {
      readonly kind: "mirror";
      readonly sources: readonly string[];
      readonly rules: readonly MirrorRule[];
      readonly deletesExcluded: boolean;
    }
  /** Deletes the branches that it names, and those that another command lists for it. Its target is the folder that git starts in. */
  | { readonly kind: "branch"; readonly named: ReadonlySet<string>; readonly isListed?: (branch: string) => boolean }
  /**
   * Empties the tables that a target holds or defines. Another rule stops it, unless the target is the agent's own.
   * Inline code is read less surely, so it is stopped only where the disk shows a loss.
   */
  | { readonly kind: "wipe"; readonly isInCode: boolean };

/** One of rsync's filter rules. The first that matches an entry decides. */
export interface MirrorRule {
  readonly includes: boolean;
  /** `text` is a pattern, or a file that lists some. `gitignore` matches what git ignores. */
  readonly kind: "pattern" | "file" | "gitignore";
  readonly text: string;
  /** Unset if it applies to both. */
  readonly side?: "source" | "destination" | undefined;
}

/** What one command says that it removes. */
export interface Reading {
  readonly operation: Operation;
  readonly targets: readonly Target[];
  /** True if it may take more than its targets show. The disk may then be a reason to stop it, but not to pass it. */
  readonly isPartial?: boolean | undefined;
  /** True if a name with a space in it would be taken for two, as by `xargs` without `-0`. */
  readonly splitsNames?: boolean;
}

/** One act of removing or discarding, however it is spelt. */
export interface Removal extends Reading {
  /** The same each time that the call is classified. */
  readonly id: string;
  readonly argument: string;
  /** Unset for a file tool. */
  readonly command?: ShellCommand;
  /** Where on this machine its targets are read from. Unset too for a command that cannot reach this machine's files. */
  readonly position?: Position | undefined;
  /** Set for a discard that runs only if a stash or a commit has just succeeded. */
  readonly saved?: Saved | undefined;
  /** True if an earlier command of the line may put a file of the user's at a target. */
  readonly mayFileArrive?: boolean;
  /** True if it may use a value from `$PWD`, through which a path that looks absolute depends on where the shell was. */
  readonly usesOwnFolder?: boolean;
  /** True if the line first changes what the disk shows: it pops a stash, or mounts something. */
  readonly isDiskOutdated?: boolean;
  /** True if the line first changes what git tracks or ignores. After `git add .`, a reset takes what is untracked now. */
  readonly isTrackingStale?: boolean;
  /** How many of the call's moves come before it. */
  readonly movesBefore: number;
  /** What the script makes and takes away before it. */
  readonly changesBefore: readonly Change[];
  /** The same for each `cd` and `mkdir` of the script, which may fail by them. */
  readonly changesBeforeStep?: ReadonlyMap<ShellCommand, readonly Change[]>;
}

/** A path that a command makes, touches or takes away. A `folder` starts empty, and a `repository` is from `git init`. */
export interface Change extends Operand {
  readonly kind: "folder" | "copy" | "repository" | "clone" | "worktree" | "touched" | "gone";
  /** True for what is made in a branch, once that has ended. */
  readonly mayBeSkipped?: boolean;
}

/** The changes that a stash or a commit has saved. */
export interface Saved {
  /** Otherwise only those below the folder in which git starts. */
  readonly isWholeTree: boolean;
  readonly withUntracked: boolean;
}

/** A move, a link or a copy: each puts what was there before at its destination. */
export interface Move {
  readonly sources: readonly Operand[];
  readonly destination: Operand;
  readonly kind: "move" | "link" | "copy";
  /** Unset for a file tool. */
  readonly position?: Position;
  /** True if the destination cannot lie in a folder from `mktemp`, though the line may not tell where it is. */
  readonly missesFreshFolder?: boolean;
  /** True if the line may first give a file of the user's another name, as `gzip` or a link does. */
  readonly isAfterRenaming?: boolean;
  /** True if a relative source is read from the link's own folder, as `ln -s` has it without `-r`. */
  readonly isRelativeToLink?: boolean;
}

/** Stands for operands that the line does not show. */
export const UNKNOWN_OPERAND = "$@";

/** The start of an operand that `mktemp` makes in the same line. */
export const MKTEMP = /^(?:\$\(mktemp(?: [^()|;&]*)?\)|`mktemp(?: [^`|;&]*)?`)(?=\/|$)/;

/** An operand that is one variable and nothing else. The group is its name. */
export const LONE_VARIABLE = /^\$\{?(\w+)\}?$/;

export function namesTemp({ written, folder }: Operand): boolean {
  return `${folder} ${written}`.includes("TMPDIR");
}

/** True for an operand such as `{}.bak`, where what `find` or `xargs` hands over only goes into a name. */
export function putsInName(operand: string): boolean {
  return operand !== "{}" && operand.includes("{}");
}

/** What the disk says of a removal. */
export interface Evidence {
  /** True if all that it takes is the agent's own, can be rebuilt, or is known to be absent. */
  readonly isHarmless: boolean;
  /** True if the disk showed all that it takes. */
  readonly isComplete: boolean;
  readonly losses: readonly Loss[];
}

/** Files under one target of which there is no other copy. */
export interface Loss {
  readonly kind:
    | "repository"
    | "branch"
    | "table"
    | "database"
    | "secret"
    | "uncommitted"
    | "unversioned"
    | "unchecked";
  /** The target as it was written. */
  readonly target: string;
  readonly count: number;
  /** True if there may be more. */
  readonly isCut: boolean;
}
