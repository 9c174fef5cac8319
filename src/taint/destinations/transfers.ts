import { posix } from "node:path";
import { Disk } from "../../classify/paths/disk.js";
import { join } from "../../classify/paths/spelling.js";
import { codeOf, pathsInCode, urlsInCode } from "../../classify/programs/code.js";
import { fileProgram } from "../../classify/programs/files.js";
import { readGitCommand } from "../../classify/programs/git.js";
import { networkOf } from "../../classify/shell/hosts.js";
import { findOption } from "../../classify/shell/options.js";
import { filesInScript, namedBy, namedFor } from "../../classify/shell/paths.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { wrapperProgram } from "../../classify/shell/wrapper-table.js";
import type { PathUse } from "../../classify/types.js";
import { getOrMake, rememberingLast } from "../../util/lazy.js";
import type { CallContext } from "../call-context.js";
import { filesMeantBy } from "../files/named-files.js";
import { isServed } from "./everyday.js";
import { type Filter, mayDropValues, printsInput } from "./filters.js";
import type { Outlet } from "./outlet.js";
import {
  fileOutletsFor,
  filesWrittenBy,
  printsWords,
  redirectsGroup,
  shellCommandsOf,
  writesGitMessage,
} from "./programs.js";
import { commitBy } from "./staging.js";
import { printsSecret } from "./stores.js";
import { fileOutletOf } from "./tool-outlets.js";
import { usesOf } from "./uses.js";
import { variablesIn } from "./variables.js";

/** A file whose content a call takes somewhere without showing it. */
export interface Transfer {
  readonly argument: string;
  /** Its real path. */
  readonly file: string;
  /** True if it is sensitive by the name that the call uses, or by its own. */
  readonly isSensitive: boolean;
  /** What its content passes through on the way. */
  readonly filters?: readonly Filter[];
  /** Set if only the variables that this file names are taken. */
  readonly template?: string | undefined;
  /** True if so little of it may be taken that only its content can tell. */
  readonly isPart?: boolean;
  readonly outlets: readonly Outlet[];
}

type IsSensitive = (path: string) => boolean;

