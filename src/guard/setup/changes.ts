import { posix } from "node:path";
import { Disk } from "../../classify/paths/disk.js";
import { resolvePath } from "../../classify/paths/resolve.js";
import { codeOf } from "../../classify/programs/code.js";
import type { Target } from "../../classify/removal/types.js";
import type { ClassifiedCall, PathUse } from "../../classify/types.js";

const WRITES_FILE =
  /\b(?:write(?:_text|_bytes|File\w*)|unlink\w*|rmSync|rename\w*|os\.(?:remove|replace))\(|,\s*(?:mode=)?["'](?:[wa]|r\+)[bt+]?["']/;
const QUOTED_SETTINGS = /(?<=["'`])[^"'`\n]{1,256}\.(?:jsonc?|toml|ya?ml)(?=["'`])/g;
const MAX_QUOTED = 32;

/** The paths that a call may change. Inline code that writes at all may write any settings file that it names. */
export function changedPaths({ paths, commands, site }: ClassifiedCall, home: string): PathUse[] {
  const inCode = commands.flatMap(({ argument, script }) =>
    script.commands
      .flatMap(codeOf)
      .filter((code) => WRITES_FILE.test(code))
      .flatMap((code) => [...new Set(code.match(QUOTED_SETTINGS))].slice(0, MAX_QUOTED))
      .map((written) =>
        resolvePath({ argument, written, access: "write", inShell: true }, site ?? { home, bases: [] }, new Disk()),
      ),
  );
  return [...paths.filter(({ effect }) => effect !== undefined), ...inCode];
}

/** Whether the call takes the path away, rather than put something there. `inner` asks about one file below it. */
export function takesAway({ access, written }: PathUse, { removals = [] }: ClassifiedCall, inner = ""): boolean {
  const depth = inner === "" ? 0 : inner.split("/").length;
  const found = { path: `${written}/${inner}`, name: posix.basename(inner), type: "f", depth } as const;
  const takes = (target: Target): boolean => target.written === written && target.filter?.test(found).takes !== false;
  return (
    access === "move" || removals.some(({ operation, targets }) => operation.kind === "delete" && targets.some(takes))
  );
}
