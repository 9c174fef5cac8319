import { readsAsCommand } from "../shell/prose.js";
import type { ShellCommand } from "../shell/types.js";
import type { CommandUse } from "../types.js";
import { readCodeRemoval } from "./code.js";
import { readGitDiscard } from "./git.js";
import { readFindDelete } from "./listings.js";
import { OperandReader } from "./operands.js";
import { Prelude } from "./prelude.js";
import { readLocalMirror } from "./rsync.js";
import type { Move, Reading, Removal } from "./types.js";
import { throughVolumes } from "./volumes.js";
import { readWipe, wipedFilesOf } from "./wipes.js";

/** Adds what a script removes and moves, in the order in which it would. */
export function readScript(use: CommandUse, removals: Removal[], moves: Move[]): void {
  const { argument, script, guessed } = use;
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
  const prelude = new Prelude(use, moves);
  for (const command of script.commands) {
    const reading = read(command);
    if (reading) {
      const shared = throughVolumes(reading, command);
      const position = shared ? command.carrier : command.machine ? undefined : command;
      const [id, taken] = [`${removals.length} ${command.text}`, shared ?? reading];
      removals.push({ ...taken, ...prelude.bearingOn(taken, command), id, argument, command, position });
    }
    prelude.add(command, reading);
  }
}
