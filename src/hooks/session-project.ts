import type { Controls, ControlWatcher } from "../guard/controls.js";
import { type LayerFile, readLayerFile } from "../guard/layers/files.js";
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
  return {
    get rules() {
      return controls.rules;
    },
    for({ call }) {
      const kept = attempt(() => readState<Kept>(record));
      const there = controls.in(call.paths?.bases[0], kept);
      const project = there.rules.floors.find(
        ({ config }) => config.layer === "project" && config.file === (kept?.path ?? config.file),
      )?.config;
      // Deleting a file that halts all calls must release them.
      if (project && project.hash !== kept?.hash && !project.kill_switch) {
        const file = { layer: "project", path: project.file } as const;
        attempt(() =>
          writeState(record, { ...file, hash: project.hash, lastText: readLayerFile(file) } satisfies Kept),
        );
      }
      return there;
    },
  };
}
