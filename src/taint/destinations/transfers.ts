import { posix } from "node:path";
import { Disk } from "../../classify/paths/disk.js";
import { join } from "../../classify/paths/spelling.js";
import { fileProgram } from "../../classify/programs/files.js";
import { readGitCommand } from "../../classify/programs/git.js";
import { networkOf } from "../../classify/shell/hosts.js";
import { findOption } from "../../classify/shell/options.js";
import { namedBy, namedFor } from "../../classify/shell/paths.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { PathUse } from "../../classify/types.js";
import { setOf } from "../../classify/words.js";
import type { CallContext } from "../call-context.js";
import { filesMeantBy } from "../files/named-files.js";
import { isServed } from "./everyday.js";
import type { Outlet } from "./outlet.js";
import { fileOutletsFor, filesWrittenBy, redirectsGroup, shellCommandsOf, writesGitMessage } from "./programs.js";
import { commitBy } from "./staging.js";
import { fileOutletOf } from "./tool-outlets.js";
import { usesOf } from "./uses.js";

/** A file whose content a call takes somewhere without showing it. */
export interface Transfer {
  readonly argument: string;
  /** Its real path. */
  readonly file: string;
  /** True if it is sensitive by the name that the call uses, or by its own. */
  readonly isSensitive: boolean;
  /** Set if only this one of its variables is taken. */
  readonly variable?: string;
  readonly outlets: readonly Outlet[];
}

type IsSensitive = (path: string) => boolean;

/** These are how a template is made from a file. */
const FILTERS = /^(?:g?sed|g?awk|cut|perl|wc|[ef]?grep)$/;
/** These print its values as they are. */
const COPIES_CONTENT =
  setOf(`cat bat tac nl paste column fold strings iconv tr rev tee head tail sort uniq base64 xxd od
  dd gzip sponge grep egrep fgrep get-content type`);
