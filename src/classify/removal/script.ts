import { parseOptions } from "../shell/options.js";
import { readsAsCommand } from "../shell/prose.js";
import type { ShellCommand } from "../shell/types.js";
import type { CommandUse } from "../types.js";
import { readCodeRemoval } from "./code.js";
import { readGitDiscard } from "./git.js";
import { readFindDelete, readListing } from "./listings.js";
import { readMove, restoresWork } from "./moves.js";
import { readRemover } from "./removers.js";
import type { Move, Operand, Reading, Removal } from "./types.js";

/** Each removal keeps its own copy of the folders made before it. */
const MAX_FOLDERS_MADE = 50;
/** These change what a wildcard matches, or which repository git works on. */
const CHANGES_MEANING = /\b(?:shopt|setopt|GLOBIGNORE|CDPATH|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE)\b/;

/** Adds what a script removes and moves, in the order in which it would. */
export function readScript(use: CommandUse, removals: Removal[], moves: Move[]): void {
  const { argument, script, guessed } = use;
  if (guessed && !readsAsCommand(script.source)) return;
  const listings = new Map<ShellCommand, Reading>();
  let madeBefore: Operand[] = [];
  let isUnsure: boolean | undefined;
  for (const command of script.commands) {
    const { program, args, folder, machine } = command;
    const reading = readCommand(command, listings);
    if (reading) {
      isUnsure ??= guessed || !script.understood || CHANGES_MEANING.test(script.source);
      const isPartial = reading.isPartial || isUnsure || command.argsAreGuess;
      const id = `${removals.length} ${command.text}`;
      removals.push({ ...reading, isPartial, id, argument, command, movesBefore: moves.length, madeBefore });
    }
    if (machine) continue;
    if (restoresWork(command)) isUnsure = true;
    const move = readMove(command);
    if (move) moves.push(move);
    if (program === "mkdir" && madeBefore.length < MAX_FOLDERS_MADE) {
      madeBefore = madeBefore.concat(parseOptions(args, ["-m"]).operands.map((written) => ({ written, folder })));
    }
  }
}

/** `listings` holds what has been read of the commands that feed others, since one can feed any number. */
function readCommand(command: ShellCommand, listings: Map<ShellCommand, Reading>): Reading | undefined {
  const remover = readRemover(command);
  if (!remover) return readFindDelete(command) ?? readGitDiscard(command) ?? readCodeRemoval(command);
  const { program, folder, operandsFrom, via } = command;
  const { recursive, isFiltered } = remover;
  const operation = { kind: "delete", recursive } as const;
  // `del /s *.tmp` looks for that name in every folder.
  const isSearch = /^(?:del|erase)$/.test(program) && command.args.some((arg) => /^\/s\b/i.test(arg));
  const named = remover.targets
    .filter((path) => !operandsFrom || !/^(?:\{\}|\$_(?:\.FullName)?)$/i.test(path))
    .map((path) => ({ written: isSearch ? path.replace(/[^/]*\*[^/]*$/, "**/$&") : path, folder }));
  if (!operandsFrom) return named.length === 0 ? undefined : { operation, targets: named, isPartial: isFiltered };

  const listing = listings.get(operandsFrom) ?? readListing(operandsFrom, recursive);
  listings.set(operandsFrom, listing);
  return {
    operation: listing.operation.kind === "delete" ? operation : listing.operation,
    targets: listing.operation.kind === "delete" ? [...listing.targets, ...named] : listing.targets,
    isPartial: listing.isPartial || named.length > 0 || operandsFrom.folderIsGuess,
    splitsNames: via.includes("xargs") && !via.some((word) => /^(?:-\w*0|--null|-[Id])/.test(word)),
  };
}
