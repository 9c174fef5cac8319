import { withAssignments } from "../../classify/shell/environment.js";
import { namesTestData } from "../../classify/test-names.js";
import { listOf } from "../../classify/words.js";
import { type Line, occurrencesOf } from "./pattern.js";
import type { Invocation } from "./row.js";

/** These take `NAME=value` among their arguments too. */
const TAKES_VARIABLES = /^(?:rails|rake|make|just|task)$/;
const LOADS_VARIABLES = /^(?:dotenvx?|env-cmd)$/;
/** LocalStack, which stands in for AWS in tests. */
const EMULATOR = /(?:localhost|127\.0\.0\.1|localstack):4566\b/;
const ENV_FILE = /(?:^|[/=])\.env\b/;

/** True if the command is told which data to use, and each option, variable or file that says so names a test's. */
export function choosesTestData(chosenBy: string, invocation: Invocation, line: Line): boolean {
  const { program, args, via } = invocation;
  const environment = TAKES_VARIABLES.test(program)
    ? withAssignments(invocation.environment, args)
    : invocation.environment;
  const names = listOf(chosenBy);
  const options = names.filter((name) => name.startsWith("-")).flatMap((name) => occurrencesOf(line, name));
  const files = via.some((word) => LOADS_VARIABLES.test(word)) ? via.filter((word) => ENV_FILE.test(word)) : [];
  const values = [
    ...options.flatMap(({ value, next }) => value ?? next ?? []),
    ...names.flatMap((name) => environment.get(name) ?? []),
    ...files,
  ];
  return values.length > 0 && values.every((value) => namesTestData(value) || EMULATOR.test(value));
}