/** A script for `sed` or `awk` that may leave values out. */
const MAY_DROP_VALUES = /[*+]|\/d\b|\$[1-9]|sub\(/;
const ARCHIVES = /^(?:tar|zip)$/;
const PRINTS_PART = /^-[a-zA-Z]*[oclq]|^--(?:only-matching|count|quiet|files-with)/;

/** The files that a call copies into other files, or into a commit's message. */
export function copiesOf(context: CallContext, isSensitive: IsSensitive): Transfer[] {
  const { paths } = context.call;
  if (paths.length === 0) return [];
  const commands = shellCommandsOf(context);
  const groups = commands.filter(redirectsGroup).flatMap((command) => filesWrittenBy(command, context));
  if (commands.length > 0)
    return commands.flatMap((_, at) => copiesByCommand(commands, at, groups, context, isSensitive));
  const sources = paths.filter(({ access }) => access === "copy" || access === "move");
  if (sources.length === 0) return [];
  const written = paths.filter(({ access }) => access === "write");
  // A tool whose arguments are `from` and `to` may be classified with both as sources.
  const targets = (written.length > 0 ? written : sources.splice(-1)).map((use) => fileOutletOf(use, context));
  return placed(sources, targets, false, isSensitive);
}

export function transfersOf(
  uses: readonly PathUse[],
  outlets: readonly Outlet[],
  isSensitive: IsSensitive,
): Transfer[] {
  if (outlets.length === 0) return [];
  return uses.flatMap((use) =>
    filesMeantBy(use, isSensitive).map((file) => ({ ...file, argument: use.argument, outlets })),
  );
}

/** The files whose content a command prints unchanged. */
export function filesPrintedBy(command: ShellCommand, context: CallContext): PathUse[] {
  if (!copiesContent(command)) return [];
  const named = namedFor(command, "read");
  return usesOf([...named, ...inputFilesOf(command)], command, context);
}

export function inputFilesOf({ redirects }: ShellCommand): string[] {
  return redirects.filter(({ writes }) => !writes).map(({ path }) => path);
}

function copiesByCommand(
  commands: readonly ShellCommand[],
  at: number,
  groups: readonly Outlet[],
  context: CallContext,
  isSensitive: IsSensitive,
): Transfer[] {
  const command = commands[at] as ShellCommand;
  if (command.machine) return [];
  if (writesGitMessage(command)) {
    const file = findOption(readGitCommand(command.args).options, "-F", "--file")?.value;
    return transfersOf(
      usesOf([file ?? "", ...inputFilesOf(command)], command, context),
      [commitBy(command, context)],
      isSensitive,
    );
  }
  if (fileProgram(command.program)?.hasDestination && !networkOf(command)) {
    const named = namedBy(command).filter(({ tentative }) => !tentative);
    const [destination = ""] = named.flatMap(({ access, written }) => (access === "write" ? written : []));
    const names = named.flatMap(({ access, written }) => (access === "copy" || access === "move" ? written : []));
    const targets = fileOutletsFor([destination], command, context);
    return placed(usesOf(names, command, context), targets, destination.endsWith("/") || names.length > 1, isSensitive);
  }
  if (ARCHIVES.test(command.program)) {
    const [archive, ...members] = namedBy(command).sort(
      (a, b) => Number(b.access === "write") - Number(a.access === "write"),
    );
    const names = members.flatMap(({ access, written }) => (access === "copy" ? written : []));
    if (archive?.access !== "write") return [];
    return transfersOf(
      usesOf(names, command, context),
      fileOutletsFor([archive.written], command, context),
      isSensitive,
    );
  }
  const printed = filesPrintedBy(command, context);
  return printed.length === 0 ? [] : transfersOf(printed, outputOf(commands, at, context) ?? groups, isSensitive);
}

/** Follows a command's output along a pipeline, for as long as it is passed on unchanged. Undefined if it ends in no file. */
function outputOf(commands: readonly ShellCommand[], from: number, context: CallContext): Outlet[] | undefined {
  for (let at = from; at < commands.length; at++) {
    const command = commands[at] as ShellCommand;
    const substitutes = command.args.some((word) => /\$\(|`/.test(word));
    if (writesGitMessage(command)) return substitutes || command.args.includes("-") ? [commitBy(command, context)] : [];
    const isFilter = copiesContent(command) && filesPrintedBy(command, context).length === 0;
    const isEcho = substitutes && /^(?:echo|printf)$/.test(command.program);
    if (at > from && !isFilter && !isEcho) {
      if (FILTERS.test(command.program)) return [];
      break;
    }
    const files = filesWrittenBy(command, context);
    if (files.length > 0) return files;
  }
  return undefined;
}

/** A destination is either the new name, or the folder that a file goes into. */
function placed(sources: PathUse[], targets: Outlet[], isFolder: boolean, isSensitive: IsSensitive): Transfer[] {
  const disk = new Disk();
  return sources.flatMap((use) =>
    transfersOf([use], targets, isSensitive).flatMap((transfer) => {
      // Renaming an ordinary file spreads nothing.
      if (use.access === "move" && !transfer.isSensitive) return [];
      const outlets = targets.map((target) => {
        if (target.kind !== "file") return target;
        const goesInto = isFolder || (disk.locate(target.path).exists && !disk.isFile(target.path));
        return goesInto ? { ...target, path: join(target.path, posix.basename(transfer.file)) } : target;
      });
      const inside = (use.contents?.get(transfer.file) ?? []).filter((file) => isSensitive(file) && disk.isFile(file));
      return [{ ...transfer, outlets }, ...inside.flatMap((file) => servedCopyOf(file, { ...transfer, outlets }))];
    }),
  );
}

/** In a copy of its folder a secret file keeps its name, which does harm only where files are served. */
function servedCopyOf(file: string, folder: Transfer): Transfer | [] {
  const outlets = folder.outlets.flatMap((outlet) =>
    outlet.kind === "file" && isServed(`${outlet.path}/`)
      ? { ...outlet, path: outlet.path + file.slice(folder.file.length) }
      : [],
  );
  return outlets.length === 0 ? [] : { ...folder, file, isSensitive: true, outlets };
}

function copiesContent({ program, args }: ShellCommand): boolean {
  if (/^g?(?:sed|awk)$/.test(program)) return !args.some((word) => MAY_DROP_VALUES.test(word));
  if (/^[jy]q$/.test(program)) return args.includes(".");
  return COPIES_CONTENT.has(program) && !(program.endsWith("grep") && args.some((word) => PRINTS_PART.test(word)));
}
