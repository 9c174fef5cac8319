import { orHere } from "../../classify/removal/searches.js";
import { isFind, readFind } from "../../classify/shell/find.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { getOrMake } from "../../util/lazy.js";
import { isVitalFolder } from "./folders.js";

/** Tests that pick out particular files. Type and age do not: nearly every file is regular, and old. */
const SELECTS =
  /^-(?:i?l?name|i?path|i?wholename|i?regex|inum|samefile|empty|size|perm|user|group|uid|gid|nouser|nogroup|links|xtype)$/;
const MATCHES_ALL = /^(?:\*+|\.\*|\*\.\*)$/;
const cache = new WeakMap<ShellCommand, boolean>();

/** True for a `find` that lists more or less all of the root, a home folder or a system folder. */
export function findsAllOfVitalFolder(command: ShellCommand): boolean {
  if (!isFind(command.program)) return false;
  // One `find` can feed any number of commands.
  return getOrMake(cache, command, () => isBroad(command));
}

function isBroad(command: ShellCommand): boolean {
  const { starts, expression } = readFind(command.args);
  const isVital = orHere(starts).some((start) => isVitalFolder(start, command));
  return isVital && !isNarrowed(expression);
}

/** `find` works from left to right, so only a test, a question or a command before the action narrows it. */
function isNarrowed(expression: readonly string[]): boolean {
  let narrowed = false;
  let depth = 0;
  for (const [index, arg] of expression.entries()) {
    const isNegated = ["!", "-not"].includes(expression[index - 1] ?? "");
    if (arg === "-delete") break;
    if (arg === "(" || arg === ")") depth += arg === "(" ? 1 : -1;
    else if ((arg === "-o" || arg === "-or") && depth === 0) narrowed = false;
    else if (arg === "-ok" || arg === "-okdir" || (arg === "-exec" && expression[index + 1] === "-delete")) {
      narrowed = true;
    } else if (SELECTS.test(arg) && !isNegated && !MATCHES_ALL.test(expression[index + 1] ?? "")) narrowed = true;
  }
  return narrowed;
}