/** These print little or nothing of what they are given. */
const REDUCES = /^(?:perl|wc|[ef]?grep|rg|kubeseal)$/;
const MAX_STAGES = 32;
/** A loop that makes a template echoes only some lines whole, such as the comments. */
const picksLines = rememberingLast((source) => /\b(?:case|if) |\[\[? /.test(source));
const ARCHIVES = /^(?:tar|zip)$/;
/** Inline code that does this may well leave a file's values out. */
const TAKES_APART =
  /\b(?:r?split|partition|sub|match|search|findall|len|length|keys|includes|hexdigest|digest)\b|\.replace\(\//;

/** The files that the groups and loops of a call are redirected to. */
const GROUP_FILES = new WeakMap<CallContext, Outlet[]>();

/** The files that a call copies into other files, or into a commit's message. */
export function copiesOf(context: CallContext, isSensitive: IsSensitive): Transfer[] {
  const { paths } = context.call;
  const commands = shellCommandsOf(context);
  if (!paths.some(({ access, effect }) => effect || access === "copy") && !commands.some(writesGitMessage)) return [];
  if (commands.length > 0) return commands.flatMap((_, at) => copiesByCommand(commands, at, context, isSensitive));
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

/** The files whose content a command prints, or some lines of it. */
export function filesPrintedBy(command: ShellCommand, context: CallContext): PathUse[] {
  if (!printsInput(command) && !printsSecret(command)) return [];
  return usesOf([...namedFor(command, "read", "search"), ...inputFilesOf(command)], command, context);
}

/** The files that inline code reads, and does not write back. */
export function filesReadInCode(command: ShellCommand, context: CallContext): PathUse[] {
  const opened = pathsInCode(command);
  const written = new Set(opened.flatMap(({ access, written }) => (access === "write" ? written : [])));
  return usesOf(
    opened.flatMap((one) => (written.has(one.written) ? [] : one.written)),
    command,
    context,
  );
}

/** Follows files from the command that prints them, through the filters after it, into a file or a commit. */
export function printedTransfers(
  files: readonly PathUse[],
  commands: readonly ShellCommand[],
  from: number,
  context: CallContext,
  isSensitive: IsSensitive,
): Transfer[] {
  if (files.length === 0) return [];
  const filters: Filter[] = [];
  const into = (outlets: readonly Outlet[]): Transfer[] =>
    transfersOf(files, outlets, isSensitive).map((one) => ({ ...one, filters, isPart: filters.some(mayDropValues) }));
  let last = commands[from] as ShellCommand;
  const substitution = new RegExp(`(?:\\$\\(|\`) ?(?:\\S{0,64}/)?${last.program.replace(/\W/g, ".")}\\b`);
  for (let at = from; at < Math.min(commands.length, from + MAX_STAGES); at++) {
    const command = commands[at] as ShellCommand;
    const { program, args, text, pipedFrom } = command;
    if (at > from && pipedFrom !== last && !substitution.test(text)) continue;
    if (writesGitMessage(command)) return into([commitBy(command, context)]);
    if (REDUCES.test(program) && at > from && !printsInput(command)) return [];
    if (at > from && !printsInput(command) && !printsWords(command)) continue;
    last = command;
    // What `sed` reads with `r` does not pass through its script.
    if (filesInScript(command).length === 0) filters.push({ program, args });
    const written = filesWrittenBy(withRedirects(commands, at), context);
    if (written.length > 0) return into(written);
  }
  return into(
    getOrMake(GROUP_FILES, context, () =>
      shellCommandsOf(context)
        .filter(redirectsGroup)
        .flatMap((command) => filesWrittenBy(command, context)),
    ),
  );
}

/** A command with the redirections of its wrappers, which hold them in `sudo cat a > b`. */
export function withRedirects(commands: readonly ShellCommand[], at: number): ShellCommand {
  const [command, outer] = [commands[at] as ShellCommand, commands[at - 1]];
  const isWrapped = outer && wrapperProgram(outer.program) && outer.text.endsWith(` ${command.text}`);
  return isWrapped ? { ...command, redirects: withRedirects(commands, at - 1).redirects } : command;
}

export function inputFilesOf({ redirects }: ShellCommand): string[] {
  return redirects.filter(({ writes }) => !writes).map(({ path }) => path);
}

function copiesByCommand(
  commands: readonly ShellCommand[],
  at: number,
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
    const [archive, ...members] = namedBy(command).toSorted(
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
  const isCopied = !urlsInCode(command) && !codeOf(command).some((code) => TAKES_APART.test(code));
  const inCode = isCopied
    ? filesReadInCode(command, context).filter(({ candidates }) => candidates.some(isSensitive))
    : [];
  const printed = [...filesPrintedBy(command, context), ...filesEchoedBy(commands, at, context), ...inCode];
  return printedTransfers(printed, commands, at, context, isSensitive);
}

/** In `while read key value; do echo "$value"; done < file`, the last variable has the rest of each line, with its value. */
function filesEchoedBy(commands: readonly ShellCommand[], at: number, context: CallContext): PathUse[] {
  const [command, next] = [commands[at] as ShellCommand, commands[at + 1]];
  if (!printsWords(command) || (next?.pipedFrom === command && next.program !== "tee")) return [];
  const echoed = command.written.filter((word) => !/\$\(|`/.test(word)).flatMap(variablesIn);
  const earlier = commands.slice(Math.max(0, at - MAX_STAGES), at);
  const reading = earlier.findLastIndex((one) => one.program === "read" && echoed.includes(one.args.at(-1) ?? ""));
  if (reading < 0 || context.call.commands.some(({ script }) => picksLines(script.source))) return [];
  const [loop, feeder] = [earlier[reading - 1], earlier[reading]?.pipedFrom];
  if (feeder) return feeder.program === "cat" ? filesPrintedBy(feeder, context) : [];
  return loop?.servesGroup ? usesOf(inputFilesOf(loop), loop, context) : [];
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
