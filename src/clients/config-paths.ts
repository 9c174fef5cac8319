import { existsSync } from "node:fs";
import { loadConfig } from "../config/load.js";
import { statePath } from "../state/folder.js";
import { attempt } from "../util/errors.js";
import { freeName } from "./names.js";
import type { Move } from "./record.js";

/** A path for a guard config that no entry runs. One that lists no servers is the hooks', and is taken up. */
export function unusedConfigPath(name: string, moves: readonly Move[]): string {
  const pathOf = (name: string): string => statePath("configs", `${name}.yaml`);
  const taken = moves.map((move) => move.config.toLowerCase());
  const isUsed = (path: string): boolean =>
    taken.includes(path.toLowerCase()) || (existsSync(path) && attempt(() => loadConfig(path))?.servers.length !== 0);
  return pathOf(freeName(name, (each) => isUsed(pathOf(each))));
}
