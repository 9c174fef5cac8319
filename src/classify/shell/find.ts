import type { Inner, Unwrapped } from "./inner.js";
import type { Word } from "./scope.js";

const RUNS = /^\s*-(?:exec|ok)(?:dir)?$/;

export function isFind(program: string): boolean {
  return program === "find" || program === "gfind";
}

/** Where `find` starts, and the tests and actions that follow. */
export function readFind(args: readonly string[]): { starts: string[]; expression: string[] } {
  const words = args.filter((arg) => !/^-(?:[HLPEXdsx]|O\d)$/.test(arg));
  const firstTest = words.findIndex((word) => /^[-(!]/.test(word));
  const starts = firstTest < 0 ? words : words.slice(0, firstTest);
  return { starts, expression: words.slice(starts.length) };
}

/** Separates `find` from the commands of its `-exec` actions. The word `-exec` itself stays with `find`. */
export function splitFind(args: readonly Word[]): Unwrapped {
  const own: Word[] = [];
  const inner: Inner[] = [];
  let words: Word[] | undefined;
  for (const arg of args) {
    if (!words) {
      own.push(arg);
      if (!RUNS.test(arg.text)) continue;
      words = [];
      inner.push({ words, shown: true, operandsFrom: "wrapper" });
    } else if (arg.text === ";" || (arg.text === "+" && words.at(-1)?.text === "{}")) {
      words = undefined;
    } else {
      words.push(arg);
    }
  }
  return { own, inner };
}
