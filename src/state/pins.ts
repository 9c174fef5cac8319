import { existsSync, statSync } from "node:fs";
import * as z from "zod/mini";
import { attempt } from "../util/errors.js";
import { type OnStateProblem, readState, stateFileFor, stateFilesIn, writeState } from "./folder.js";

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

const pinsByTool = z.array(z.tuple([z.string(), z.readonly(z.array(z.readonly(z.tuple([z.string(), z.string()]))))]));
const storedPins = z.object({
  v: z.literal(1),
  config: z.string(),
  server: z.string(),
  accepted: pinsByTool,
  held: pinsByTool,
});

function pinsFile(config: string, server: string): string {
  return stateFileFor("pins", [config, server]);
}

/** Changes whenever a server's pins are written, as by `approve`. */
export function pinsStamp(config: string, server: string): string {
  const stats = statSync(pinsFile(config, server), { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeMs}`;
}

/** Damaged pins count as none, so the server's tools are pinned afresh. */
export function readPins(config: string, server: string, onProblem: OnStateProblem): Pins {
  const pins = readPinsFile(pinsFile(config, server), onProblem);
  return pins ?? { config, server, accepted: new Map(), held: new Map() };
}

export function readAllPins(onProblem: OnStateProblem): Pins[] {
  return stateFilesIn("pins").flatMap((file) => readPinsFile(file, onProblem) ?? []);
}

export function writePins({ config, server, accepted, held }: Pins): void {
  const stored: z.infer<typeof storedPins> = { v: 1, config, server, accepted: [...accepted], held: [...held] };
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

function readPinsFile(file: string, onProblem: OnStateProblem): Pins | undefined {
  if (!existsSync(file)) return undefined;
  const stored = storedPins.safeParse(attempt(() => readState(file))).data;
  if (stored) return { ...stored, accepted: new Map(stored.accepted), held: new Map(stored.held) };
  onProblem(`${file} is damaged, so its server's tools are pinned afresh, and a change until now goes unnoticed`);
  return undefined;
}
