import { namesTestData } from "../../classify/sql/scratch.js";
import { listOf } from "../../classify/word-lists.js";
import { type Line, occurrencesOf } from "./pattern.js";
import type { Invocation } from "./row.js";

/** The script is read again for each command, so a longer one lifts nothing. */
const MAX_SCRIPT_LENGTH = 4096;
const ASSIGNMENT = /(?<![\w-])(\w+)=("[^"]*"|'[^']*'|[^\s"']*)/g;
const LOADS_VARIABLES = /^(?:dotenvx?|env-cmd)$/;
/** LocalStack, which stands in for AWS in tests. */
const EMULATOR = /(?:localhost|127\.0\.0\.1|localstack):4566\b/;
const ENV_FILE = /(?:^|[/=])\.env\b/;

/** True if the command is told which data to use, and each option, variable or file that says so names a test's. */
export function choosesTestData(chosenBy: string, invocation: Invocation, line: Line): boolean {
  const { script, via } = invocation;
  if (script.source.length > MAX_SCRIPT_LENGTH) return false;
  const names = listOf(chosenBy);
  const options = names.filter((name) => name.startsWith("-")).flatMap((name) => occurrencesOf(line, name));
  const files = via.some((word) => LOADS_VARIABLES.test(word)) ? via.filter((word) => ENV_FILE.test(word)) : [];
  const given = [...options.flatMap(({ value, next }) => value ?? next ?? []), ...files];
  return environmentsOf(invocation).every((variables) => {
    const values = [...given, ...names.flatMap((name) => variables.get(name) ?? [])];
    return values.length > 0 && values.every((value) => namesTestData(value) || EMULATOR.test(value));
  });
}

/** The variables of each statement that may be this command: its own, and those exported before it. */
function environmentsOf({ script, program, args }: Invocation): Map<string, string>[] {
  const exported = new Map<string, string>();
  const found: Map<string, string>[] = [];
  for (const statement of script.source.replaceAll("\\\n", " ").split(/[;&|\n]/)) {
    const code = statement.replace(/(?:^|\s)#.*/, "");
    const assigned = [...code.matchAll(ASSIGNMENT)].map(([, name = "", value = ""]) => [name, value] as const);
    const bare = code.replace(/["'\\]/g, "");
    if (/^\W*unset\s/.test(code)) exported.clear();
    else if (/^\W*export\s/.test(code)) for (const [name, value] of assigned) exported.set(name, value);
    else if (bare.toLowerCase().includes(program) && args.every((arg) => bare.includes(arg))) {
      found.push(new Map([...exported, ...assigned]));
    }
  }
  return found.length > 0 ? found : [new Map()];
}
