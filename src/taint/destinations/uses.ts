import { Disk } from "../../classify/paths/disk.js";
import { resolvePath, within } from "../../classify/paths/resolve.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { PathUse } from "../../classify/types.js";
import { getOrMake } from "../../util/lazy.js";
import type { CallContext } from "../call-context.js";

/** A call's paths, by how each is written and then by where it most likely leads. */
type Index = Map<string, Map<string, PathUse[]>>;

/** Kept, since a long script asks for its paths once for each of its commands. */
const INDEXES = new WeakMap<readonly PathUse[], Index>();

/** The call's paths that a command means by these names. */
export function usesOf(names: readonly string[], command: ShellCommand, context: CallContext): PathUse[] {
  return [...new Set(names)].flatMap((name) => {
    const places = getOrMake(INDEXES, context.call.paths, () => indexOf(context.call.paths)).get(name);
    if (!places) return [];
    // After `cd`, one name can stand for several files.
    const meant = places.size > 1 ? places.get(resolveFor(command, name, context).candidates[0]) : undefined;
    return meant ?? [...places.values()].flat();
  });
}

/** A file that a command reads, as seen from the folder that it runs in. */
export function resolveFor({ folder = "." }: ShellCommand, written: string, context: CallContext): PathUse {
  const { call, bases = [] } = context;
  const start = within(folder, call.site?.bases.length ? call.site : { home: call.site?.home ?? "~", bases });
  const argument = call.commands[0]?.argument ?? "";
  return resolvePath({ argument, written, access: "read", inShell: true }, start, new Disk());
}

function indexOf(paths: readonly PathUse[]): Index {
  const index: Index = new Map();
  for (const use of paths.filter(({ inShell }) => inShell)) {
    getOrMake(
      getOrMake(index, use.written, () => new Map()),
      use.candidates[0],
      () => [],
    ).push(use);
  }
  return index;
}
