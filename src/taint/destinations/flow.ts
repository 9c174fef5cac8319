import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import type { Holders } from "./holders.js";
import {
  ignoresInput,
  publishesInput,
  redirectsGroup,
  SETS_VARIABLES,
  TEXT_PROGRAMS,
  writesGitMessage,
} from "./programs.js";
import { printsSecret } from "./stores.js";

/** How a value travels through a script. */
export interface Flow {
  /** The commands that are handed the value, and those that may get it from them. */
  readonly reached: readonly ShellCommand[];
  readonly holders: ReadonlySet<ShellCommand>;
  /** True if it travels as text, and not only as a word or a variable of the program that uses it. */
  readonly isPrinted: boolean;
}

/** An exit status, a process id, the time or a folder. */
const HARMLESS_EXPANSION = /\$(?:[?$!#]|(?:PWD|HOME|RANDOM|SECONDS)\b|\((?:pwd|date[\w %+:."'-]{0,64})\))/g;
const REDIRECTED_AND_PIPED = />["' ]{0,8}([^>|"' ]{1,256})["' ]{0,8}\|(?!\|)/g;
const PIPED_GROUP = /(?:[)}]|\bdone|\bfi) {0,8}\|(?!\|)|(?<!\|)\|&? {0,8}(?:[({$]|while\b)/;

export function flowOf({ inWords, onInput, isAssigned }: Holders, { commands, source }: ShellScript): Flow {
  const holders = new Set([...inWords, ...onInput, ...(isAssigned ? commands.filter(mayShowVariables) : [])]);
  const beforePipes = new Set(Array.from(source.matchAll(REDIRECTED_AND_PIPED), ([, path = ""]) => path));
  const first = commands.findIndex(
    (command) => holders.has(command) && printsText(command) && !isRedirected(command, beforePipes),
  );
  const isPrinted = onInput.length > 0 || [...holders].some(printsText);
  if (first < 0) return { reached: [...holders], holders, isPrinted };

  const last = commands.findLastIndex((command) => holders.has(command));
  const later = takersAmong(commands.slice(first + 1), source);
  const groups = commands.slice(0, last).filter(redirectsGroup);
  return { reached: [...new Set([...holders, ...later, ...groups])], holders, isPrinted };
}

export function printsText(command: ShellCommand): boolean {
  return (
    TEXT_PROGRAMS.has(command.program) || redirectsGroup(command) || printsEnvironment(command) || printsSecret(command)
  );
}

export function printsEnvironment({ program, args, text }: ShellCommand): boolean {
  return program === "printenv" || (SETS_VARIABLES.has(program) && args.length === 0 && text === program);
}

/** Only what could make a variable public or permanent counts. Any other program is taken to use it. */
function mayShowVariables(command: ShellCommand): boolean {
  const { program, args } = command;
  if (printsEnvironment(command) || program === "envsubst") return true;
  const passesText = printsText(command) || publishesInput(command) || writesGitMessage(command);
  return passesText && (args.some(mayExpandToValue) || (program === "cat" && args.length === 0));
}

function mayExpandToValue(word: string): boolean {
  return /[$`]/.test(word.replace(HARMLESS_EXPANSION, ""));
}

/** A redirection that a pipe follows may be of the errors alone. */
function isRedirected({ redirects }: ShellCommand, beforePipes: ReadonlySet<string>): boolean {
  return redirects.some(({ writes, path }) => writes && !path.startsWith("/dev/") && !beforePipes.has(path));
}

/** The commands that may get an earlier one's output: along its pipeline, or through a substitution. */
function takersAmong(later: readonly ShellCommand[], source: string): ShellCommand[] {
  const pipesGroup = PIPED_GROUP.test(source);
  let isInPipeline = true;
  return later.filter((command) => {
    const { args, pipedFrom } = command;
    const isPiped = pipesGroup || (isInPipeline && pipedFrom !== undefined);
    isInPipeline = isPiped || args.some(mayExpandToValue);
    return isInPipeline && (!ignoresInput(command) || writesGitMessage(command));
  });
}
