import { codeOf } from "../programs/code.js";
import type { ShellCommand } from "../shell/types.js";
import type { Reading } from "./types.js";

const STRING = String.raw`"[^"\n]*"|'[^'\n]*'`;
const TREE = String.raw`rmtree|remove_tree|rm_rf?|remove_dir|remove_entry|rimraf(?:Sync|\.sync)?|(?:rm|rmdir|remove|emptyDir)Sync|(?<=fs\.|promises\.|Deno\.|\)\.)(?:rm|remove)`;
const FILE = String.raw`os\.remove|unlink(?:Sync)?|File\.delete`;
const WRAPPED = String.raw`(?:(?:pathlib\.)?Path\(|os\.path\.expanduser\()?`;
/** Other strings are matched too, so that a call which is only quoted is passed over. */
const CALL_OR_STRING = new RegExp(
  [
    String.raw`\b(?:(?<tree>${TREE})|${FILE})[( ] ?${WRAPPED}r?(?<path>${STRING})(?= ?(?:[,);\n]|$))`,
    String.raw`\bPath\((?<unlinked>${STRING})\)\.unlink\(`,
    `""".*?(?:"""|$)|'''.*?(?:'''|$)|${STRING}`,
  ].join("|"),
  "gs",
);

/** What a one-liner in Python, Node, Ruby or Perl removes by a plain path. A path that it computes is missed. */
export function readCodeRemoval(command: ShellCommand): Reading | undefined {
  const codes = codeOf(command).filter(
    (code) => /rm|remove|rimraf|unlink|delete|emptyDir/.test(code) && !code.includes("chdir"),
  );
  const calls = codes.flatMap((code) => [...code.matchAll(CALL_OR_STRING)]).map(({ groups }) => groups ?? {});
  const targets = calls
    .flatMap(({ path, unlinked }) => path ?? unlinked ?? [])
    .map((quoted) => ({ written: quoted.slice(1, -1), folder: command.folder }));
  if (targets.length === 0) return undefined;
  return { operation: { kind: "delete", recursive: calls.some(({ tree }) => tree) }, targets, isPartial: true };
}
