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
    const { user, project } = this.#patterns;
    const disk = new Disk();
    return [...user, ...project.map((pattern) => posix.join(folder, "..", pattern))]
      .filter((pattern) => foldLoosely(pattern).startsWith(`${foldLoosely(folder)}/`))
      .flatMap((pattern) => (pattern.includes("*") ? expandGlob(pattern, disk).map(({ path }) => path) : pattern));
  }
}

/** True if the name alone shows that it is neither a client's settings nor part of a built program. */
export function isOrdinaryFile(path: string): boolean {
  const folded = foldLoosely(path);
  return /\.\w+$/.test(folded) && !/\.(?:jsonc?|toml|ya?ml)$|\/dist\/|\/(?:agent-guard|p\w+tooluse)[^/]*$/.test(folded);
}
