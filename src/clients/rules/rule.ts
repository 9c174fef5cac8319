import type { KeyPath } from "../client.js";
import type { ServerEntry } from "../entry.js";
import type { Move } from "../record.js";

/** What a client calls a server, and what it would call it behind the guard. */
export interface Naming {
  server: string;
  /** The guard's entry, and the server's name in its config. */
  entryName: string;
  guardName: string;
  /** These two are not needed for a server that has moved already. */
  entry?: ServerEntry;
  siblings?: readonly string[];
}

/** `certain` if a rule would stop applying to a server that moved; `possible` if it might, or might start to. */
export type Effect = "certain" | "possible" | undefined;

/** A kind of setting outside a server's entry that can name the server or its tools. */
export interface NameRule {
  /** Where to look. Relative ones are inside a project. */
  files: readonly string[];
  /** A `*` stands for any key, and `{project}` for the folder of each project that sees the server. */
  keys: readonly KeyPath[];
  effectOn: (value: unknown, naming: Naming, key: KeyPath) => Effect;
  /** For a list of approvals: the items to add, so that it goes on applying. Undefined if none would do. */
  carry?: (list: readonly string[], naming: Naming) => string[] | undefined;
  /** For a list of restrictions: the same, for when `servers` come out from behind the entry. */
  carryBack?: (list: readonly string[], entryName: string, servers: Move["servers"]) => string[] | undefined;
}

/** Everywhere that one client keeps rules about its servers. */
export interface ClientRules {
  /** A function where the settings themselves say which files to read. */
  rules: readonly NameRule[] | (() => NameRule[]);
  /** The folders in which it has been used. Their settings apply to the user's servers too. */
  projects?: () => string[];
  /** Files that show it to have rules which cannot be read, and what it keeps there. */
  unreadable?: { files: readonly string[]; holds: string; isForUserServers?: boolean };
}

export function strongest(effects: readonly Effect[]): Effect {
  return effects.includes("certain") ? "certain" : effects.find(Boolean);
}

/** To a client, taking the guard's entry away is like moving a server of that name. */
export function withoutEntry(entryName: string): Naming {
  return { server: entryName, entryName: "gone", guardName: entryName };
}

/** Settings that an organisation installs on macOS, in a format that only the client reads. */
export function managedPreferences(app: string): ClientRules["unreadable"] {
  return {
    files: ["", "*/"].map((user) => `/Library/Managed Preferences/${user}${app}.plist`),
    holds: "managed settings",
  };
}
