import { rememberingLast } from "../../util/lazy.js";
import { changesFolder } from "../shell/folder.js";
import type { ShellCommand } from "../shell/types.js";
import { runsUnseenCode } from "../shell/variables.js";
import type { CommandUse } from "../types.js";
import { ChangeList } from "./changes.js";
import { changesTracking, gitFolderOf } from "./git.js";
import { isInherited } from "./inherited.js";
import { mayBringFile, readMove, renamesFiles, restoresWork } from "./moves.js";
import { savedBefore } from "./saved.js";
import {
  type Change,
  MKTEMP,
  type Move,
  namesTemp,
  type Operand,
  type Operation,
  type Reading,
  type Removal,
  type Saved,
} from "./types.js";

type Bearing = Omit<Removal, "operation" | "targets" | "id" | "argument">;

const MOUNTS = /^(?:mount|sshfs|bindfs|s3fs|gcsfuse)$/;
/** These change what a wildcard matches, where `cd` leads, or which repository git works on. */
const SETTINGS =
  /\b(?:shopt|setopt|GLOBIGNORE|CDPATH|OLDPWD(?==)|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE|core\.worktree)\b/;
/** `IFS=,` as a command of its own, after which a variable splits at more than blanks. */
const SEPARATORS = /\bIFS=["']?[^\s"'$;]{1,9}["']? ?[;&\n]/;
/** A function, a loop or a trap may run after a `cd` that is written below it. */
const MAY_HAVE_MOVED = /\b(?:cd|chdir|pushd|popd|sl|location|function|for|while|until|trap)\b|\( ?\)/i;
const changesMeaning = rememberingLast((source) => SETTINGS.test(source) || SEPARATORS.test(source));
const namesIgnoreFile = rememberingLast((source) => source.includes(".gitignore"));
/** Before its first `cd`, a script's `$PWD` is sure to be where it starts. */
const namesOwnFolder = rememberingLast((source) =>
  /\$\{?PWD|[(`]pwd|~\+/.test(source.slice(Math.max(0, source.search(MAY_HAVE_MOVED)))),
);

/** What the commands of a script have done so far that the disk does not show yet. */
export class Prelude {
  readonly #use: CommandUse;
  readonly #moves: Move[];
  readonly #changesBeforeStep = new Map<ShellCommand, readonly Change[]>();
  readonly #changes: ChangeList;
  #isTrackingStale = false;
  #hasUnseenFiles = false;
  #hasRestoredWork = false;
  #hasOtherTop = false;
  #hasEnteredVariable = false;
  #hasRenamed = false;
  #hasSourced = false;
  #mayFileArrive = false;

  /** The script's moves are added to `moves`. */
  constructor(use: CommandUse, moves: Move[]) {
    this.#use = use;
    this.#moves = moves;
    this.#changes = new ChangeList(use.script.source);
  }

  /** What that means for a removal which comes next. */
  bearingOn({ operation, targets, isPartial }: Reading, command: ShellCommand): Bearing {
    const { script, guessed } = this.#use;
    const hasMoves = this.#moves.length > 0;
    const isUnsure = guessed || !script.understood || changesMeaning(script.source) || command.argsAreGuess;
    const mayMeanOtherTop = this.#hasOtherTop && (hasMoves || targets.some(namesTop));
    const saved = savedFrom(operation, command, script.source);
    const mayMeanOtherTemp = targets.some(namesTemp) && (command.via.length > 0 || !this.#inherits("$TMPDIR"));
    const mayTakeRestored = this.#hasRestoredWork && (hasMoves || targets.some(({ written }) => !MKTEMP.test(written)));
    return {
      isPartial: isPartial || isUnsure || mayMeanOtherTop || mayMeanOtherTemp,
      saved,
      isTrackingStale: this.#isTrackingStale && !saved,
      mayFileArrive: this.#mayFileArrive,
      usesOwnFolder: namesOwnFolder(script.source) && (this.#hasEnteredVariable || mayUseVariable(command)),
      isDiskOutdated: this.#hasUnseenFiles || mayTakeRestored,
      movesBefore: this.#moves.length,
      changesBefore: this.#changes.soFar,
      changesBeforeStep: this.#changesBeforeStep,
    };
  }

  /** Notes the next command, and what it removes. */
  add(command: ShellCommand, reading: Reading | undefined): void {
    this.#mayFileArrive ||= mayBringFile(command);
    const move = command.machine ? undefined : readMove(command);
    const isCd = changesFolder(command.program);
    if (isCd || command.program === "mkdir") this.#changesBeforeStep.set(command, this.#changes.soFar);
    this.#changes.add(command, move, reading);
    if (command.machine) return;
    if (isCd) this.#hasEnteredVariable ||= mayUseVariable(command);
    const restores = restoresWork(command);
    this.#hasRestoredWork ||= restores;
    // Only from another folder could git bring work into one that `mktemp` has made.
    this.#hasUnseenFiles ||= MOUNTS.test(command.program) || (restores && gitFolderOf(command) !== undefined);
    // A discard that is let through has nothing to change.
    if (reading?.operation.kind !== "revert") this.#isTrackingStale ||= changesTracking(command);
    this.#hasOtherTop ||= asksForOtherTop(command);
    if (move) this.#addMove(move, command);
    this.#hasRenamed ||= renamesFiles(command) || move?.kind === "link";
    this.#hasSourced ||= runsUnseenCode(command);
  }

  #addMove(move: Move, position: ShellCommand): void {
    const { written, folder = "" } = move.destination;
    // A value from before the line cannot name what `mktemp` makes, except from inside it.
    const missesFreshFolder =
      !position.folderIsGuess && !position.operandsFrom && this.#inherits(`${folder} ${written}`);
    this.#moves.push({ ...move, position, missesFreshFolder, isAfterRenaming: this.#hasRenamed });
  }

  #inherits(path: string): boolean {
    return !this.#hasSourced && isInherited(path, this.#use.script.source);
  }
}

/** A wrapper may have put one into its code, or its operands. */
function mayUseVariable({ written, via }: ShellCommand): boolean {
  return via.length > 0 || written.some((word) => /[$`~]/.test(word));
}

/** What is saved of that which a discard takes. A file that git has ceased to track is saved only with the untracked. */
function savedFrom(operation: Operation, command: ShellCommand, source: string): Saved | undefined {
  if (operation.kind === "revert") return savedBefore(command);
  if (operation.kind !== "clean" || namesIgnoreFile(source)) return undefined;
  const [first, ...more] = operation.selection;
  const sparesIgnored = first === "--exclude-standard" && more.every((option) => /^--exclude=[^!]/.test(option));
  const saved = sparesIgnored ? savedBefore(command) : undefined;
  return saved?.withUntracked ? saved : undefined;
}

/** `$(git rev-parse --show-toplevel)` is taken for the top of the repository in which the script starts. */
function asksForOtherTop({ program, args, folder, folderIsGuess }: ShellCommand): boolean {
  return program === "git" && args.includes("--show-toplevel") && (folder !== undefined || folderIsGuess === true);
}

function namesTop({ written, folder }: Operand): boolean {
  return `${folder} ${written}`.includes("--show-toplevel");
}
