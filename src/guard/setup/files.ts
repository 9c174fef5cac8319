import { posix } from "node:path";
import { escapeGlob } from "../../classify/glob.js";
import { Disk } from "../../classify/paths/disk.js";
import { expandGlob } from "../../classify/paths/expand.js";
import { withSlashes } from "../../classify/paths/spelling.js";
import { settingsPatterns } from "../../clients/protection/files.js";
import { compilePathPatterns, foldLoosely, type PatternBase } from "../../detectors/match/path.js";

/** The files without which a client would not run the guard: its settings, and the guard's program. */
export class SetupFiles {
  readonly #patterns = settingsPatterns();
  readonly #user = this.#patterns.user.map(withFolded);
  readonly #project = this.#patterns.project.map(withFolded);
  readonly #match: (path: string) => string | undefined;
  /** Folded. */
  readonly #programFolders: readonly string[];

  constructor(base: PatternBase) {
    const { user, project, scripts } = this.#patterns;
    const globs = user.map((pattern) => pattern.split("*").map(escapeGlob).join("*"));
    this.#match = compilePathPatterns([...globs, ...project.map((pattern) => `**/${pattern}`)], base);
    // Where the guard runs inside another program, this process's script is that program's.
    this.#programFolders = scripts
      .map((script) => foldLoosely(withSlashes(script)))
      .filter((script) => script.endsWith("/dist/agent-guard.js"))
      .map(posix.dirname);
  }

  isSettings(path: string): boolean {
    return this.#match(path) !== undefined;
  }

  /** The built program, or the installed package around it. A clone's own folder is a project like any other. */
  isProgram(path: string): boolean {
    const folded = foldLoosely(path);
    return this.#programFolders.some(
      (folder) =>
        `${folded}/`.startsWith(`${folder}/`) || (folder === `${folded}/dist` && folded.includes("/node_modules/")),
    );
  }

  /** The user's settings files in a folder, and a project's if it is the folder of those, such as `.cursor`. */
  settingsIn(folder: string): string[] {
    const inside = `${foldLoosely(folder)}/`;
    const name = `${foldLoosely(posix.basename(folder))}/`;
    const disk = new Disk();
    return [
      ...this.#user.filter(({ folded }) => folded.startsWith(inside)).map(({ pattern }) => pattern),
      ...this.#project
        .filter(({ folded }) => folded.startsWith(name))
        .map(({ pattern }) => posix.join(folder, "..", pattern)),
    ].flatMap((pattern) => (pattern.includes("*") ? expandGlob(pattern, disk).map(({ path }) => path) : pattern));
  }
}

function withFolded(pattern: string): { pattern: string; folded: string } {
  return { pattern, folded: foldLoosely(pattern) };
}

/** True if the name alone shows that it is neither a client's settings nor part of a built program. */
export function isOrdinaryFile(path: string): boolean {
  const folded = foldLoosely(path);
  return /\.\w+$/.test(folded) && !/\.(?:jsonc?|toml|ya?ml)$|\/dist\/|\/(?:agent-guard|p\w+tooluse)[^/]*$/.test(folded);
}
