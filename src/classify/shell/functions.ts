import type { Function as FunctionNode } from "unbash";
import { inBranch } from "./branches.js";
import type { Runner } from "./expand.js";
import { type Data, type Scope, spend, subshell, UNKNOWN, type Word } from "./scope.js";

/** A function that the script defines. It is read at each call, with the folder and the variables of that moment. */
export class ShellFunction {
  readonly #node: FunctionNode;
  readonly #runner: Runner;
  #isCalled = false;
  #isRunning = false;
  #isRecursive = false;

  constructor(node: FunctionNode, runner: Runner) {
    this.#node = node;
    this.#runner = runner;
  }

  /** Unless its calls show all that it does, it is also read by itself: a shell that stays open may call it later. */
  define(scope: Scope): Data {
    scope.state.functions.set(this.#node.name.value, this);
    scope.state.deferred.push(() => {
      if (this.#isCalled && !this.#isRecursive) return;
      const inner = subshell(scope);
      inner.shell.folderIsGuess = true;
      this.call([], inner);
    });
    return UNKNOWN;
  }

  call(parameters: readonly Word[], scope: Scope): Data {
    const { name, body, pos, end } = this.#node;
    if (this.#isRunning) {
      this.#isRecursive = scope.shell.folderIsGuess = true;
      return UNKNOWN;
    }
    if (!spend(scope, end - pos)) return UNKNOWN;
    const inner: Scope = {
      ...scope,
      parameters: [...parameters],
      functionName: name.value,
      forked: false,
      redirects: [],
      after: undefined,
    };
    this.#isCalled = this.#isRunning = true;
    // It may return at any point.
    const output = inBranch(scope, () => this.#runner.walk(body, inner));
    this.#isRunning = false;
    return output;
  }
}
