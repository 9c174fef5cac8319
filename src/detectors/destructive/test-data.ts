import { namesTestData } from "../../classify/sql/scratch.js";
import { listOf } from "../../classify/word-lists.js";
import { type Line, occurrencesOf } from "./pattern.js";
import type { Invocation } from "./row.js";

const ASSIGNMENT = /(?<![\w-])(\w+)=("[^"]*"|'[^']*'|[^\s"']*)/g;
const LOADS_VARIABLES = /^(?:dotenvx?|env-cmd)$/;
const ENV_FILE = /(?:^|[/=])\.env\b/;

/** True if the command is told which data to use, and each option, variable or file that says so names a test's. */
export function choosesTestData(chosenBy: string, invocation: Invocation, line: Line): boolean {
  const { script, via } = invocation;
  // The script is read again for each command, so a long one lifts nothing.
  if (script.excerpt.length < script.text.length) return false;
  const names = listOf(chosenBy);
  const options = names.filter((name) => name.startsWith("-")).flatMap((name) => occurrencesOf(line, name));
  const files = via.some((word) => LOADS_VARIABLES.test(word)) ? via.filter((word) => ENV_FILE.test(word)) : [];
  const given = [...options.flatMap(({ value, next }) => value ?? next ?? []), ...files];
  return environmentsOf(invocation).every((variables) => {
    const values = [...given, ...names.flatMap((name) => variables.get(name) ?? [])];
    return values.length > 0 && values.every(namesTestData);
  });
}

/** The variables of each statement that may be this command: its own, and those exported before it. */
function environmentsOf({ script, program, args }: Invocation): Map<string, string>[] {
  const exported = new Map<string, string>();
  const found: Map<string, string>[] = [];
  for (const statement of script.text.replaceAll("\\\n", " ").split(/[;&|\n]/)) {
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
