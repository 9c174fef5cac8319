import { compileWildcard, expandBraces } from "../../classify/glob.js";
import { listOf } from "../../classify/words.js";
import { compiledAtFirstUse } from "../../util/lazy.js";

/** A command's arguments, read without knowing which of the program's options take a value. */
export interface Line {
  /** In lower case. A word right after an option may be that option's value. */
  readonly words: readonly { readonly text: string; readonly mayBeValue: boolean }[];
  /** Without their dashes. `value` follows `=`, and `next` is the argument after an option that has none. */
  readonly options: readonly { readonly name: string; readonly value?: string; readonly next?: string }[];
}

const OPTION = /^(--?)([^-=][^=]*)(?:=(.*))?$/s;
const CLUSTER = /^[a-zA-Z]{2,7}$/;
const SWITCHED_OFF = /^(?:false|none|no|0)$/i;

export function readLine(args: readonly string[]): Line {
  const words: Line["words"][number][] = [];
  const options: Line["options"][number][] = [];
  let mayBeValue = false;
  for (const [at, arg] of args.entries()) {
    const [, dashes, name, value] = OPTION.exec(arg) ?? [];
    if (name !== undefined) {
      const next = value === undefined ? args[at + 1] : undefined;
      options.push({ name: name.length > 1 ? name.toLowerCase() : name, value, next });
      if (dashes === "-" && CLUSTER.test(name)) for (const letter of name) options.push({ name: letter });
    } else if (arg !== "--") words.push({ text: arg.toLowerCase(), mayBeValue });
    mayBeValue = name !== undefined && value === undefined;
  }
  return { words, options };
}

/**
 * A pattern lists the words that a command starts with, and the options that it has anywhere.
 * - `volume rm|remove` gives alternatives. Each is a glob, such as `delete-{table,backup}`.
 * - `... delete` lets any words come first.
 * - `delete !pods` rules out a command that has this word anywhere, also as an option's value.
 * - `down -v|--volumes` needs one of these options, and `--mode=complete` needs that value too.
 */
export function compilePattern(pattern: string): (line: Line) => boolean {
  const parts = listOf(listOf(pattern).join(" ").replaceAll(" | ", "|"));
  const needed = parts.filter((part) => part.startsWith("-")).map((part) => part.split("|"));
  const excluded = parts.filter((part) => part.startsWith("!")).map((part) => compileWord(part.slice(1)));
  const steps = parts
    .filter((part) => !/^[-!]/.test(part))
    .map((part) => (part === "..." ? undefined : compileWord(part)));
  return (line) =>
    startsWith(line, steps) &&
    needed.every((choices) => hasOption(line, choices)) &&
    !excluded.some(
      (matches) =>
        line.words.some(({ text }) => matches(text)) ||
        line.options.some(({ value }) => value !== undefined && matches(value)),
    );
}

export function hasOption(line: Line, choices: readonly string[]): boolean {
  return choices.some((choice) => {
    const [option = "", wanted] = choice.split("=");
    return occurrencesOf(line, option).some(({ value, next }) =>
      wanted === undefined ? !SWITCHED_OFF.test(value ?? "") : (value ?? next)?.toLowerCase() === wanted,
    );
  });
}

/** One dash and two are alike, as they are to programs written in Go. */
export function occurrencesOf({ options }: Line, option: string): Line["options"] {
  const bare = option.replace(/^--?/, "");
  return options.filter(({ name }) => name === bare);
}

/** Accepts one word; `undefined` stands for `...`. */
type Step = ((word: string) => boolean) | undefined;

function compileWord(part: string): (word: string) => boolean {
  return compiledAtFirstUse(() => {
    const tests = part.split("|").flatMap(expandBraces).map(compileWildcard);
    return (word) => tests.some((test) => test(word));
  });
}

/** Follows every reading at once: a word that may be an option's value is both tried and passed over. */
function startsWith({ words }: Line, steps: readonly Step[]): boolean {
  let reached = new Set([0]);
  for (const { text, mayBeValue } of words) {
    if (reached.size === 0 || reached.has(steps.length)) break;
    const next = new Set<number>();
    for (const at of reached) {
      const step = steps[at];
      if (mayBeValue || !step) next.add(at);
      if (!step && steps[at + 1]?.(text)) next.add(at + 2);
      if (step?.(text)) next.add(at + 1);
    }
    reached = next;
  }
  return reached.has(steps.length);
}
