import { fieldsOf, isObject } from "../../util/json-value.js";
import { VERB_KEY } from "../arguments/access.js";
import type { Field } from "../arguments/field.js";
import { isSet, keyName } from "../arguments/leaves.js";
import type { FieldArgument } from "../arguments/walk.js";
import { within } from "../paths/resolve.js";
import type { ClassifiedCall, CommandUse, PathContext, Site } from "../types.js";
import { wordsOf } from "../words.js";
import { readScript } from "./script.js";
import type { Move, Operand, Removal } from "./types.js";

/** A call, as far as it has been classified. */
export interface CallParts {
  /** Stands for the tool's arguments as a whole. */
  readonly root: Field;
  readonly args: unknown;
  readonly targets: readonly FieldArgument[];
  readonly commands: readonly CommandUse[];
}

const FILE_WORDS =
  "files?|dir|director(?:y|ies)|folders?|paths?|items?|entry|tree|fs|filesystem|local|or|multiple|batch|recursive(?:ly)?";
const DELETES = new RegExp(`^(?:(?:${FILE_WORDS}) )*(?:delete|remove|rm|rmdir|unlink)(?: (?:${FILE_WORDS}))*$`);
const MOVES = /\b(?:move|mv|rename)\b/;
const CHANGES_FOLDER = /\b(?:cd|chdir|(?:set|change) (?:\w+ )?(?:cwd|dir|directory))$/;

/** Arguments and tool names that say that a call runs somewhere else. */
const ELSEWHERE =
  /\b(?:ssh|sftp|remote|host|hostname|server|connection|container|docker|pod|sandbox|vm|instance|device|bucket|owner)\b/;
const DESCRIBED_ELSEWHERE = /\b(?:ssh|remote|container|docker|pod|sandbox|vm|virtual machine|device)\b/i;
/** The same for a shell that stays open, whose folder, and even machine, any earlier input may have changed. */
const OPEN_SHELL = /\b(?:session|pid|pane|tmux|terminal|interact)\b/;

/** What a call removes and moves, and where it does so. */
export function readRemovals(
  parts: CallParts,
  context: PathContext,
): Pick<ClassifiedCall, "removals" | "moves" | "entered" | "site"> {
  const removals: Removal[] = [];
  const moves: Move[] = [];
  for (const use of parts.commands) readScript(use, removals, moves);
  if (parts.commands.length === 0) readFileTool(parts, removals, moves);
  return {
    removals,
    moves,
    entered: enteredBy(parts),
    site: parts.targets.length + parts.commands.length > 0 ? siteOf(parts, context) : undefined,
  };
}

function enteredBy({ root: { traits: tool }, targets, commands }: CallParts): string | undefined {
  if (!CHANGES_FOLDER.test(tool.name)) return commands.at(-1)?.script.finalFolder;
  return targets.find(({ argument }) => argument.kind === "path")?.argument.value;
}

function readFileTool({ root, args, targets }: CallParts, removals: Removal[], moves: Move[]): void {
  const paths = targets.filter(({ argument }) => argument.kind === "path");
  if (paths.length === 0 || !isObject(args)) return;
  const stated = Object.keys(args).filter((key) => VERB_KEY.test(key) && typeof args[key] === "string");
  const verbs = [root.traits.name, ...stated.map((key) => wordsOf(args[key] as string).join(" "))];
  const declared = (name: string): unknown[] =>
    Object.keys(args).flatMap((key) => (keyName(key) === name && root.property(key).isDeclared ? [args[key]] : []));
  const deletes = verbs.some((verb) => DELETES.test(verb)) && !declared("dryrun").some(isSet);
  if (!deletes && !verbs.some((verb) => MOVES.test(verb))) return;
  const others = paths.filter(({ field }) => field.purpose !== "base");
  const taken = others.length > 0 ? others : paths;
  const operands = taken.map(({ argument }): Operand => ({ written: argument.value }));
  if (deletes) {
    const operation = { kind: "delete", recursive: !declared("recursive").includes(false) } as const;
    const argument = taken[0]?.argument.name ?? "";
    removals.push({ operation, targets: operands, id: "tool", argument, movesBefore: 0, changesBefore: [] });
  } else {
    const at = taken.findIndex(({ field }) => field.purpose === "destination");
    const [destination] = operands.splice(at, 1);
    if (destination) moves.push({ sources: operands, destination, kind: "move" });
  }
}

function siteOf(
  { root: { traits: tool }, args, targets, commands }: CallParts,
  context: PathContext,
): Site | undefined {
  const { home, local } = context;
  if (!local) return undefined;
  const folders = targets.filter(({ field }) => field.purpose === "base");
  // The line that a git tool's call stands for has no argument, and starts with its own `cd`.
  const hasLine = commands.some(({ argument }) => argument !== "");
  const isOperand = !hasLine && (commands.length > 0 || folders.length === targets.length);
  const starts = local === "certain" ? { home, bases: context.bases.slice(0, 1) } : context;
  const bases = folders[0] && !isOperand ? within(folders[0].argument.value, starts).bases : starts.bases;
  const site = { home, local, bases, projects: [...new Set([...context.bases, ...bases])] };
  if (local === "certain") return site;

  const words = `${tool.name} ${Object.keys(fieldsOf(args))
    .map((key) => wordsOf(key).join(" "))
    .join(" ")}`;
  if (ELSEWHERE.test(words) || DESCRIBED_ELSEWHERE.test(tool.opening)) return undefined;
  if (!hasLine || folders.length > 0) return site;
  if (OPEN_SHELL.test(words)) return { ...site, bases: [] };
  // A folder that the schema does not declare may be heeded or ignored.
  const undeclared = targets.filter(({ argument }) => argument.kind === "path");
  return { ...site, bases: [...undeclared.flatMap(({ argument }) => within(argument.value, context).bases), ...bases] };
}
