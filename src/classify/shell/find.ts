import type { Inner, Unwrapped } from "./inner.js";
import type { Word } from "./scope.js";

const RUNS = /^\s*-(?:exec|ok)(?:dir)?$/;

/** Parts `find` from the commands of its `-exec` actions. The word `-exec` itself stays with `find`. */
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
