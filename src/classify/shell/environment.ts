import type { ShellProcess } from "./folder.js";
import type { ShellCommand } from "./types.js";

/** The variables that a script hands to a program. A value that is not known stands as `$NAME`. */
export type Environment = ReadonlyMap<string, string>;

export const EMPTY_ENVIRONMENT: Environment = new Map();

/** Each change makes a copy, so the size is capped. */
const MAX_VARIABLES = 64;
const ASSIGNMENT = /^(?:--env=)?(\w+)=(.*)$/s;

/** Notes what `export` and `unset` do to a shell. */
export function followExports({ program, args }: ShellCommand, shell: ShellProcess): void {
  if (program !== "export" && program !== "unset") return;
  const bare = args.filter((arg) => /^\w+$/.test(arg));
  shell.exported = withUnknown(withAssignments(shell.exported ?? EMPTY_ENVIRONMENT, args), bare);
}

/** A plain `NAME=value` reaches programs only if the name is exported already. */
export function reassignExported(assignments: readonly string[], shell: ShellProcess): void {
  const { exported } = shell;
  if (!exported) return;
  const isExported = (word: string): boolean => exported.has(word.slice(0, word.indexOf("=")));
  shell.exported = withAssignments(exported, assignments.filter(isExported));
}

/** After a branch that may not have run, what it has exported is not known. */
export function doubtExports(before: Environment | undefined, shell: ShellProcess): void {
  const { exported } = shell;
  if (!exported || exported === before) return;
  const changed = [...exported.keys()].filter((name) => exported.get(name) !== before?.get(name));
  shell.exported = withUnknown(exported, changed);
}

/** Adds each word of the form `NAME=value`. */
export function withAssignments(environment: Environment, words: readonly string[]): Environment {
  const assigned = words.flatMap((word): [string, string][] => {
    const [, name, value = ""] = ASSIGNMENT.exec(word) ?? [];
    return name === undefined ? [] : [[name, value]];
  });
  if (assigned.length === 0) return environment;
  const merged = new Map([...environment, ...assigned]);
  return merged.size > MAX_VARIABLES ? EMPTY_ENVIRONMENT : merged;
}

function withUnknown(environment: Environment, names: readonly string[]): Environment {
  return withAssignments(
    environment,
    names.map((name) => `${name}=$${name}`),
  );
}
