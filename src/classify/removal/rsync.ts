import { posix } from "node:path";
import { findOption, type Option, parseOptions } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { listOf } from "../words.js";
import type { MirrorRule, Reading } from "./types.js";

/** An `rsync` that deletes, at its destination, what its sources lack. */
export interface Mirroring {
  readonly sources: readonly string[];
  readonly destination: string;
  readonly options: readonly Option[];
}

/** Options that take a value, and that other programs which mirror have too. */
export const MIRROR_VALUED = listOf(`-f --filter --exclude --include --exclude-from --include-from --files-from
  --log-file --bwlimit --timeout --max-delete`);
const VALUED = listOf(`-e -B -M -T --rsh --rsync-path --chmod --chown --link-dest --port --password-file --backup-dir
  --max-size --min-size --temp-dir --partial-dir --compare-dest --copy-dest --suffix --info --out-format
  --modify-window`).concat(MIRROR_VALUED);
const ONLY_SHOWS = listOf("-n --dry-run --list-only");
/** It keeps backups, or has rules that are not read. */
const UNEXAMINED = listOf("-b --backup --backup-dir -C --cvs-exclude -F --files-from");
/** With `-R`, any other source keeps its folders at the destination. */
const KEEPS_NO_FOLDERS = /(?:^|\/)\.\/?$/;
const DELETES = /^--del(?:$|ete)/;
const REMOTE = /^[^/]{2,}:/;
/** Each source is listed in every folder. */
const MAX_SOURCES = 100;

const LIST_OPTION = /^--(include|exclude)(-from)?$/;
const FILTER_RULE = /^(?:([-+PRHS])|(include|exclude|protect|risk|hide|show))[ _](.+)$/s;
const BY_GITIGNORE = /^(?::|dir-merge,)n?-n?[ _]\/?\.gitignore$/;

export function readMirroring({ program, args }: Pick<ShellCommand, "program" | "args">): Mirroring | undefined {
  if (program !== "rsync") return undefined;
  const { options, operands } = parseOptions(args, VALUED);
  const destination = operands.at(-1);
  const deletes = options.some(({ name }) => DELETES.test(name)) && !findOption(options, ...ONLY_SHOWS);
  return deletes && destination !== undefined ? { sources: operands.slice(0, -1), destination, options } : undefined;
}

/** Without a final slash, a source becomes a folder inside the destination, and only that is mirrored. */
export function standsForContents(source: string): boolean {
  return /(?:^|[/:])\.?$/.test(source);
}

/** A mirror of folders on this machine into another. */
export function readLocalMirror(command: ShellCommand): Reading | undefined {
  const { sources = [], destination = "", options = [] } = readMirroring(command) ?? {};
  if (sources.length === 0 || sources.length > MAX_SOURCES || findOption(options, ...UNEXAMINED)) return undefined;
  if (findOption(options, "-R", "--relative") && !sources.every((path) => KEEPS_NO_FOLDERS.test(path)))
    return undefined;
  const rules = options.flatMap(rulesOf);
  if ([...sources, destination].some((path) => REMOTE.test(path)) || !rules.every((rule) => rule !== undefined))
    return undefined;
  const isWhole = sources.some(standsForContents);
  const places = isWhole ? [destination] : sources.map((source) => `${destination}/${posix.basename(source)}`);
  const deletesExcluded = findOption(options, "--delete-excluded") !== undefined;
  return {
    operation: { kind: "mirror", sources, rules, deletesExcluded },
    targets: places.map((written) => ({ written, folder: command.folder })),
  };
}

/** Holds undefined for a rule that is not understood. */
function rulesOf({ name, value = "" }: Option): (MirrorRule | undefined)[] {
  const [, list, isFile] = LIST_OPTION.exec(name) ?? [];
  if (list) return [{ includes: list === "include", kind: isFile ? "file" : "pattern", text: value }];
  if (name !== "-f" && name !== "--filter") return [];
  if (BY_GITIGNORE.test(value)) return [{ includes: false, kind: "gitignore", text: "" }];
  const [, letter, word, text] = FILTER_RULE.exec(value) ?? [];
  const verb = letter ?? word ?? "";
  const side = /^[PR]|^(?:protect|risk)/.test(verb)
    ? "destination"
    : /^[HS]|^(?:hide|show)/.test(verb)
      ? "source"
      : undefined;
  return [text ? { includes: /^[+RS]|^(?:include|risk|show)/.test(verb), kind: "pattern", text, side } : undefined];
}
