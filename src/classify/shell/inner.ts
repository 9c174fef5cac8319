import type { Data, Syntax, Word } from "./scope.js";
import type { Machine } from "./types.js";

/** Something that a command runs: another command, or code. */
export interface Inner {
  readonly words?: readonly Word[];
  readonly code?: Data;
  /** Missing for code in a language that we do not read. */
  readonly syntax?: Syntax;
  /** True if the wrapper belongs in `via`. */
  readonly shown?: boolean;
  readonly sharesShell?: boolean;
  /** True if it sees the caller's variables, though its `cd` does not last. */
  readonly sharesVariables?: boolean;
  readonly machine?: Machine;
  /** True if it may start in another folder. */
  readonly folderIsGuess?: boolean;
  /** True if the wrapper may add to it or change it. */
  readonly isGuess?: boolean;
  readonly operandsFrom?: "stdin" | "wrapper";
}

export interface Unwrapped {
  /** The arguments that are the wrapper's own. */
  readonly own: readonly Word[];
  readonly inner: readonly Inner[];
  /** Code on standard input, in a language that we do not read. */
  readonly code?: string;
}

export function runs(own: readonly Word[], code: Data, syntax: Syntax | undefined): Unwrapped {
  return { own, inner: [{ code, syntax }] };
}

export function joinWords(words: readonly Word[]): Data & { text: string } {
  const resolved = words.some((word) => word.resolved);
  const isGuess = words.some((word) => word.isGuess);
  return { text: words.map(({ text }) => text).join(" "), download: words[0]?.download, resolved, isGuess };
}
