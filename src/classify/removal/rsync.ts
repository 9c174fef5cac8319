import { posix } from "node:path";
import { findOption, parseOptions, valuesOf } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { listOf } from "../words.js";
import type { Reading } from "./types.js";

/** An `rsync` that deletes, at its destination, what its sources lack. */
export interface Mirroring {
  readonly sources: readonly string[];
  readonly destination: string;
  /** Patterns of what it leaves alone. Unset if it keeps backups, or has rules that are more than a list. */
  readonly spared: readonly string[] | undefined;
}

const FILTERS = listOf("-f --filter --include --include-from --exclude-from --files-from");
const VALUED =
  listOf(`-e -B -M -T --rsh --rsync-path --exclude --chmod --chown --link-dest --log-file --bwlimit --timeout
  --port --password-file --max-delete --backup-dir --max-size --min-size --temp-dir --partial-dir --compare-dest
  --copy-dest --suffix --info --out-format --modify-window`).concat(FILTERS);
const ONLY_SHOWS = listOf("-n --dry-run --list-only");
const BACKS_UP = listOf("-b --backup --backup-dir");
const DELETES = /^--del(?:$|ete)/;
const REMOTE = /^[^/]{2,}:/;

export function readMirroring({ program, args }: Pick<ShellCommand, "program" | "args">): Mirroring | undefined {
  if (program !== "rsync") return undefined;
  const { options, operands } = parseOptions(args, VALUED);
  const destination = operands.at(-1);
  const deletes = options.some(({ name }) => DELETES.test(name)) && !findOption(options, ...ONLY_SHOWS);
  if (!deletes || destination === undefined) return undefined;
  const excluded = findOption(options, "--delete-excluded") ? [] : valuesOf(options, "--exclude");
  const spared = findOption(options, ...FILTERS, ...BACKS_UP, "-C", "-F") ? undefined : excluded;
  return { sources: operands.slice(0, -1), destination, spared };
}

/** A mirror of one folder on this machine into another. */
export function readLocalMirror(command: ShellCommand): Reading | undefined {
  const { sources = [], destination = "", spared } = readMirroring(command) ?? {};
  const [source = ""] = sources;
  if (!spared || sources.length !== 1 || REMOTE.test(source) || REMOTE.test(destination)) return undefined;
  // Without a final slash, the source becomes a folder inside the destination, and only that is mirrored.
  const written = /(?:^|\/)\.?$/.test(source) ? destination : `${destination}/${posix.basename(source)}`;
  const { folder } = command;
  return { operation: { kind: "mirror", source: { written: source, folder }, spared }, targets: [{ written, folder }] };
}
