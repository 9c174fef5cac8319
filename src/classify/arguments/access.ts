import type { Argument, PathAccess, PathEffect } from "../types.js";
import { wordsOf } from "../words.js";
import { effectOfCall } from "./effect.js";
import type { Field } from "./field.js";
import { accessOf, type ToolTraits } from "./tool.js";
import type { FieldArgument } from "./walk.js";

/** Arguments by which a tool is told what to do. */
export const VERB_KEY = /^(?:action|operation|op|mode|command)$/;

export interface PathHandling {
  readonly access: PathAccess;
  readonly effect?: PathEffect | undefined;
}

/** Says what one call does with each of its path arguments. */
export function planAccess(
  tool: ToolTraits,
  written: unknown,
  args: readonly Argument[],
  targets: readonly FieldArgument[],
): (field: Field) => PathHandling {
  const paths = targets.filter(({ argument }) => argument.kind === "path");
  const usual = paths.length === 0 ? "read" : accessOfCall(tool, args);
  // A base folder such as `cwd` counts as the thing zipped or moved only if the call names no other path.
  const hasOperand = paths.some(({ field }) => field.purpose === undefined && field.isDeclared);
  const effect = paths.length === 0 ? undefined : effectOfCall(tool.words, verbsIn(args), written);
  return ({ purpose }) => {
    if (purpose === "identity") return { access: "use" };
    if (purpose === "destination") return { access: "write", effect: "replace" };
    if (purpose === "base" && hasOperand) return { access: "read" };
    // What a copy or an archive is made from stays as it is.
    return { access: usual, effect: usual === "read" || usual === "write" ? effect : undefined };
  };
}

/** Some tools take their verb as an argument. The agent chooses it, so it may raise the access but never lower it. */
function accessOfCall({ access = "read" }: ToolTraits, args: readonly Argument[]): PathAccess {
  const verbs = verbsIn(args).map(accessOf);
  if (access === "move" || verbs.includes("move")) return "move";
  return verbs.includes("copy") && access !== "write" ? "copy" : access;
}

function verbsIn(args: readonly Argument[]): string[][] {
  return args.filter(({ key }) => VERB_KEY.test(key)).map(({ value }) => wordsOf(value));
}
