import { rememberingLast } from "../../util/lazy.js";
import { changesFolder } from "../shell/folder.js";
import { readsAsCommand } from "../shell/prose.js";
import type { ShellCommand, UncheckedCd } from "../shell/types.js";
import type { CommandUse } from "../types.js";
import { readCodeRemoval } from "./code.js";
import { changesTracking, gitFolderOf, readGitDiscard } from "./git.js";
import { GoneFolders } from "./gone.js";
import { readFindDelete } from "./listings.js";
import { foldersMadeBy, mayBringFile, readMove, restoresWork } from "./moves.js";
import { OperandReader } from "./operands.js";
import { readLocalMirror } from "./rsync.js";
import { savedBefore } from "./saved.js";
import { type MadeFolder, MKTEMP, type Move, type Operand, type Reading, type Removal } from "./types.js";
import { readWipe, wipedFilesOf } from "./wipes.js";

/** Each removal keeps its own copy of the folders made and entered before it. */
const MAX_FOLDERS = 50;
const MOUNTS = /^(?:mount|sshfs|bindfs|s3fs|gcsfuse)$/;
/** These change what a wildcard matches, where `cd` leads, or which repository git works on. */
const CHANGES_MEANING = /\b(?:shopt|setopt|GLOBIGNORE|CDPATH|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE)\b/;
/** Through `$PWD`, a path that looks absolute depends on where the shell is. */
const namesOwnFolder = rememberingLast((source) => /pwd/i.test(source));

/** Adds what a script removes and moves, in the order in which it would. */
export function readScript({ argument, script, guessed }: CommandUse, removals: Removal[], moves: Move[]): void {
  if (guessed && !readsAsCommand(script.source)) return;
  const operands = new OperandReader();
  const wipedFiles = wipedFilesOf(script.statements);
  const read = (command: ShellCommand): Reading | undefined =>
    operands.read(command) ??
    readFindDelete(command) ??
    readGitDiscard(command, script.source) ??
    readCodeRemoval(command) ??
    readLocalMirror(command) ??
    readWipe(command, wipedFiles.get(command));
  let madeBefore: readonly MadeFolder[] = [];
  let uncheckedCds: readonly UncheckedCd[] = [];
  let isUnsure: boolean | undefined;
  let isTrackingStale = false;
  let hasUnseenFiles = false;
  let hasRestoredWork = false;
  let hasOtherTop = false;
  let mayFileArrive = false;
  let mayFolderArrive = false;
  const gone = new GoneFolders();
  for (const command of script.commands) {
    const { uncheckedCd } = command;
    // In `unzip kit; cd kit`, the folder is missing only for now.
    if (uncheckedCd && !mayFolderArrive && !uncheckedCds.includes(uncheckedCd))
      uncheckedCds = [...uncheckedCds, uncheckedCd].slice(0, MAX_FOLDERS);
    const reading = read(command);
    if (reading) {
      isUnsure ??= guessed || !script.understood || CHANGES_MEANING.test(script.source);
      const mayMeanOtherTop = hasOtherTop && (moves.length > 0 || reading.targets.some(namesTop));
      const saved = reading.operation.kind === "revert" ? savedBefore(command) : undefined;
      // After `git add .`, a reset takes the files that are untracked now.
      const isStale = isTrackingStale && !saved && reading.operation.kind !== "delete";
      const isPartial = reading.isPartial || isUnsure || mayMeanOtherTop || isStale || command.argsAreGuess;
      const dependsOnFolder = namesOwnFolder(script.source) || isRelative(reading);
      const mayTakeRestored =
        hasRestoredWork && (moves.length > 0 || !reading.targets.every(({ written }) => MKTEMP.test(written)));
      const isDiskOutdated = hasUnseenFiles || mayTakeRestored || (dependsOnFolder && gone.includes(command.folder));
      const id = `${removals.length} ${command.text}`;
      removals.push({
        ...reading,
        isPartial,
        saved,
        mayFileArrive,
        uncheckedCds: dependsOnFolder ? uncheckedCds : [],
        isDiskOutdated,
        id,
        argument,
        command,
        movesBefore: moves.length,
        madeBefore,
      });
    }
    if (changesFolder(command.program)) mayFolderArrive = mayFileArrive;
    mayFileArrive ||= mayBringFile(command);
    if (command.machine) continue;
    const restores = restoresWork(command);
    hasRestoredWork ||= restores;
    // Only from another folder could git bring work into one that `mktemp` has made.
    hasUnseenFiles ||= MOUNTS.test(command.program) || (restores && gitFolderOf(command) !== undefined);
    // A discard that is let through has nothing to change.
    if (reading?.operation.kind !== "revert") isTrackingStale ||= changesTracking(command);
    const move = readMove(command);
    if (move) moves.push(move);
    hasUnseenFiles ||= move !== undefined && gone.includes(command.folder);
    hasOtherTop ||= asksForOtherTop(command);
    const taken = reading?.operation.kind === "delete" ? reading.targets.filter(({ filter }) => !filter) : [];
    gone.add(move?.kind === "move" ? move.sources : taken);
    const made = foldersMadeBy(command).map((written) => ({
      written,
      folder: command.folder,
      isEmpty: command.program === "mkdir",
    }));
    if (made.length > 0) madeBefore = [...madeBefore, ...made].slice(0, MAX_FOLDERS);
  }
}

function isRelative({ operation, targets }: Reading): boolean {
  return operation.kind !== "delete" || targets.some(({ written }) => !written.startsWith("/"));
}

/** `$(git rev-parse --show-toplevel)` is taken for the top of the repository in which the script starts. */
function asksForOtherTop({ program, args, folder, folderIsGuess }: ShellCommand): boolean {
  return program === "git" && args.includes("--show-toplevel") && (folder !== undefined || folderIsGuess === true);
}

function namesTop({ written, folder }: Operand): boolean {
  return `${folder} ${written}`.includes("--show-toplevel");
}
