import { Disk } from "../../classify/paths/disk.js";
import { resolvePath, within } from "../../classify/paths/resolve.js";
import { namedBy } from "../../classify/shell/paths.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import type { PathUse } from "../../classify/types.js";
import { type CallContext, toolWords } from "../call-context.js";
import type { Outlet } from "./outlet.js";
import { ignoresInput, publishesInput, serviceOutletOf, shellCommandsOf, usesOf } from "./programs.js";
import { type Route, sendingOutletsOf } from "./tool-outlets.js";
import { filesPrintedBy, inputFilesOf, type Transfer, transfersOf } from "./transfers.js";

const TAKES_FILES = /\b(?:send|post|upload|attach|publish|share|gist|paste|snippet|asset|deploy)\b/;
const CONTENT = /^(?:contents?|text|data|body)$/i;
/** These hand a file to the service that it is meant for, or write one. */
const NOT_PUBLISHED = /^(?:secret|variable|ssh-key|gpg-key|repo|\S+ (?:download|view|list|diff|checkout))\b/;

/** The files that a call uploads or publishes by name. */
export function sentFilesOf(route: Route): Transfer[] {
  const { context, rules } = route;
  if (context.call.paths.length + context.call.commands.length === 0) return [];
  const commands = shellCommandsOf(context);
  const sent = commands.length > 0 ? sentByCommands(commands, context) : attachedTo(context);
  if (sent.length === 0) return [];
  const services = commands.flatMap((command) => (ignoresInput(command) ? [] : (serviceOutletOf(command) ?? [])));
  const outlets: Outlet[] = [...sendingOutletsOf(route), ...services];
  // The file goes somewhere, whatever else is known.
  if (outlets.length === 0) outlets.push({ kind: "service", destinations: [{ kind: "scope", name: context.server }] });
  return transfersOf(sent, outlets, rules.isSensitiveFile);
}

function sentByCommands(commands: readonly ShellCommand[], context: CallContext): PathUse[] {
  const published = commands.flatMap((command, at) => {
    if (!publishesInput(command) || NOT_PUBLISHED.test(command.args.slice(0, 2).join(" "))) return [];
    const named = namedBy(command).flatMap(({ access, written }) => (access === "use" ? [] : written));
    const takesOutput = command.args.some((word) => /^(?:\w+=@)?-$|\$\(|`/.test(word));
    const printed = takesOutput ? commands.slice(0, at).flatMap((earlier) => filesPrintedBy(earlier, context)) : [];
    return [...usesOf([...named, ...inputFilesOf(command)], context), ...fieldFilesOf(command, context), ...printed];
  });
  return [...new Set([...context.call.paths.filter(({ isSent }) => isSent), ...published])];
}

/** As in `gh api -F 'files[a][content]=@.env'`, whose word does not look like a path. */
function fieldFilesOf({ args, folder = "." }: ShellCommand, { call, bases = [] }: CallContext): PathUse[] {
  const start = within(folder, { home: call.site?.home ?? "~", bases });
  const argument = call.commands[0]?.argument ?? "";
  return args.flatMap((word) => {
    const written = /\]=@(.+)/.exec(word)?.[1];
    return written ? resolvePath({ argument, written, access: "read", inShell: true }, start, new Disk()) : [];
  });
}

/** A path that is not on this disk, or that comes with its content, is where something goes on the far side. */
function attachedTo(context: CallContext): PathUse[] {
  const { paths, arguments: given } = context.call;
  const words = toolWords(context);
  if (/\b(?:download|get|read|list|save|delete)\b/.test(words)) return [];
  const takesFiles = TAKES_FILES.test(words);
  const hasContent = !/\b(?:send|post|upload|attach)\b/.test(words) && given.some(({ key }) => CONTENT.test(key));
  return paths.filter(({ argument, access, effect, places }) => {
    if ((access === "write" && effect === "replace") || access === "use") return false;
    const isSent = /attach|body_?file/i.test(argument) || (takesFiles && !hasContent);
    return isSent && places.some(({ exists }) => exists);
  });
}
