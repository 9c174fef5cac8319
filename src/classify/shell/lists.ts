import type { AndOr, SyntaxNode } from "unbash";
import { beginBranch } from "./branches.js";
import type { Runner } from "./expand.js";
import { findOption, parseOptions } from "./options.js";
import { CLOSED, either, type Route } from "./route.js";
import { concatenate, type Data, type Scope, UNKNOWN } from "./scope.js";
import type { ShellCommand } from "./types.js";

/** The ways to the end of a command or a list, by its status. */
interface Outcomes {
  readonly success: Route;
  readonly failure: Route;
}

/** What follows one of these and `&&` is as good as certain to run. */
const RARELY_FAILS = /^(?:cd|mkdir)$/;

/** In `a && b && c`, each command can count on those before it. What follows the list can count only on `a`. */
export function walkList({ commands, operators }: AndOr, scope: Scope, runner: Runner): Data {
  const { shell, state } = scope;
  const firstOr = operators.includes("||") ? operators.indexOf("||") + 1 : commands.length;
  const certain = Math.min(commands.findIndex(mayFail) + 1 || Infinity, firstOr);
  let output = UNKNOWN;
  let after: ShellCommand | undefined;
  let ways: Outcomes = { success: shell.route, failure: CLOSED };
  let endBranch: (() => void) | undefined;
  for (const [at, command] of commands.entries()) {
    if (at === certain || at >= firstOr) {
      endBranch?.();
      endBranch = beginBranch(scope);
    }
    const isFallback = operators[at - 1] === "||";
    const isPlain = command.type === "Command" && firstOr === commands.length;
    shell.route = isFallback ? ways.failure : ways.success;
    const printed = runner.walk(command, { ...scope, after: isPlain ? after : undefined, survivesErrors: true });
    output = concatenate(output, printed);
    after = isPlain ? state.commands.at(-1) : undefined;
    const { success, failure } = outcomesOf(command, scope, operators[at] === "||");
    ways = isFallback
      ? { success: either(ways.success, success), failure }
      : { success, failure: either(ways.failure, failure) };
  }
  endBranch?.();
  shell.route = either(ways.success, ways.failure);
  return output;
}

function mayFail(node: SyntaxNode): boolean {
  return node.type !== "Command" || (node.name !== undefined && !RARELY_FAILS.test(node.name.text));
}

/** For a command that has just been read. One that has a fallback is expected to fail now and then. */
function outcomesOf(node: SyntaxNode, { shell: { route }, state }: Scope, hasFallback: boolean): Outcomes {
  const command = node.type === "Command" && node.name ? state.commands.at(-1) : undefined;
  if (route.kind === "cd" && route.command === command)
    return { success: { ...route, outcome: "succeeds" }, failure: { ...route, outcome: "fails" } };
  if (hasFallback || mayFail(node) || route.kind === "doubt") return { success: route, failure: route };
  return { success: route, failure: command?.program === "mkdir" ? failureOfMkdir(command, route) : CLOSED };
}

function failureOfMkdir(command: ShellCommand, from: Route): Route {
  const { options, operands: targets } = parseOptions(command.args, ["-m"]);
  return findOption(options, "-p", "--parents") ? CLOSED : { kind: "failed mkdir", from, command, targets };
}
