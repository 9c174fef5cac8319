import { codeOf, urlsInCode } from "../../classify/programs/code.js";
import { ENVIRONMENT, PRINTS_ENVIRONMENT } from "../../classify/shell/flow.js";
import { namedBy } from "../../classify/shell/paths.js";
import type { ShellCommand, ShellScript } from "../../classify/shell/types.js";
import type { PathUse } from "../../classify/types.js";
import { type CallContext, toolWords } from "../call-context.js";
import { mayDropValues } from "./filters.js";
import { asOneService } from "./outlet.js";
import { ignoresInput, publishesInput, serviceOutletOf, shellCommandsOf, showsInput } from "./programs.js";
import { type Route, sendingOutletsOf } from "./tool-outlets.js";
import { filesPrintedBy, filesReadInCode, inputFilesOf, type Transfer, transfersOf } from "./transfers.js";
import { resolveFor, usesOf } from "./uses.js";

const TAKES_FILES = /\b(?:send|post|upload|attach|publish|share|gist|paste|snippet|asset|deploy)\b/;
const TAKES_OUTPUT = /^(?:\w+=@)?-$|\$\(|`/;
/** In inline code that signs in, any other file that it opens may be where it gets the key. */
const SIGNS_IN = /authorization|bearer|\bauth ?[=:]|api[_-]?key|token|password/i;
const FILE_AS_BODY =
  /\b(?:data|files|body|content) ?[=:][^,;\n]{0,40}?\b(?:open|readFileSync)\(["']([^"'\n]{1,256})["']/g;
const CONTENT = /^(?:contents?|text|data|body)$/i;

/** The files that a call uploads or publishes by name. */
export function sentFilesOf(route: Route): Transfer[] {
  const { context, rules } = route;
  if (context.call.paths.length + context.call.commands.length === 0) return [];
  const commands = shellCommandsOf(context);
  if (commands.length > 0 && !context.call.usesNetwork && !commands.some(publishesInput)) return [];
  const sent = commands.length > 0 ? sentByCommands(commands, context) : attachedTo(context);
  const dumps = context.call.commands.filter(({ guessed, script }) => !guessed && sendsEnvironment(script));
  if (sent.length + dumps.length === 0) return [];
  const services = commands.flatMap((command) => (ignoresInput(command) ? [] : (serviceOutletOf(command) ?? [])));
  const outlets = [...sendingOutletsOf(route), ...asOneService(services)];
  // The file goes somewhere, whatever else is known.
  if (outlets.length === 0) outlets.push({ kind: "service", destinations: [{ kind: "scope", name: context.server }] });
  return [
    ...transfersOf(sent, outlets, rules.isSensitiveFile),
    ...dumps.map(({ argument }) => ({ argument, file: ENVIRONMENT.written, isSensitive: true, outlets })),
  ];
}

function sendsEnvironment({ sentFiles, commands }: ShellScript): boolean {
  const takesIt = ({ pipedFrom, text }: ShellCommand): boolean =>
    PRINTS_ENVIRONMENT.test(pipedFrom?.text ?? "") || /[(`](?:env|printenv)[)`]/.test(text);
  return sentFiles.includes(ENVIRONMENT) || commands.some((command) => showsInput(command) && takesIt(command));
}

function sentByCommands(commands: readonly ShellCommand[], context: CallContext): PathUse[] {
  const lastTaker = commands.findLastIndex(
    (one) => showsInput(one) && one.args.some((word) => TAKES_OUTPUT.test(word)),
  );
  const printed = commands
    .slice(0, Math.max(lastTaker, 0))
    .flatMap((command) => (mayDropValues(command) ? [] : filesPrintedBy(command, context)));
  const named = commands.filter(showsInput).flatMap((command) => filesNamedBy(command, context));
  const inCode = commands.flatMap((command) => filesPostedBy(command, context));
  return [...new Set([...context.call.paths.filter(({ isSent }) => isSent), ...named, ...printed, ...inCode])];
}

function filesPostedBy(command: ShellCommand, context: CallContext): PathUse[] {
  const urls = urlsInCode(command);
  const code = urls ? codeOf(command).join("\n") : "";
  if (urls?.length && !SIGNS_IN.test(code)) return filesReadInCode(command, context);
  const bodies = Array.from(code.matchAll(FILE_AS_BODY), ([, name = ""]) => name);
  return usesOf(bodies, command, context);
}

function filesNamedBy(command: ShellCommand, context: CallContext): PathUse[] {
  const names = namedBy(command).flatMap(({ access, written }) => (access === "use" ? [] : written));
  // As in `gh api -F 'files[a][content]=@.env'`, whose word does not look like a path.
  const inFields = command.args.flatMap((word) => /\]=@(.+)/.exec(word)?.[1] ?? []);
  return [
    ...usesOf([...names, ...inputFilesOf(command)], command, context),
    ...inFields.map((name) => resolveFor(command, name, context)),
  ];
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
