import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { isFile } from "../util/files.js";

/** The PATH of an application started from the desktop. */
export const BARE_PATH = process.platform === "win32" ? [] : ["/usr/bin", "/bin"];

/** Homebrew deletes a version's own folder on upgrade, but keeps these links current. */
const STABLE_NODE_LINKS = ["/opt/homebrew/bin/node", "/usr/local/bin/node", "/home/linuxbrew/.linuxbrew/bin/node"];

/** The absolute paths that start this copy of the guard. */
export function guardProgram(): { node: string; script: string } {
  const link = STABLE_NODE_LINKS.find((path) => existsSync(path) && realpathSync(path) === process.execPath);
  return { node: link ?? process.execPath, script: realpathSync(process.argv[1] ?? "") };
}

/** The folder in which this terminal finds a command, if a server started from the desktop would not look there. */
export function extraFolderFor(command: string): string | undefined {
  if (/[\\/$]/.test(command)) return undefined;
  const folder = folderOnPath(command);
  return folder && ![...BARE_PATH, dirname(process.execPath)].includes(folder) ? folder : undefined;
}

export function folderOnPath(command: string): string | undefined {
  const endings = process.platform === "win32" ? ["", ...(process.env.PATHEXT ?? ".EXE;.CMD").split(";")] : [""];
  return (process.env.PATH ?? "")
    .split(delimiter)
    .find((path) => isAbsolute(path) && endings.some((ending) => isFile(join(path, command + ending))));
}
