import { changesFolder, rooted, type WorkingFolder } from "./folder.js";
import { type Data, type Scope, spend, type Word } from "./scope.js";
import type { ShellCommand } from "./types.js";

const RUNS_IN_THIS_SHELL = /^(?:source|\.|eval)$/;
/** After these, the value of a variable that they name is not known. */
const OVERWRITES = /^(?:unset|local|mapfile|readarray|getopts)$/;
/** The scripts that set up a well-known tool, and set only its variables. */
const SETS_UP_TOOL =
  /^activate$|(?:^|\/)(?:(?:bin|Scripts)\/activate|nvm\.sh|conda\.sh|sdkman-init\.sh|\.cargo\/env|etc\/os-release)$/;
const MAY_NAME_OWN_FOLDER = /pwd|~\+/i;

export function setVariable(name: string, value: Data, { state, interpreter }: Scope): void {
  const earlier = state.variables.get(name);
  const isSame = value.text !== undefined && value.text === earlier?.text && !value.isGuess;
  state.variables.set(name, { ...value, setIn: interpreter, version: isSame ? earlier.version : Symbol() });
  state.assigned.push(name);
  if ((value.choices ?? [value.text ?? ""]).some((text) => MAY_NAME_OWN_FOLDER.test(text)))
    state.holdOwnFolder.add(name);
}

/** For a variable that has changed in a way that we do not follow. */
export function doubtVariable(name: string, { state: { variables } }: Scope): void {
  variables.set(name, { ...variables.get(name), isGuess: true, version: Symbol() });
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
  const { variables, holdOwnFolder } = scope.state;
  if (changesFolder(program)) {
    for (const name of holdOwnFolder) variables.set(name, rootedValue(variables.get(name) ?? {}, scope.shell));
    holdOwnFolder.clear();
  }
  if (OVERWRITES.test(program)) for (const name of args) variables.delete(args[0] === "-f" ? `${name}()` : name);
  if (program === "printf" && args[0] === "-v") variables.delete(args[1] ?? "");
  if (program === "shift") shiftParameters(Number(args[0] ?? 1) || Infinity, scope);
  if (program === "set" && (args.includes("--") || /^[^-+]/.test(args[0] ?? ""))) shiftParameters(Infinity, scope);
  if (!runsUnseenCode({ program, args }) || !spend(scope, variables.size)) return;
  for (const [name, value] of variables) variables.set(name, { ...value, isGuess: true });
  shiftParameters(0, scope);
  scope.shell.lastSourced = Symbol();
}

/** Code that is sourced or evaluated may set any variable. */
export function runsUnseenCode({ program, args }: Pick<ShellCommand, "program" | "args">): boolean {
  return RUNS_IN_THIS_SHELL.test(program) && !SETS_UP_TOOL.test(args[0] ?? "");
}

/** Those that are left are a guess, since the `shift` may stand in a branch or a subshell. */
function shiftParameters(count: number, scope: Scope): void {
  const { parameters } = scope;
  const left = parameters.splice(0).slice(count);
  if (spend(scope, left.length)) for (const word of left) parameters.push({ ...word, isGuess: true });
}

/** After `root=$PWD; cd dist`, the variable still names the folder that the shell has left. */
export function rootedValue(value: Data, { folder, folderIsGuess }: WorkingFolder): Data {
  const root = (text: string): string => text.replace(/\S+/g, (word) => rooted(word, folder));
  const choices = value.choices?.map(root);
  const text = value.text && root(value.text);
  if (text === value.text && String(choices) === String(value.choices)) return value;
  // Later in a text, it may be code that is expanded only when it runs.
  const mayBeCode = value.text !== undefined && text !== rooted(value.text, folder);
  return { ...value, text, choices, isGuess: value.isGuess || folderIsGuess || mayBeCode };
}
