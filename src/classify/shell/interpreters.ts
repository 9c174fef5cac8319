import { joinWords, runs, type Unwrapped } from "./inner.js";
import { findOption, parseLeadingOptions } from "./options.js";
import { knownText, readFile, readScriptOperand, type Scope, UNKNOWN, type Word, withinBudget } from "./scope.js";
import { findShellOuts } from "./shell-outs.js";
import { findWindowsCode } from "./windows-shells.js";

interface Interpreter {
  readonly name: RegExp;
  /** Options whose value is the code. */
  readonly inline: readonly string[];
  readonly valued: readonly string[];
  /** Options with which standard input is data, or nothing runs. */
  readonly inert: readonly string[];
}

const SHELL = /^(?:(?:ba|z|da|k|mk|a|c|tc|fi)?sh|nu|\$\{?shell\}?|source|\.)$/;
const INTERPRETERS: readonly Interpreter[] = [
  { name: /^(?:python|pypy|py)[\d.]*$/, inline: ["-c"], valued: ["-W", "-X", "-m"], inert: ["-m", "-V", "--version"] },
  { name: /^(?:node|nodejs|bun|tsx)$/, inline: ["-e", "-p", "--eval", "--print"], valued: ["-r"], inert: ["--check"] },
  { name: /^deno$/, inline: ["-e"], valued: ["-c", "--config", "--ext"], inert: [] },
  { name: /^uv$/, inline: [], valued: ["-p", "--python", "--with"], inert: [] },
  { name: /^perl[\d.]*$/, inline: ["-e", "-E"], valued: ["-I", "-M", "-m"], inert: ["-c"] },
  { name: /^(?:ruby|lua|julia|osascript|rscript)[\d.]*$/, inline: ["-e"], valued: ["-r", "-I"], inert: ["-c"] },
  { name: /^php[\d.]*$/, inline: ["-r", "-R"], valued: ["-d", "-c"], inert: ["-l"] },
];
/** `deno run -` and `deno eval CODE` are read as if their verbs were options. */
const VERBS = /^(?:bun|deno|uv) (?:run|eval)$/;
/** They take commands on standard input, and MongoDB's also from a file. */
const STORE_CLIENT = /^(?:mongo(?:sh)?|(?:redis|valkey|keydb)-cli|nc|ncat|netcat|telnet)$/;
const EVALUATES = /(?<![.\w/"'])(?:exec|eval)\b/;
const SHELL_SHEBANG = /^#!.{0,40}\b(?:ba|z|da|k)?sh\b/;

/** Finds the code that a shell or another interpreter is given: inline, on standard input, or in a file. */
export function findCode(program: string, words: readonly Word[], scope: Scope): Unwrapped | undefined {
  const args = words.slice(1);
  if (SHELL.test(program)) return findShellCode(args, scope);
  if (/^[gmn]?awk$/.test(program)) return runsShellOuts(args, joinWords(args).text);
  if (STORE_CLIENT.test(program)) {
    const script = args.find(({ text }) => text.endsWith(".js"));
    return { own: args, inner: [], code: knownText(withinBudget(readScriptOperand(script, scope), scope)) };
  }
  const interpreter = INTERPRETERS.find(({ name }) => name.test(program));
  if (interpreter) return findOtherCode(interpreter, program, args, scope);
  const file = words[0]?.text.includes("/") ? readFile(words[0], scope) : UNKNOWN;
  const isScript = file !== UNKNOWN && (program.endsWith(".sh") || SHELL_SHEBANG.test(knownText(file) ?? ""));
  return isScript ? runs(args, file, "bash") : findWindowsCode(program, args, scope);
}

function findShellCode(args: readonly Word[], scope: Scope): Unwrapped | undefined {
  const texts = args.map(({ text }) => text.replace(/^\+(?=[a-z])/i, "-"));
  const { options, end } = parseLeadingOptions(texts, ["-o", "-O", "--rcfile", "--init-file"]);
  const operand = args[end];
  if (findOption(options, "--version", "--help") || args[0]?.text === "-n") return undefined;
  if (findOption(options, "-c", "--command")) {
    // `ssh host sh -c "rm -rf x"` loses its quotes on the way. Judge what was meant.
    if (/^[\w/-]+$/.test(operand?.text ?? "")) return runs(args.slice(0, end), joinWords(args.slice(end)), "bash");
    return operand && runs(args.toSpliced(end, 1), operand, "bash");
  }
  return runs(args, findOption(options, "-s") ? scope.stdin : readScriptOperand(operand, scope), "bash");
}

function findOtherCode(
  interpreter: Interpreter,
  program: string,
  args: readonly Word[],
  scope: Scope,
): Unwrapped | undefined {
  const texts = args.map(({ text }) => text);
  if (VERBS.test(`${program} ${texts[0]}`)) texts[0] = texts[0] === "eval" ? "-e" : "--run";
  const { options, end } = parseLeadingOptions(texts, [...interpreter.inline, ...interpreter.valued]);
  if (findOption(options, ...interpreter.inert)) return undefined;
  const inline = findOption(options, ...interpreter.inline)?.value;
  // After `--`, the operands of PHP are arguments for the code on standard input.
  const operand = texts[end - 1] === "--" && program.startsWith("php") ? undefined : args[end];
  const given = inline === undefined ? readScriptOperand(operand, scope) : args[texts.indexOf(inline)];
  const code = inline !== undefined && EVALUATES.test(inline) && scope.stdin.download ? scope.stdin : given;
  if (code?.download) return runs(args, code, undefined);
  if (inline !== undefined) return runsShellOuts(args, inline);
  return code === scope.stdin ? { own: args, inner: [], code: withinBudget(code, scope).text } : undefined;
}

function runsShellOuts(own: readonly Word[], code: string): Unwrapped {
  // The code may add operands to the literal text, so the interpreter is listed in `via`.
  return {
    own,
    inner: findShellOuts(code).map((text) => ({ code: { text }, syntax: "bash", shown: true, isGuess: true })),
  };
}
