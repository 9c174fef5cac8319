import type * as z from "zod/mini";
import { didYouMean } from "./suggest.js";

export interface ConfigIssue {
  readonly path: readonly PropertyKey[];
  /** Follows the key's name, as in "must be a number." */
  readonly message: string;
}

const TYPE_NAMES: Record<string, string> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  object: "a group of keys",
  record: "a group of keys",
  string: "text",
};

// Keys of clients' own config files, which people paste in.
const CLIENT_KEY_HINTS: Record<string, string> = {
  args: ' Put the arguments in the command list: command: ["npx", "-y", "some-server"].',
  mcpServers: ' Did you mean "servers"? agent-guard init moves servers over from a client.',
};

/** Puts one of zod's issues into words. */
export function explainIssue(
  issue: z.core.$ZodIssue,
  schema: z.core.$ZodType,
  parent: readonly PropertyKey[] = [],
): ConfigIssue[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") {
    const known = knownKeys(schema, path);
    return issue.keys.map((key) => ({ path: [...path, key], message: unknownKey(key, known) }));
  }
  if (issue.code === "invalid_union") {
    const isRemote = typeof issue.input === "object" && issue.input !== null && "url" in issue.input;
    return (issue.errors[isRemote ? 1 : 0] ?? []).flatMap((inner) => explainIssue(inner, schema, path));
  }
  return [{ path, message: issue.input === undefined ? "is required." : wrongValue(issue) }];
}

function unknownKey(key: string, known: readonly string[]): string {
  if (known.includes(key)) return "does not fit here: a server has either a command or a url.";
  const hint = Object.hasOwn(CLIENT_KEY_HINTS, key) ? CLIENT_KEY_HINTS[key] : didYouMean(key, known);
  return `is not a known key.${hint || ` The keys here are ${known.join(", ")}.`}`;
}

// Values are named by their type alone, since a misplaced one may be a secret.
function wrongValue(issue: z.core.$ZodIssue): string {
  switch (issue.code) {
    case "invalid_type": {
      const found = TYPE_NAMES[Array.isArray(issue.input) ? "array" : typeof issue.input];
      const example =
        issue.expected === "array" && typeof issue.input === "string" ? ' Write it as ["first", "second"].' : "";
      return `must be ${TYPE_NAMES[issue.expected]}, not ${issue.input === null ? "empty" : found}.${example}`;
    }
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}.${didYouMean(String(issue.input), issue.values.map(String))}`;
    case "too_small":
      if (typeof issue.input !== "number") return "must not be empty.";
      return `must be ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      return `must be at most ${issue.maximum}.`;
    default:
      return `${issue.message}.`;
  }
}

function knownKeys(schema: z.core.$ZodType, path: readonly PropertyKey[]): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ("innerType" in def) return knownKeys(def.innerType, path);
  if (def.type === "pipe") return knownKeys(def.out, path);
  if (def.type === "union") return [...new Set(def.options.flatMap((option) => knownKeys(option, path)))];
  if (def.type === "array") return knownKeys(def.element, path.slice(1));
  if (def.type !== "object") return [];
  if (path.length === 0) return Object.keys(def.shape);
  const inner = def.shape[String(path[0])];
  return inner ? knownKeys(inner, path.slice(1)) : [];
}
