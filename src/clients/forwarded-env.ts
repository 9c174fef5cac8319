import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename } from "node:path";
import { expandVariables } from "../config/variables.js";
import { attempt } from "../util/errors.js";
import { valueAt } from "./client.js";
import { readClientFile } from "./client-file.js";
import { FORWARDED_PREFIX } from "./env-forwarder.js";
import { findEntryName, variablesOf } from "./guard-entry.js";
import { isSameFile } from "./locations.js";
import { readRecords } from "./record.js";

/** A variable that a guard config gets from its entry in a client's file. */
interface ForwardedVariable {
  name: string;
  reference: string;
  /** Undefined if only the client can tell, as with `${input:…}`. */
  value: string | undefined;
}

/** What the client would give the guard that runs `config`, as far as a terminal can work it out. */
export function readForwardedEnv(config: string): ForwardedVariable[] {
  return readRecords().flatMap((record) => {
    const move = record.moves.find((move) => isSameFile(move.config, config));
    if (!move || !existsSync(record.file)) return [];
    const file = readClientFile(record.file);
    const entryName = findEntryName(file, move);
    if (entryName === undefined) return [];
    return Object.entries(variablesOf(valueAt(file.root, [...move.path, entryName])))
      .filter(([name]) => name.startsWith(FORWARDED_PREFIX))
      .map(([name, value]) => ({
        name,
        reference: String(value),
        value: expandReference(String(value), move.project),
      }));
  });
}

/** Undefined if only the client can tell. */
export function expandReference(reference: string, workspaceFolder = process.cwd()): string | undefined {
  const folders = { workspaceFolder, workspaceFolderBasename: basename(workspaceFolder), userHome: homedir() };
  if (reference.startsWith("{file:")) return undefined;
  return attempt(() =>
    expandVariables(reference.replace(/^(?:[$%]|\{env:)(\w+)[%}]?$/, "${$1}"), { ...process.env, ...folders }),
  );
}
