import { posix } from "node:path";
import { forEachChild, type SyntaxNode } from "unbash";
import { doubtExports } from "./environment.js";
import type { Runner } from "./expand.js";
import { forgetPushed } from "./folder.js";
import { type Doubt, lost } from "./route.js";
import { concatenate, type Data, type Scope, spend, UNKNOWN } from "./scope.js";

/** Reads code that may not run, or whose variables do not last. Afterwards, what it has changed is a guess. */
export function inBranch(scope: Scope, read: () => Data): Data {
  const doubtChanges = beginBranch(scope);
  const output = read();
  doubtChanges();
  return output;
}

/** Gives a function that makes a guess of all that has changed since. */
export function beginBranch({ shell, state }: Scope): () => void {
  const { variables, assigned, commands, inOpenBranches } = state;
  const { previous, pushed, exported, route, exitsOnError } = shell;
  const [start, firstCommand] = [assigned.length, inOpenBranches.length];
  return () => {
    for (const command of inOpenBranches.splice(firstCommand)) Object.assign(command, { branchEnd: commands.length });
    for (const name of assigned.splice(start)) variables.set(name, { ...variables.get(name), isGuess: true });
    if (shell.previous === previous) shell.route = route;
    else {
      shell.route = lost(shell.route);
      shell.folderIsGuess = true;
      shell.previous = { ...shell.previous, route: shell.route };
    }
    shell.exitsOnError &&= exitsOnError;
    if (shell.pushed !== pushed) forgetPushed(shell);
    doubtExports(exported, shell);
  };
}

/** A loop is read once. If it changes the folder or a variable, its commands are a guess at what later rounds do. */
export function inLoop(scope: Scope, read: () => Data): Data {
  const { state, shell, parameters } = scope;
  const [start, [first], { folder, previous, route, lastSourced, isInLoop }] = [
    state.commands.length,
    parameters,
    shell,
  ];
  const round: Doubt = { kind: "doubt", from: route, isLost: false };
  shell.route = round;
  shell.isInLoop = true;
  const before = spend(scope, state.variables.size) ? [...state.variables] : [];
  const output = read();
  shell.isInLoop = isInLoop;
  round.isLost = shell.previous !== previous;
  if (!round.isLost) shell.route = route;
  const hasMoved = posix.join(shell.folder ?? "", ".") !== posix.join(folder ?? "", ".");
  const known = ({ text, choices }: Data = UNKNOWN): unknown => text ?? choices;
  const hasChanged =
    shell.lastSourced !== lastSourced ||
    parameters[0] !== first ||
    before.some(([name, value]) => known(value) !== undefined && known(state.variables.get(name)) !== known(value));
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
    const isCondition = node.type === "Elif" || ("clause" in node && child === node.clause);
    const printed = inBranch(scope, () => runner.walk(child, isCondition ? { ...scope, survivesErrors: true } : scope));
    output = concatenate(output, printed);
  });
  return output;
}
