import type { Command, Function as FunctionNode } from "unbash";
import { beginBranch } from "./branches.js";
import type { Runner } from "./expand.js";
import { isInDoubt } from "./parameters.js";
import { lost } from "./route.js";
import { type Data, type Scope, spend, subshell, UNKNOWN, type Word } from "./scope.js";
import { rootedValue, setVariable } from "./variables.js";

/** Charged beyond the body's length, since a few short functions can call one another many thousand times. */
const CALL_COST = 256;
const DECLARES = /^(?:local|declare|typeset)$/;
/** What the shell may turn into more words than one, or none. */
const MAY_SPLIT = /[$`*?[]/;

/** A function that the script defines. It is read at each call, with the folder and the variables of that moment. */
export class ShellFunction {
  /** Set if it may run where we do not follow it: in a call of itself, or through a command that is given its name. */
  mayRunUnseen = false;
  readonly #node: FunctionNode;
  readonly #runner: Runner;
  #isCalled = false;
  #isRunning = false;

  constructor(node: FunctionNode, runner: Runner) {
    this.#node = node;
    this.#runner = runner;
  }

  /** Unless its calls show all that it does, it is also read by itself: a shell that stays open may call it later. */
  define(scope: Scope): Data {
    // A definition lasts as a variable does, and is in doubt after a branch.
    setVariable(`${this.#node.name.value}()`, { definition: this }, scope);
    scope.state.deferred.push(() => {
      if (this.#isCalled && !this.mayRunUnseen) return;
      const inner = subshell(scope);
      inner.shell.folderIsGuess = true;
      inner.shell.route = lost(inner.shell.route);
      this.call([], inner, true);
    });
    return UNKNOWN;
  }

  call(parameters: readonly Word[], scope: Scope, mayBeSkipped: boolean): Data {
    const { name, body, pos, end } = this.#node;
    this.mayRunUnseen ||= this.#isRunning;
    if (this.#isRunning || !spend(scope, CALL_COST + end - pos)) return UNKNOWN;
    const { state, shell } = scope;
    const { isInLoop } = shell;
    const shadowed = new Map<string, Data>();
    const inner: Scope = {
      ...scope,
      parameters: asParameters(parameters, scope),
      shadowed,
      functionName: name.value,
      forked: false,
      redirects: [],
      after: undefined,
    };
    const start = state.commands.length;
    const doubtChanges = beginBranch(scope);
    this.#isCalled = this.#isRunning = true;
    shell.isInLoop = false;
    const output = this.#runner.walk(body, inner);
    shell.isInLoop = isInLoop;
    this.#isRunning = false;
    if (mayBeSkipped || state.commands.slice(start).some(({ program }) => program === "return")) doubtChanges();
    for (const [local, outer] of shadowed) {
      shadowed.set(local, state.variables.get(local) ?? UNKNOWN);
      state.variables.set(local, outer);
    }
    return output;
  }
}

/** A word's number is sure only if each before it is one word. A loop's variable stands for all its values in a row. */
function asParameters(words: readonly Word[], { shell }: Scope): Word[] {
  const hasList = words.some(({ written, text }) => written === "" && text !== "");
  const lastSure = words.findIndex(({ text }) => MAY_SPLIT.test(text));
  return words.map((word, at) => {
    const { text = word.text, isGuess } = rootedValue(word, shell);
    return { ...word, text, isGuess: isGuess || hasList || (lastSure >= 0 && at > lastSure) };
  });
}

/** Reads the function that a command calls, if it calls one. */
export function callFunction([name, ...args]: readonly Word[], scope: Scope): Data | undefined {
  const find = (word: Word | undefined): Data | undefined => scope.state.variables.get(`${word?.text}()`);
  for (const arg of name?.text === "trap" ? [] : args) {
    const passed = find(arg)?.definition;
    if (passed) passed.mayRunUnseen = true;
  }
  const found = find(name);
  return found?.definition?.call(args, scope, isInDoubt(found, scope));
}

/** Keeps the values that `local` is about to hide, for when the function returns. */
export function shadowLocals({ name, args }: Command, { shadowed, state, shell }: Scope): void {
  if (!shadowed || !DECLARES.test(name?.text ?? "") || args.some(({ text }) => /^-\w*g/.test(text))) return;
  for (const arg of args) {
    const local = arg.type === "Assignment" ? arg.name : arg.text;
    const outer = state.variables.get(local) ?? UNKNOWN;
    if (!shadowed.has(local)) shadowed.set(local, state.holdOwnFolder.has(local) ? rootedValue(outer, shell) : outer);
  }
}
