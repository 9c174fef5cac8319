import type { ShellCommand } from "../../classify/shell/types.js";
import type { Reason, Rule } from "../rule.js";
import type { ScriptText } from "./script-text.js";

/** One kind of loss, and the programs that can cause it. */
export interface LossKind extends Reason {
  /** The data is on the machine that runs the command, unless the command names an address. */
  readonly isLocal?: true;
  readonly rows: readonly Row[];
}

export interface Row {
  /** Names with spaces between them. */
  readonly programs: string;
  /** The uses that destroy something: as patterns, which `pattern.ts` explains, or as a test where none will do. */
  readonly destroys: readonly string[] | ((invocation: Invocation) => boolean);
  /** Options that make these uses harmless, besides the usual ones for help and dry runs. */
  readonly unless?: string;
  /** The options and variables that choose the data. If all that are given name a test's, the command passes. */
  readonly chosenBy?: string;
  readonly match: readonly [string, ...string[]];
  readonly pass: readonly [string, ...string[]];
}

/** A command, with any launcher such as `php` or `pnpm` taken off. */
export interface Invocation extends ShellCommand {
  readonly script: ScriptText;
}

/** A kind as the catalogue lists it, with the examples of all its rows. */
export function ruleOf({ id, why, rows }: LossKind): Rule {
  const all = (side: "match" | "pass") => rows.flatMap((row) => row[side]) as [string, ...string[]];
  return { id, why, examples: { match: all("match"), pass: all("pass") } };
}
