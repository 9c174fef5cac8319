import { exert } from "../util/effort.js";
import { type PathHandling, planAccess } from "./arguments/access.js";
import { Field } from "./arguments/field.js";
import { gitCommandLine, isGitTool } from "./arguments/git-tool.js";
import { looksLikeCommand } from "./arguments/shape.js";
import type { ToolDefinition } from "./arguments/tool.js";
import { type FieldArgument, walkArguments } from "./arguments/walk.js";
import { Disk } from "./paths/disk.js";
import { namesFile, resolvePath, within } from "./paths/resolve.js";
import { readRemovals } from "./removal/call.js";
import { WHOLE_TREE } from "./removal/git.js";
import { type Removal, UNKNOWN_OPERAND } from "./removal/types.js";
import { networkOf } from "./shell/hosts.js";
import { parseShell } from "./shell/parse.js";
import { pathsInScript } from "./shell/paths.js";
import { looksLikeSql, parseSql } from "./sql/parse.js";
import type { Argument, ClassifiedCall, CommandUse, HostUse, PathContext, PathUse, SqlUse } from "./types.js";
import { hostsOfAddress, isNetworkUrl } from "./url.js";

export { describeArguments } from "./arguments/describe.js";

export type Classifier = (args: unknown, context: PathContext) => ClassifiedCall;

/** A call as it is filled in. */
interface Draft {
  readonly arguments: readonly Argument[];
  readonly commands: CommandUse[];
  readonly sql: SqlUse[];
  readonly paths: PathUse[];
  readonly hosts: HostUse[];
  usesNetwork: boolean;
}

/** A path is looked up on the disk, and then judged by every policy. */
const PATH_EFFORT = 100;
/** More folders than any tool takes; each one multiplies the places that a relative path may mean. */
const MAX_BASE_ARGUMENTS = 4;

/** Says what each of a tool's arguments is, and parses it once. The schema is read when a call first needs it. */
export function createClassifier(tool: ToolDefinition): Classifier {
  let root: Field | undefined;
  const isGit = isGitTool(tool);
  return (args, serverContext) => {
    root ??= Field.root(tool);
    const { targets, arguments: walked, commands } = walkArguments(args, root);
    const call: Draft = { arguments: walked, commands, sql: [], paths: [], hosts: [], usesNetwork: false };
    const context = withBaseArguments(serverContext, targets);
    const disk = new Disk();
    const accessFor = planAccess(root.traits, args, call.arguments, targets);
    for (const { argument, field } of targets) {
      const start = field.purpose === "base" ? serverContext : context;
      if (argument.kind === "path") addPath(call, argument, accessFor(field), start, disk);
      else parseArgument(call, argument);
    }
    for (const command of call.commands) addShellUses(call, command, context, disk);
    // Its paths and hosts are known from the arguments themselves.
    const gitLine = isGit && gitCommandLine(root.traits.words, root.schemas, args);
    if (gitLine) call.commands.push({ argument: "", script: parseShell(gitLine), guessed: false });
    const removing = readRemovals({ root, args, targets, commands }, serverContext);
    addRemovedPaths(call, removing.removals ?? [], context, disk);
    return Object.assign(call, removing);
  };
}

function parseArgument(call: Draft, { name: argument, value, kind }: Argument): void {
  if (kind === "url") addHosts(call, argument, value);
  else if (kind === "command" || (kind === "unclassified" && looksLikeCommand(value))) {
    call.commands.push({ argument, script: parseShell(value), guessed: kind !== "command" });
  }
  if (kind === "sql" || (kind !== "url" && looksLikeSql(value))) {
    call.sql.push({ argument, statements: parseSql(value), guessed: kind !== "sql" });
  }
}

function addHosts(call: Draft, argument: string, address: string): void {
  exert(20);
  for (const host of hostsOfAddress(address)) {
    call.hosts.push({ argument, ...host });
    call.usesNetwork = true;
  }
}

function addPath(call: Draft, argument: Argument, use: PathHandling, context: PathContext, disk: Disk): void {
  const { name, value: written } = argument;
  if (isNetworkUrl(written)) {
    addHosts(call, name, written);
    // To a server that takes no URLs, `https://a/../../b` is the file `b`.
    if (!written.includes("..")) return;
  }
  if (written === "") return;
  exert(PATH_EFFORT);
  call.paths.push(resolvePath({ argument: name, written, inShell: false, ...use }, context, disk));
}

function addShellUses(call: Draft, { argument, script }: CommandUse, context: PathContext, disk: Disk): void {
  for (const { written, access, effect, tentative, folder, isSent } of pathsInScript(script)) {
    exert(PATH_EFFORT);
    const start = folder === undefined ? context : within(folder, context);
    if (tentative && !namesFile(written, start, disk)) continue;
    call.paths.push({ ...resolvePath({ argument, written, access, effect, inShell: true }, start, disk), isSent });
  }
  for (const command of script.commands) {
    const hosts = networkOf(command);
    if (hosts !== undefined) call.usesNetwork = true;
    for (const host of hosts ?? []) call.hosts.push({ argument, ...host });
  }
}

/** Names what is removed without being an operand of `rm`, such as where `find -delete` or `git clean` starts. */
function addRemovedPaths(call: Draft, removals: readonly Removal[], context: PathContext, disk: Disk): void {
  if (removals.length === 0) return;
  const listed = new Set(call.paths.flatMap(({ written, effect }) => (effect ? written : [])));
  for (const { argument, command, operation, targets } of removals) {
    for (const { written: named, folder } of command?.machine || /wipe|branch/.test(operation.kind) ? [] : targets) {
      if (listed.has(named) || named === UNKNOWN_OPERAND) continue;
      const written = named === WHOLE_TREE ? "." : named;
      const start = folder === undefined ? context : within(folder, context);
      const use = resolvePath({ argument, written, access: "inspect", effect: "modify", inShell: true }, start, disk);
      // An operand of `git checkout` that names no file is a branch.
      if (operation.kind === "delete" || use.places.some(({ exists }) => exists)) call.paths.push(use);
    }
  }
}

/** Puts folders such as a `cwd` argument before the server's own. */
function withBaseArguments(context: PathContext, targets: readonly FieldArgument[]): PathContext {
  const folders = targets.filter(({ field }) => field.purpose === "base").slice(0, MAX_BASE_ARGUMENTS);
  if (folders.length === 0) return context;
  const bases = folders.flatMap(({ argument }) => within(argument.value, context).bases);
  return { home: context.home, bases: [...bases, ...context.bases] };
}
