import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import { holdersOf } from "./holders.js";
import {
  ignoresInput,
  publishesInput,
  redirectsGroup,
  SETS_VARIABLES,
  TEXT_PROGRAMS,
  writesGitMessage,
} from "./programs.js";

/** How a value travels through a script. */
export interface Flow {
  /** The commands that are handed the value, and those that may get it from them. */
  readonly reached: readonly ShellCommand[];
  readonly holders: ReadonlySet<ShellCommand>;
  /** True if it travels as text, and not only as a word or a variable of the program that uses it. */
  readonly isPrinted: boolean;
}

const EXPANDS = /[$`]/;
/** What follows a pipe, up to the end of that command. */
const PIPED_TO = /(?:(?<!\|)\|(?!\|)&?|>\()\s*[^|;&\n]*/g;
const REDIRECTED_AND_PIPED = />["' ]{0,8}([^>|"' ]{1,256})["' ]{0,8}\|(?!\|)/g;
const PIPED_GROUP = /(?:[)}]|\bdone|\bfi) {0,8}\|(?!\|)|(?<!\|)\|&? {0,8}(?:[({$]|while\b)/;

/** `isVariable` is for a value that the tool itself puts into the environment. */
export function flowOf(value: string, script: ShellScript, isVariable: boolean): Flow {
  const { commands, source } = script;
  const { inWords, onInput, isAssigned } = isVariable
    ? { inWords: [], onInput: [], isAssigned: true }
    : holdersOf(value, script);
  const holders = new Set([...inWords, ...onInput, ...(isAssigned ? commands.filter(mayShowVariables) : [])]);
  const beforePipes = new Set(Array.from(source.matchAll(REDIRECTED_AND_PIPED), ([, path = ""]) => path));
  const first = commands.findIndex(
    (command) => holders.has(command) && printsText(command) && !isRedirected(command, beforePipes),
  );
  const later = first < 0 ? [] : takersAmong(commands.slice(first + 1), source);
  const groups =
    first < 0
      ? []
      : commands
          .slice(
            0,
            commands.findLastIndex((one) => holders.has(one)),
          )
          .filter(redirectsGroup);
  const isPrinted = onInput.length > 0 || [...holders].some(printsText);
  return { reached: [...new Set([...holders, ...later, ...groups])], holders, isPrinted };
}

export function printsText(command: ShellCommand): boolean {
  return TEXT_PROGRAMS.has(command.program) || redirectsGroup(command) || printsEnvironment(command);
}

function printsEnvironment({ program, args, text }: ShellCommand): boolean {
  return program === "printenv" || (SETS_VARIABLES.has(program) && args.length === 0 && text === program);
}

/** Only what could make a variable public or permanent counts. Any other program is taken to use it. */
function mayShowVariables(command: ShellCommand): boolean {
  const { program, args } = command;
  if (printsEnvironment(command) || program === "envsubst") return true;
  const passesText = printsText(command) || publishesInput(command) || writesGitMessage(command);
  return passesText && (args.some((word) => EXPANDS.test(word)) || (program === "cat" && args.length === 0));
}

/** A redirection that a pipe follows may be of the errors alone. */
function isRedirected({ redirects }: ShellCommand, beforePipes: ReadonlySet<string>): boolean {
  return redirects.some(({ writes, path }) => writes && !path.startsWith("/dev/") && !beforePipes.has(path));
}

/** The commands that may get an earlier one's output: along its pipeline, or through a substitution. */
function takersAmong(later: readonly ShellCommand[], source: string): ShellCommand[] {
  const piped = new Set(
    source
      .match(PIPED_TO)
      ?.join(" ")
      .toLowerCase()
      .split(/[^\w.-]+/),
  );
  const pipesGroup = PIPED_GROUP.test(source);
  let isInPipeline = true;
  return later.filter((command) => {
    const { program, args } = command;
    const isPiped = pipesGroup || (isInPipeline && piped.has(program));
    isInPipeline = isPiped || args.some((word) => EXPANDS.test(word));
    return isInPipeline && (!ignoresInput(command) || writesGitMessage(command));
  });
}
