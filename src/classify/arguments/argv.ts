import { isScalar } from "../../util/json-value.js";
import { isKnownProgram } from "../programs/known.js";
import { parseArgv, parseShell } from "../shell/parse.js";
import type { ShellScript } from "../shell/types.js";
import type { Field } from "./field.js";

/** Arguments that together make one command. */
interface Invocation {
  readonly keys: readonly string[];
  readonly scripts: readonly ShellScript[];
}

const OPERATOR = /^(?:[|&;]{1,2}|\d?[<>]{1,2})$/;

/** Finds a command that is spread over an array, or over `program` and `args`, among the members of one object. */
export function findInvocation(holder: Field, members: Readonly<Record<string, unknown>>): Invocation | undefined {
  let programKey: string | undefined;
  let argvKey: string | undefined;
  for (const key in members) {
    const { role } = holder.property(key);
    // Beside `command`, a `shell` only says what runs it.
    if (role === "command" && isWords(members[key]) && (!programKey || programKey === "shell")) programKey = key;
    else if (role === "argv" && isWords(members[key])) argvKey ??= key;
  }
  const given = programKey === undefined ? undefined : asWords(members[programKey]);
  if (typeof given === "object" ? listsCommands(programKey, given) : argvKey === undefined) return undefined;

  const args = argvKey === undefined ? [] : asWords(members[argvKey]);
  const program = given ?? impliedProgram(holder, args);
  if (program === undefined) return undefined;
  const scripts = parse(program, args);
  if (given !== undefined && argvKey !== undefined && !holder.property(argvKey).isDeclared) {
    scripts.push(...parse(program, []));
  }
  return { keys: [programKey, argvKey].filter((key) => key !== undefined), scripts };
}

type Words = string | readonly string[];

function parse(program: Words, args: Words): ShellScript[] {
  const words = [program, args].flat();
  const isLine = typeof args === "string" || (typeof program === "string" && /[\s;&|$`<>]/.test(program));
  if (!isLine) {
    // Some servers join the words and hand them to a shell.
    const joined = words.some((word) => OPERATOR.test(word)) ? [parseShell(words.join(" "))] : [];
    return [parseArgv(words), ...joined];
  }
  const line = [program, args].flatMap((part) => (typeof part === "string" ? part : part.map(quoteForShell)));
  return [parseShell(line.join(" ").trim())];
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
function quoteForShell(word: string): string {
  return /^[\w@%+=:,./~*-]+$/.test(word) || OPERATOR.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
