import type { ShellCommand } from "./shell/types.js";
import type { ClassifiedCall } from "./types.js";

/** Every command that a call may run, also in an argument that merely reads as one. */
export function allCommandsOf({ commands }: Pick<ClassifiedCall, "commands">): ShellCommand[] {
  return commands.flatMap(({ script }) => script.commands);
}

/** True if some argument is known to be a command. */
export function runsCommands({ commands }: Pick<ClassifiedCall, "commands">): boolean {
  return commands.some(({ guessed }) => !guessed);
}
