import { rememberingLast } from "../../util/lazy.js";
import { changesFolder } from "../shell/folder.js";
import type { ShellCommand } from "../shell/types.js";
import { runsUnseenCode } from "../shell/variables.js";
import type { CommandUse } from "../types.js";
import { changesTracking, gitFolderOf } from "./git.js";
import { isInherited } from "./inherited.js";
import { filesTouchedBy, foldersMadeBy, mayBringFile, readMove, renamesFiles, restoresWork } from "./moves.js";
import { savedBefore } from "./saved.js";
import { type Change, MKTEMP, type Move, namesTemp, type Operand, type Reading, type Removal } from "./types.js";

type Bearing = Omit<Removal, "operation" | "targets" | "id" | "argument">;

/** Each removal and each `cd` is compared with all that come before it. */
const MAX_CHANGES = 100;
const MOUNTS = /^(?:mount|sshfs|bindfs|s3fs|gcsfuse)$/;
/** These change what a wildcard matches, where `cd` leads, or which repository git works on. */
const changesMeaning = rememberingLast((source) =>
  /\b(?:shopt|setopt|GLOBIGNORE|CDPATH|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE)\b/.test(source),
);
const namesIgnoreFile = rememberingLast((source) => source.includes(".gitignore"));
const namesOwnFolder = rememberingLast((source) => /\$\{?PWD|[(`]pwd|~\+/.test(source));

/** What the commands of a script have done so far that the disk does not show yet. */
export class Prelude {
  readonly #use: CommandUse;
  readonly #moves: Move[];
  readonly #changesBeforeCd = new Map<ShellCommand, readonly Change[]>();
  #changes: readonly Change[] = [];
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
  }

  /** What that means for a removal which comes next. */
  bearingOn({ operation, targets, isPartial }: Reading, command: ShellCommand): Bearing {
    const { script, guessed } = this.#use;
    const hasMoves = this.#moves.length > 0;
    const isUnsure = guessed || !script.understood || changesMeaning(script.source) || command.argsAreGuess;
    const mayMeanOtherTop = this.#hasOtherTop && (hasMoves || targets.some(namesTop));
    const maySave = operation.kind === "revert" || (operation.kind === "clean" && !namesIgnoreFile(script.source));
    const saved = maySave ? savedBefore(command) : undefined;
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
      changesBefore: this.#changes,
      changesBeforeCd: this.#changesBeforeCd,
    };
  }

  /** Notes the next command, and what it removes. */
  add(command: ShellCommand, reading: Reading | undefined): void {
    this.#mayFileArrive ||= mayBringFile(command);
    if (command.machine) return;
    if (changesFolder(command.program)) {
      this.#changesBeforeCd.set(command, this.#changes);
      this.#hasEnteredVariable ||= mayUseVariable(command);
    }
    const restores = restoresWork(command);
    this.#hasRestoredWork ||= restores;
    // Only from another folder could git bring work into one that `mktemp` has made.
    this.#hasUnseenFiles ||= MOUNTS.test(command.program) || (restores && gitFolderOf(command) !== undefined);
    // A discard that is let through has nothing to change.
    if (reading?.operation.kind !== "revert") this.#isTrackingStale ||= changesTracking(command);
    this.#hasOtherTop ||= asksForOtherTop(command);
    const move = readMove(command);
    if (move) this.#addMove(move, command);
    this.#hasRenamed ||= renamesFiles(command);
    this.#hasSourced ||= runsUnseenCode(command);
    const gone = takenBy(move, reading).map(({ written, folder }): Change => ({ kind: "gone", written, folder }));
    const changes = [...gone, ...foldersMadeBy(command), ...filesTouchedBy(command)];
    if (changes.length > 0) this.#changes = [...this.#changes, ...changes].slice(0, MAX_CHANGES);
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

/** The folders that may be gone afterwards. */
function takenBy(move: Move | undefined, reading: Reading | undefined): readonly Operand[] {
  if (move?.kind === "move") return move.sources;
  return reading?.operation.kind === "delete" ? reading.targets.filter(({ filter }) => !filter) : [];
}

/** `$(git rev-parse --show-toplevel)` is taken for the top of the repository in which the script starts. */
function asksForOtherTop({ program, args, folder, folderIsGuess }: ShellCommand): boolean {
  return program === "git" && args.includes("--show-toplevel") && (folder !== undefined || folderIsGuess === true);
}

function namesTop({ written, folder }: Operand): boolean {
  return `${folder} ${written}`.includes("--show-toplevel");
}
