import { hasUnknownVariable } from "../detectors/match/path.js";
import type { ConfigIssue } from "./issues.js";

const MESSAGE =
  "holds a variable, and those are expanded only under servers, so it stands for that very text. " +
  "Write its value out; a path may start with ~ or ./.";

/** An alias can make a list hold itself. */
const MAX_DEPTH = 8;

const hasBracedVariable = (value: string): boolean => /\$\{.*\}/.test(value);

/** The settings in which a variable is likely to be a mistake, by their names without list indexes. */
const SETTINGS: readonly (readonly [name: RegExp, holdsVariable: (value: string) => boolean])[] = [
  [/^(?:policy\.paths\.\w+|taint\.sensitive_sources\.files|exceptions\.(?:to|from))$/, hasUnknownVariable],
  [/^(?:policy\.hosts\.\w+|taint\.trusted_hosts|audit\.path)$/, hasBracedVariable],
  // These may also be a command or a text, in which a variable is meant as it stands.
  [
    /^(?:exceptions\.when$|policy\.tools\.arguments\.)/,
    (value) => /^\$\{[^}]*\}[\\/]\S*$/.test(value) && hasUnknownVariable(value),
  ],
];

/** A rule must mean the same to the proxy, a hook and `check`, which each have another environment. So none is expanded. */
export function findVariables(value: unknown, path: readonly PropertyKey[] = []): ConfigIssue[] {
  if (typeof value === "object" && value !== null && path.length < MAX_DEPTH) {
    const members = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
    return members.flatMap(([key, inner]) => findVariables(inner, [...path, key]));
  }
  if (typeof value !== "string" || !/[$%]/.test(value)) return [];
  const name = path.filter((step) => typeof step === "string").join(".");
  return SETTINGS.some(([setting, holds]) => setting.test(name) && holds(value)) ? [{ path, message: MESSAGE }] : [];
}
