import { type Data, type Scope, spend, UNKNOWN } from "./scope.js";

/** Copying a variable takes as long as reading this many characters. */
const COPY_COST = 20;

/**
 * Puts off reading a trap until the end of the script. It may run at any time before that, so a variable that changes
 * meanwhile is a guess.
 */
export function deferTrap(scope: Scope, read: (scope: Scope) => Data): Data {
  // A trap may set itself again.
  if (scope.isInTrap) return read(scope);
  const { state, shell, shadowed } = scope;
  const { lastSourced } = shell;
  const before = new Map(spend(scope, COPY_COST * state.variables.size) ? state.variables : []);
  state.deferred.push(() => {
    const { variables, holdOwnFolder } = state;
    if (!spend(scope, COPY_COST * variables.size)) return;
    const first = (name: string): Data | undefined =>
      shell.lastSourced === lastSourced ? before.get(name) : undefined;
    state.variables = new Map(
      [...variables, ...(shadowed ?? [])].map(([name, last]) => [name, throughout(first(name), last)]),
    );
    state.holdOwnFolder = new Set(holdOwnFolder);
    read({ ...scope, isInTrap: true });
    Object.assign(state, { variables, holdOwnFolder });
  });
  return UNKNOWN;
}

/** Reads a script, then what it has put off. The latest comes first, since a trap may call an earlier function. */
export function withDeferred<Result>({ state }: Scope, read: () => Result): Result {
  const start = state.deferred.length;
  const result = read();
  while (state.deferred.length > start) state.deferred.pop()?.();
  return result;
}

/** The end of a branch or a subshell puts a value in doubt, but not for a trap that was set inside it. */
function throughout(first: Data | undefined, last: Data): Data {
  return { ...last, isGuess: !first || first.version !== last.version || first.isGuess };
}
