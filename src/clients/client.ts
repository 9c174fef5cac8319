import { isObject, type JsonObject } from "../util/json-value.js";

export type KeyPath = readonly string[];

/** How one MCP client lists its servers. */
export interface Client {
  id: string;
  name: string;
  /**
   * Absolute patterns, with at most one `*` in each name, and `**` for any depth of folders. `${APP_DATA}` is the
   * system's folder for application settings.
   */
  userFiles: readonly string[];
  /** Patterns inside a project's folder. */
  projectFiles: readonly string[];
  /** Where its servers are. A `*` stands for the folder of a project. */
  serverKeys: readonly KeyPath[];
  /** Text that tells this client's files from others that have the same `serverKeys`. */
  signature?: RegExp;
  /** Matches one reference that the client expands. */
  variable?: RegExp;
  /** Matches a reference to a secret that the client has stored for one server. */
  storedSecret?: RegExp;
  /** Whether its servers receive its whole environment. */
  inheritsEnv: boolean;
  /** The entry's keys for the program and its environment, where they are not `command`, `env` and `env_vars`. */
  launchKeys?: { command?: string; env: string; passThrough?: string };
  /** Keys that the guard's entry needs in this client. */
  entry?: (name: string) => JsonObject;
  /** What applies to a server that sets no timeout of its own. */
  defaultTimeouts?: Readonly<Record<string, number>>;
  quirks?: readonly Quirk[];
  /** What it expands to the project's folder. */
  projectVariable?: string;
}

type Quirk =
  /** `~` at the start of a command or an argument is the home folder. */
  | "expands-tilde"
  /** A server's `PATH` extends the client's. */
  | "appends-path"
  /** An unset variable stays as written in `args`, but is empty in `env`. */
  | "empties-unset-env"
  /** `command` is a list that holds the arguments too. */
  | "lists-command";

export function valueAt(root: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);
}

/** The paths in `root` that hold a value and match `pattern`, in which `*` is any key. */
export function matchPaths(root: unknown, pattern: KeyPath): KeyPath[] {
  const [first, ...rest] = pattern;
  if (first === undefined) return root === undefined ? [] : [[]];
  if (!isObject(root)) return [];
  const keys = first === "*" ? Object.keys(root) : [first];
  return keys.flatMap((key) => matchPaths(valueAt(root, [key]), rest).map((path) => [key, ...path]));
}

/** JSON with its keys in order, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  const byKey = ([a]: [string, unknown], [b]: [string, unknown]): number => (a < b ? -1 : 1);
  return JSON.stringify(value, (_, each) => {
    if (typeof each === "bigint") return String(each);
    return isObject(each) ? Object.fromEntries(Object.entries(each).sort(byKey)) : each;
  });
}
