import { posix } from "node:path";
import { attempt } from "../../util/errors.js";
import { HOOK_SITES } from "../hooks/table.js";
import { expandPattern } from "../locations.js";
import { guardProgram } from "../programs.js";
import { readRecords } from "../record.js";
import { CLIENTS } from "../table.js";

/** The files in which a client may be told to run the guard, or not to. They need not exist. */
interface SettingsPatterns {
  /** Absolute, with `/` as the separator. */
  user: string[];
  /** Inside any project. */
  project: string[];
  /** The guard's launcher: this process's, and any that hooks name. */
  scripts: string[];
}

const HOOK_FILES = ["hooks.json", "agent-guard*", "P*ToolUse*"];

export function settingsPatterns(): SettingsPatterns {
  const patterns = [
    ...CLIENTS.flatMap(({ userFiles, projectFiles }) => [...userFiles, ...projectFiles]),
    ...HOOK_SITES.flatMap(({ folder, settingsFiles }) => [
      ...settingsFiles,
      ...HOOK_FILES.map((name) => posix.join(folder, name)),
    ]),
  ];
  // A client need not pass on the variable that moved its folder, and `--from` may have named any file.
  const records = attempt(readRecords) ?? [];
  const user = [...patterns.flatMap((pattern) => expandPattern(pattern) ?? []), ...records.map(({ file }) => file)];
  return {
    user: [...new Set(user.map((path) => path.replaceAll("\\", "/")))],
    project: [...new Set(patterns.filter((pattern) => /^[.\w]/.test(pattern)))],
    scripts: [attempt(guardProgram), ...records.map(({ hooks }) => hooks?.launch)].flatMap((one) => one?.script ?? []),
  };
}
