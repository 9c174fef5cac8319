import { compileGlob } from "../classify/glob.js";
import type { MirrorRule, Operand } from "../classify/removal/types.js";
import type { Examination } from "./deletion.js";
import { absolutePathOf } from "./places.js";
import type { Repository } from "./repository.js";

/** An entry of a mirror's destination. `parts` is its path from the top of the transfer. */
export interface Entry {
  readonly path: string;
  readonly parts: readonly string[];
  readonly isFolder: boolean;
}

export interface CompiledRule extends Pick<MirrorRule, "includes" | "side"> {
  readonly matches: (entry: Entry) => boolean;
}

const LIST_LINE = /^(?![#;])(?:([-+]) )?(.+)$/gm;
const IGNORED = ["--others", "--ignored", "--exclude-standard", "--directory"];

/** `folder` is where rsync runs. Undefined if a file of patterns is missing, which ends it. */
export async function compileRules(
  rules: readonly MirrorRule[],
  folder: Operand["folder"],
  repository: Repository,
  { start, survey }: Examination,
): Promise<CompiledRule[] | undefined> {
  const compiled: CompiledRule[] = [];
  for (const { kind, text, includes, side } of rules) {
    if (kind === "pattern") compiled.push({ includes, side, matches: compilePattern(text) });
    else if (kind === "gitignore") {
      const ignored = new Set(await repository.list(repository.root, IGNORED));
      compiled.push({ includes, matches: ({ path }) => ignored.has(path) || ignored.has(`${path}/`) });
    } else {
      const path = absolutePathOf({ written: text, folder }, start);
      const list = path && (await survey.reader.read(survey.disk.locate(path).real));
      if (!list) return undefined;
      for (const [, sign, pattern = ""] of list.toString().matchAll(LIST_LINE))
        compiled.push({ includes: sign ? sign === "+" : includes, matches: compilePattern(pattern) });
    }
  }
  return compiled;
}

/**
 * A pattern matches the end of a path, unless it starts with a slash. One that ends in a slash matches only folders, and
 * a final `***` a folder with all that is in it.
 */
function compilePattern(pattern: string): CompiledRule["matches"] {
  const glob = pattern.replace(/\/$|(?<=\/\*\*)\*$/, "");
  const matches = compileGlob(glob.startsWith("/") ? glob.slice(1) : `**/${glob}`);
  return ({ parts, isFolder }) => (isFolder || !pattern.endsWith("/")) && matches(parts);
}
