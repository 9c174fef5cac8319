import { isScalar } from "../../util/json-value.js";
import { quoteForShell } from "../../util/quote.js";
import { isKnownProgram } from "../programs/known.js";
import { parseArgv, parseShell } from "../shell/parse.js";
import type { ShellScript } from "../shell/types.js";
import type { Field } from "./field.js";
import { isStdinKey, mayBeStdinKey, parseWithInput } from "./input.js";
import { kindOf } from "./shape.js";

/** Arguments that together make one command. */
interface Invocation {
  readonly keys: readonly string[];
  /** The argument that is nothing but the command's standard input. */
  readonly stdinKey?: string | undefined;
  readonly scripts: readonly ShellScript[];
}

const OPERATOR = /^(?:[|&;]{1,2}|\d?[<>]{1,2})$/;

/** Finds a command that is spread over an array, or over `program`, `args` and `stdin`, in the members of one object. */
export function findInvocation(holder: Field, members: Readonly<Record<string, unknown>>): Invocation | undefined {
  let programKey: string | undefined;
  let argvKey: string | undefined;
  const inputKeys: string[] = [];
  for (const key in members) {
    if (mayBeStdinKey(key) && isWords(members[key])) inputKeys.push(key);
    const { role } = holder.property(key);
    // Beside `command`, a `shell` only says what runs it.
    const isVacant = !programKey || programKey === "shell" || inputKeys.includes(programKey);
    if (role === "command" && isWords(members[key]) && isVacant) programKey = key;
    else if (role === "argv" && isWords(members[key])) argvKey ??= key;
  }
  const given = programKey === undefined ? undefined : asWords(members[programKey]);
  const piped = inputKeys.filter((key) => key !== programKey);
  const takesInput = piped.length > 0 && kindOf(holder.property(programKey ?? ""), String(given)) === "command";
  if (typeof given === "object" ? listsCommands(programKey, given) : argvKey === undefined && !takesInput) {
    return undefined;
  }

  const args = argvKey === undefined ? [] : asWords(members[argvKey]);
  const program = given ?? impliedProgram(holder, args);
  if (program === undefined) return undefined;
  const input = piped.length > 0 ? piped.flatMap((key) => asWords(members[key])).join("\n") : undefined;
  const scripts = parse(program, args, input);
  if (given !== undefined && argvKey !== undefined && !holder.property(argvKey).isDeclared) {
    scripts.push(...parse(program, [], input));
  }
  const keys = [programKey, argvKey].filter((key) => key !== undefined);
  const isDeclared = keys.every((key) => holder.property(key).isDeclared);
  return { keys, stdinKey: isDeclared ? piped.find(isStdinKey) : undefined, scripts };
}

type Words = string | readonly string[];

function parse(program: Words, args: Words, input: string | undefined): ShellScript[] {
  const words = [program, args].flat();
  const isLine = typeof args === "string" || (typeof program === "string" && /[\s;&|$`<>]/.test(program));
  if (!isLine && input === undefined) {
    // Some servers join the words and hand them to a shell.
    const joined = words.some((word) => OPERATOR.test(word)) ? [parseShell(words.join(" "))] : [];
    return [parseArgv(words), ...joined];
  }
  const line = [program, args].flatMap((part) => (typeof part === "string" ? part : part.map(quoteUnlessOperator)));
  const source = line.join(" ").trim();
  return [input === undefined ? parseShell(source) : parseWithInput(source, input)];
}

/** `args` alone belong to the program that the tool is named after, or begin with their own. */
function impliedProgram({ traits }: Field, args: Words): Words | undefined {
  const first = typeof args === "string" ? args.trimStart().split(" ", 1)[0] : args[0];
  const named = traits.words.find((word) => /^(?:git|gh|kubectl|docker|helm|npm|terraform|aws|curl)$/.test(word));
  if (named !== undefined) return named === first ? [] : [named];
  return traits.runs || traits.isShell || isKnownProgram(first ?? "") ? [] : undefined;
}

/** `commands: ["ls", "pwd"]` and `command: ["npm ci", "npm test"]` list whole commands. */
function listsCommands(key: string | undefined, items: readonly string[]): boolean {
  return key?.endsWith("s") || /\s/.test(items[0] as string);
}

function isWords(value: unknown): boolean {
  if (!Array.isArray(value)) return typeof value === "string" && value !== "";
  return value.length > 0 && value.every((item) => item !== null && isScalar(item));
}

function asWords(value: unknown): Words {
  return Array.isArray(value) ? value.map(String) : String(value);
}

/** Operators stay bare, since a server that joins the words hands them to its shell as operators. */
function quoteUnlessOperator(word: string): string {
  return OPERATOR.test(word) ? word : quoteForShell(word);
}
