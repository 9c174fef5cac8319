import { existsSync } from "node:fs";
import type { Controls, ControlWatcher } from "../guard/controls.js";
import { type LayerFile, readLayerFile } from "../guard/layers/files.js";
import type { Call } from "../guard/message.js";
import { readState, statePath, writeState } from "../state/folder.js";
import { attempt } from "../util/errors.js";

interface Kept extends LayerFile {
  readonly hash: string;
}

/**
 * The controls of one session of hooks: those of each event's folder, wherever the guard itself runs. The session's
 * first project goes on binding it, so that the agent cannot shed its rules by leaving the folder or switching branches.
 */
export function controlsOfSession(controls: ControlWatcher, sessionFolder: string): Controls {
  const record = statePath(sessionFolder, "project.json");
  const byCall = new WeakMap<Call, Controls>();
  return {
    get rules() {
      return controls.rules;
    },
    for({ call }) {
      const there = byCall.get(call) ?? withFirstProject(controls, call.paths?.bases[0], record);
      byCall.set(call, there);
      return there;
    },
  };
}

/** Also keeps the `record` of that project up to date. */
function withFirstProject(controls: ControlWatcher, folder: string | undefined, record: string): Controls {
  const kept = existsSync(record) ? attempt(() => readState<Kept>(record)) : undefined;
  const there = controls.in(folder, kept);
  const projects = there.rules.floors.map(({ config }) => config).filter(({ layer }) => layer === "project");
  const first = kept ? projects.find(({ file }) => file === kept.path) : projects[0];
  // Deleting a file that halts all calls must release them.
  if (first && first.hash !== kept?.hash && !first.kill_switch) {
    const file = { layer: "project", path: first.file } as const;
    attempt(() => writeState(record, { ...file, hash: first.hash, lastText: readLayerFile(file) } satisfies Kept));
  }
  return there;
}
