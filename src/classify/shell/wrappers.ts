import { isFind, splitFind } from "./find.js";
import { type Inner, joinWords, type Unwrapped } from "./inner.js";
import { findOption, type Option, parseLeadingOptions } from "./options.js";
import { literal, type Scope, type Word, withinBudget } from "./scope.js";
import { type Wrapper, wrapperProgram } from "./wrapper-table.js";

const VARIABLE = /^\$(?!\{?shell)\{?\w*\}?$/;
const ASSIGNMENT = /^(?:\w+=|-$)/;
const CHANGES_FOLDER = /^(?:-[CDFw]|-r$|workspaces?$|--(?:chdir|cwd|dir|filter|login|prefix|recursive|workspace))/;
const SHARES_FILES = /^(?:-[a-z]{0,4}v|--(?:volume|mount|privileged|device|rootfs|pid)|[$`])/;

/** Separates a wrapper such as `sudo`, `xargs` or `ssh` from the command that it runs. */
export function unwrap(program: string, args: readonly Word[], scope: Scope): Unwrapped | undefined {
  if (isFind(program)) return splitFind(args);
  // `$SUDO rm …`: a variable in the program's place is often a wrapper, or empty.
  if (VARIABLE.test(program) && args.length > 1)
    return { own: args, inner: [{ words: args, shown: true, isGuess: true }] };
  if (program === "alias") return { own: [], inner: args.map(aliasBody) };
  const wrapper = wrapperProgram(program);
  const start = wrapper && findStart(wrapper, args);
  if (!wrapper || !start) return undefined;
  const { options, end } = start;
  if (findOption(options, ...(wrapper.inert ?? []))) return undefined;
  // `uv run -` takes a script from standard input, and no command.
  if (wrapper.subcommands && args[end - 1]?.text === "-") return undefined;
  const traits = traitsOf(program, wrapper, args.slice(0, end));
  const script = findOption(options, ...(wrapper.script ?? []))?.value;
  // After its code, `trap` names signals.
  const rest = args.slice(end, program === "trap" ? end + 1 : undefined);
  if (script !== undefined) {
    const word = args.find(({ text }) => text === script) ?? literal(script);
    const own = args.slice(0, end).filter(({ text }) => !text.endsWith(script));
    return { own, inner: [{ ...traits, code: joinWords([word, ...rest]), syntax: "bash" }] };
  }
  const own = args.slice(0, end);
  if (rest.length === 0) {
    return wrapper.opensShell ? { own, inner: [{ ...traits, code: scope.stdin, syntax: "bash" }] } : undefined;
  }
  if (wrapper.joins) return { own, inner: [{ ...traits, code: joinWords(rest), syntax: "bash" }] };
  const fed = wrapper.feeds ? (withinBudget(scope.stdin, scope).text?.match(/\S+/g) ?? []) : [];
  return { own, inner: [{ ...traits, words: rest.concat(fed.map((text) => ({ text, written: "" }))) }] };
}

function traitsOf(program: string, wrapper: Wrapper, own: readonly Word[]): Inner {
  const { shown, sharesShell, feeds, appends, remote, moves } = wrapper;
  const words = own.map(({ text }) => text);
  return {
    shown,
    sharesShell,
    sharesVariables: program === "trap",
    operandsFrom: feeds ? "stdin" : appends && "wrapper",
    isGuess: appends || (feeds && words.some((word) => /^(?:-a|--arg-file)/.test(word))),
    machine: remote && (isDisposable(program, words) ? "disposable" : "other"),
    folderIsGuess: moves || words.some((word) => CHANGES_FOLDER.test(word) || (program === "sudo" && word === "-i")),
  };
}

function isDisposable(program: string, words: readonly string[]): boolean {
  const starts = /^(?:docker|podman|nerdctl)$/.test(program) && /^(?:container )?run /.test(words.join(" "));
  return starts && !words.some((word) => SHARES_FILES.test(word));
}

/** Like a function, an alias counts where it is defined: a shell that stays open runs it in a later call. */
function aliasBody({ text }: Word): Inner {
  return { code: { text: text.slice(text.indexOf("=") + 1) }, syntax: "bash", shown: true, isGuess: true };
}

/** Where the inner command starts, after the wrapper's subcommand, options, operands and assignments. */
function findStart(wrapper: Wrapper, words: readonly Word[]): { options: Option[]; end: number } | undefined {
  const args = words.map(({ text }) => text);
  const { subcommands, valued = [], script = [], operands = 0 } = wrapper;
  const takesValue = (name: string): boolean =>
    script.includes(name) || (typeof valued === "function" ? valued(name) : valued.includes(name));
  let end = subcommands
    ? args.findIndex((arg, at) => subcommands.includes(arg) || subcommands.includes(`${args[at - 1]} ${arg}`)) + 1
    : 0;
  if (subcommands && end === 0) return undefined;
  let options: Option[] = [];
  for (let skipped = 0; skipped <= operands; skipped++) {
    const leading = parseLeadingOptions(args, takesValue, end);
    options = options.concat(leading.options);
    end = leading.end;
    while (ASSIGNMENT.test(args[end] ?? "") && !wrapper.joins) end++;
    if (skipped === operands || args[end]?.startsWith("-")) continue;
    end = Math.min(end + 1, args.length);
  }
  return { options, end };
}
