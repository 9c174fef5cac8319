import type { Argument, PathAccess } from "../types.js";
import type { Field } from "./field.js";
import { accessOf, type ToolTraits } from "./tool.js";
import type { Target } from "./walk.js";
import { wordsOf } from "./words.js";

const VERB_KEY = /^(?:action|operation|op|mode|command)$/;

/** Says what one call does with each of its path arguments. */
export function planAccess(
  tool: ToolTraits,
  args: readonly Argument[],
  targets: readonly Target[],
): (field: Field) => PathAccess {
  const paths = targets.filter(({ argument }) => argument.kind === "path");
  const usual = paths.length === 0 ? "read" : accessOfCall(tool, args);
  // A base folder such as `cwd` counts as the thing zipped or moved only if the call names no other path.
  const hasOperand = paths.some(({ field }) => field.purpose === undefined && field.isDeclared);
  return ({ purpose }) => {
    if (purpose === "identity") return "use";
    if (purpose === "destination") return "write";
    return purpose === "base" && hasOperand ? "read" : usual;
  };
}

/** Some tools take their verb as an argument. The agent chooses it, so it may raise the access but never lower it. */
function accessOfCall({ access = "read" }: ToolTraits, args: readonly Argument[]): PathAccess {
  const verbs = args.filter(({ key }) => VERB_KEY.test(key)).map(({ value }) => accessOf(wordsOf(value)));
  if (access === "move" || verbs.includes("move")) return "move";
  return verbs.includes("copy") && access !== "write" ? "copy" : access;
}
