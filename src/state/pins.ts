import { statSync } from "node:fs";
import { readState, stateFileFor, stateFilesIn, writeState } from "./folder.js";

/** A tool's definition as a flat list of fields, such as `inputSchema.properties.path.type`, in order of name. */
export type Pin = readonly (readonly [field: string, value: string])[];

/** What one server of one config has offered. */
export interface Pins {
  readonly config: string;
  readonly server: string;
  readonly accepted: Map<string, Pin>;
  /** Changed definitions that wait for `agent-guard approve`. */
  readonly held: Map<string, Pin>;
}

interface StoredPins {
  readonly v: 1;
  readonly config: string;
  readonly server: string;
  readonly accepted: [string, Pin][];
  readonly held: [string, Pin][];
}

function pinsFile(config: string, server: string): string {
  return stateFileFor("pins", [config, server]);
}

/** Changes whenever a server's pins are written, as by `approve`. */
export function pinsStamp(config: string, server: string): string {
  const stats = statSync(pinsFile(config, server), { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeMs}`;
}

export function readPins(config: string, server: string): Pins {
  return readPinsFile(pinsFile(config, server)) ?? { config, server, accepted: new Map(), held: new Map() };
}

export function readAllPins(): Pins[] {
  return stateFilesIn("pins").flatMap((file) => readPinsFile(file) ?? []);
}

export function writePins({ config, server, accepted, held }: Pins): void {
  const stored: StoredPins = { v: 1, config, server, accepted: [...accepted], held: [...held] };
  writeState(pinsFile(config, server), stored);
}

/** One line for each value that went (`-`) or came (`+`). Empty if the two are the same. */
export function pinDifference(before: Pin, after: Pin): string[] {
  const [old, now] = [new Map(before), new Map(after)];
  return [...new Set([...old.keys(), ...now.keys()])].flatMap((field) => {
    if (old.get(field) === now.get(field)) return [];
    const line = (sign: string, values: Map<string, string>): string[] =>
      values.has(field) ? [`${sign} ${field}: ${values.get(field)}`] : [];
    return [...line("-", old), ...line("+", now)];
  });
}

function readPinsFile(file: string): Pins | undefined {
  const stored = readState<StoredPins>(file);
  return (
    stored && {
      config: stored.config,
      server: stored.server,
      accepted: new Map(stored.accepted),
      held: new Map(stored.held),
    }
  );
}
