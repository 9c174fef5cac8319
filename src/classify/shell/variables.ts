import { OWN_FOLDER } from "../paths/spelling.js";
import { changesFolder, pinned } from "./folder.js";
import { type Data, type Scope, spend, type Word } from "./scope.js";
import type { ShellCommand } from "./types.js";

const RUNS_IN_THIS_SHELL = /^(?:source|\.|eval)$/;
/** After these, the value of a variable that they name is not known. */
const OVERWRITES = /^(?:unset|local|mapfile|readarray|getopts)$/;

export function setVariable(name: string, value: Data, { state, interpreter }: Scope): void {
  state.variables.set(name, { ...value, setIn: interpreter });
  state.assigned.push(name);
  if ((value.choices ?? [value.text ?? ""]).some((text) => OWN_FOLDER.test(text))) state.unpinned.add(name);
}

/** The value of an array, or of a loop's variable. */
export function choicesOf(words: readonly Word[]): Data {
  return { choices: words.map(({ text }) => text), isGuess: words.some(({ isGuess }) => isGuess) };
}

/** For `name+=(…)`. The array may hold more than the script shows. */
export function appended(name: string, { choices = [] }: Data, scope: Scope): Data {
  const earlier = scope.state.variables.get(name)?.choices ?? [];
  return { choices: spend(scope, earlier.length) ? [...earlier, ...choices] : choices, isGuess: true };
}

/** Notes what a command does to the variables of its shell. */
export function followVariables({ program, args }: ShellCommand, scope: Scope): void {
  const { variables } = scope.state;
  if (changesFolder(program)) pinVariables(scope);
  if (OVERWRITES.test(program)) for (const name of args) variables.delete(name);
  if (program === "printf" && args[0] === "-v") variables.delete(args[1] ?? "");
  if (program === "shift" || (program === "set" && args.includes("--"))) scope.parameters.length = 0;
  // Code that is sourced or evaluated may set any variable. A virtualenv's sets only its own.
  if (!RUNS_IN_THIS_SHELL.test(program) || !spend(scope, variables.size)) return;
  if (!/\bactivate$/.test(args[0] ?? ""))
    for (const [name, value] of variables) variables.set(name, { ...value, isGuess: true });
}

/** After `root=$PWD; cd dist`, the variable still names the folder that the shell has left. */
function pinVariables({ state: { variables, unpinned }, shell: { folder, folderIsGuess } }: Scope): void {
  for (const name of unpinned) {
    const { text, choices, isGuess, ...rest } = variables.get(name) ?? {};
    variables.set(name, {
      ...rest,
      text: text && pinned(text, folder),
      choices: choices?.map((choice) => pinned(choice, folder)),
      isGuess: isGuess || folderIsGuess,
    });
  }
  unpinned.clear();
}
