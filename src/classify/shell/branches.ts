import { posix } from "node:path";
import { type AndOr, forEachChild, type SyntaxNode } from "unbash";
import { doubtExports } from "./environment.js";
import type { Runner } from "./expand.js";
import { concatenate, type Data, type Scope, spend, UNKNOWN } from "./scope.js";
import type { ShellCommand, UncheckedCd } from "./types.js";

/** What follows one of these and `&&` is as good as certain to run. */
const RARELY_FAILS = /^(?:cd|mkdir)$/;
const LEAVES = /^(?:exit|return|continue|break|exec)$/;

/** Reads code that may not run, or whose variables do not last. Afterwards, what it has changed is a guess. */
export function inBranch(scope: Scope, read: () => Data): Data {
  const doubtChanges = beginBranch(scope);
  const output = read();
  doubtChanges();
  return output;
}

/** Gives a function that makes a guess of all that has changed since. */
export function beginBranch({ shell, state: { variables, assigned } }: Scope): () => void {
  const [{ previous, pushed, exported }, start] = [shell, assigned.length];
  return () => {
    for (const name of assigned.splice(start)) variables.set(name, { ...variables.get(name), isGuess: true });
    if (shell.previous !== previous) Object.assign(shell, { folderIsGuess: true, uncheckedCd: undefined });
    if (shell.pushed !== pushed) shell.pushed = undefined;
    doubtExports(exported, shell);
  };
}

/** A loop is read once. If it changes the folder or a variable, its commands are a guess at what later rounds do. */
export function inLoop(scope: Scope, read: () => Data): Data {
  const { state, shell } = scope;
  const [start, folder] = [state.commands.length, shell.folder];
  const before = spend(scope, state.variables.size) ? [...state.variables] : [];
  const output = read();
  const hasMoved = posix.join(shell.folder ?? "", ".") !== posix.join(folder ?? "", ".");
  const known = ({ text, choices }: Data = UNKNOWN): unknown => text ?? choices;
  const hasChanged = before.some(
    ([name, value]) => known(value) !== undefined && known(state.variables.get(name)) !== known(value),
  );
  for (const command of hasMoved || hasChanged ? state.commands.slice(start) : []) {
    const hasOwnFolder = command.folder?.startsWith("/") && !(folder && command.folder.startsWith(folder));
    if (hasMoved && !hasOwnFolder) Object.assign(command, { folderIsGuess: true });
    if (hasChanged && command.written.some((word) => word.includes("$")))
      Object.assign(command, { argsAreGuess: true });
  }
  return output;
}

/** For `if`, `case` and loops, any part of which may be skipped. */
export function walkBranches(node: SyntaxNode, scope: Scope, runner: Runner): Data {
  let output = UNKNOWN;
  forEachChild(node, (child) => {
    const printed = inBranch(scope, () => runner.walk(child, scope));
    output = concatenate(output, printed);
  });
  return output;
}

/** In `a && b && c`, each command can count on those before it. What follows the list can count only on `a`. */
export function walkList({ commands, operators }: AndOr, scope: Scope, runner: Runner): Data {
  const hasOr = operators.includes("||");
  const firstOr = hasOr ? operators.indexOf("||") + 1 : commands.length;
  const mayFail = commands.findIndex(
    (each) => each.type !== "Command" || (each.name && !RARELY_FAILS.test(each.name.text)),
  );
  const certain = mayFail < 0 ? firstOr : Math.min(mayFail + 1, firstOr);
  let output = UNKNOWN;
  let after: ShellCommand | undefined;
  const { shell } = scope;
  const { uncheckedCd: earlier, exitsOnError } = shell;
  let checked: UncheckedCd | undefined;
  const run = (part: readonly SyntaxNode[]): Data => {
    for (const command of part) {
      const isPlain = command.type === "Command" && !hasOr;
      output = concatenate(output, runner.walk(command, { ...scope, after: isPlain ? after : undefined }));
      after = isPlain ? scope.state.commands.at(-1) : undefined;
      // The rest of the list runs only if its `cd` succeeds.
      if (!shell.uncheckedCd || shell.uncheckedCd === earlier) continue;
      checked ??= shell.uncheckedCd;
      shell.uncheckedCd = undefined;
    }
    return output;
  };
  // Inside a list, `set -e` has no effect.
  shell.exitsOnError = false;
  run(commands.slice(0, certain));
  inBranch(scope, () => run(commands.slice(certain, firstOr)));
  const fallbackStart = scope.state.commands.length;
  for (const command of commands.slice(firstOr)) inBranch(scope, () => run([command]));
  // What follows the list runs anyway, unless a failure leaves it, as with `|| exit`.
  const leaves = scope.state.commands.slice(fallbackStart).some(({ program }) => LEAVES.test(program));
  if (checked && !leaves) shell.uncheckedCd = checked;
  shell.exitsOnError ||= exitsOnError;
  return output;
}
