import type { ShellCommand, ShellScript } from "../../../classify/shell/types.js";
import type { ClassifiedCall } from "../../../classify/types.js";
import { setOf } from "../../../classify/words.js";
import { readLabel } from "../secrets/labels.js";
import { isDescriptive } from "../secrets/stored.js";
import { printersNamed } from "./printers.js";

/** How much of a call's output is a secret: all of it, its last line, or something among what other programs print. */
export type SecretShare = "all" | "last" | "some";

/** Programs that run another command, or print nothing that could be taken for a secret. */
const QUIET = setOf(`cd export set unset source . true false : test [ [[ sleep exit echo printf write-output
  write-host sudo env printenv time timeout xargs sh bash zsh pwsh powershell cmd dotenv
  direnv`);
/** Programs that pass on what they are given, and how many operands each takes before the name of a file. */
const FILTERS = new Map([
  ..."base64 cat head tail cut sort uniq rev fold xxd".split(" ").map((program) => [program, 0] as const),
  ..."jq yq sed awk grep tee".split(" ").map((program) => [program, 1] as const),
  ["tr", 2],
]);
const ECHOES = new Set(["echo", "printf", "write-output", "write-host"]);
/** `$NAME`, `${NAME}`, `$env:NAME` and `%NAME%`, but not `${#NAME}` or `${NAME:+set}`. */
const VARIABLE = /\$\{?(?:env:)?(\w{1,100})\b(?!:?\+)|%(\w{1,100})%/gi;
/** PowerShell prints a variable that stands alone. */
const LONE_VARIABLE = /^\$env:\w{1,100}$/i;
const POWERSHELL_LOOKUP =
  /(?:^|[;\n] ?)(?:\[[\w.]{11,18}\]::GetEnvironmentVariable\(["']|\(Get-(?:Child)?Item Env:)(\w{1,100})/i;
/** The one field that a command asks for. */
const FIELD = /(?:-fields?[ =](?:label=)?|--query[ =]|op:\/\/|\.data\.)(\S{1,200})/;

const READS = /\b(?:get|read|reveal|access|fetch|retrieve|show|view|lookup|resolve|decrypt)\b/;
const STORED =
  /\b(?:secret|secrets? value|secret version|password|credentials?|api key|(?:access|auth) token)$|\b(?:vault|keychain|secrets?) (?:kv )?(?:get|read)$/;
const SETTING = /\b(?:env|environment|var|variable|parameter|config|setting)$/;
const KIND = /kind$|type$|^resource$/i;

/** `tool` is the words of the tool's name, as in `get secret`. */
export function secretShareOf(call: ClassifiedCall, tool: string): SecretShare | undefined {
  if (readsSecret(call, tool)) return "all";
  for (const { script } of call.commands) {
    const share = shareOfScript(script);
    if (share) return share;
  }
  return undefined;
}

function readsSecret(call: ClassifiedCall, tool: string): boolean {
  if (!READS.test(tool)) return false;
  if (STORED.test(tool.replace(/ by \w{1,20}$/, ""))) return true;
  const names = call.arguments.filter(({ key }) => /name$|^key$|^variable$/i.test(key));
  if (SETTING.test(tool)) return names.some(({ value }) => isCredentialName(value));
  // Without a name, a Kubernetes tool lists the Secrets.
  return names.length > 0 && call.arguments.some(({ key, value }) => KIND.test(key) && /^secrets?$/i.test(value));
}

function shareOfScript({ commands: all, source }: ShellScript): SecretShare | undefined {
  const isEchoed = all.some(({ program, written }) => ECHOES.has(program) && /[$`]/.test(written.join(" ")));
  const commands = isEchoed ? all : all.filter(({ isCaptured }) => !isCaptured);
  const last = commands.findLastIndex(
    (command, index) => printsSecret(command) || cutsOffLabel(command, commands[index - 1]),
  );
  const printer = commands[last];
  if (printer === undefined) return isCredentialName(POWERSHELL_LOOKUP.exec(source)?.[1] ?? "") ? "last" : undefined;
  const isOther = (command: ShellCommand): boolean =>
    command.program !== "" &&
    !QUIET.has(command.program) &&
    !isFilter(command) &&
    !printer.via.includes(command.program) &&
    !printsSecret(command);
  if (!commands.some(isOther)) return "all";
  return commands.slice(last).some(isOther) ? "some" : "last";
}

function isFilter({ program, args }: ShellCommand): boolean {
  const operands = args.filter((arg) => arg.length > 1 && !/^[-+\d]/.test(arg));
  return operands.length <= (FILTERS.get(program) ?? -1);
}

function printsSecret(command: ShellCommand): boolean {
  const { program, args, written, redirects } = withoutDotenv(command);
  if (redirects.some(({ writes, takesErrors, path }) => writes && !takesErrors && !path.startsWith("/dev/")))
    return false;
  if (ECHOES.has(program) || LONE_VARIABLE.test(written[0] ?? "")) {
    return [...written.join(" ").matchAll(VARIABLE)].some(([, name, dos]) => isCredentialName(name ?? dos ?? ""));
  }
  const rows = printersNamed(program);
  if (rows.length === 0) return false;
  // The words of a substitution are another command's.
  const line = args.map((arg) => arg.replace(/\$\(.*/s, "…")).join(" ");
  if (isDescriptive(FIELD.exec(line)?.[1] ?? "")) return false;
  return rows.some(({ prints, unless, needsName }) => {
    const match = unless?.test(line) ? null : prints.exec(line);
    return match !== null && (!needsName || (match.length > 1 ? match.slice(1) : args).some(isCredentialName));
  });
}

/** `dotenv` mostly runs a command, so `dotenv -p NAME` and `dotenv get NAME` were read as if it did. */
function withoutDotenv(command: ShellCommand): ShellCommand {
  const { via, written } = command;
  const at = via.lastIndexOf("dotenv");
  const isLookup = at !== -1 && (via.at(-1) === "-p" || command.program === "get");
  return isLookup ? { ...command, program: "dotenv", args: [...via.slice(at + 1), ...written] } : command;
}

/** As in `grep API_KEY .env | cut -d= -f2`, which leaves the value without its label. */
function cutsOffLabel({ program, args }: ShellCommand, previous: ShellCommand | undefined): boolean {
  const isCut = (program === "cut" || program === "awk") && /-[dF] ?=/.test(args.join(" "));
  return isCut && previous?.program === "grep" && previous.args.some(isCredentialName);
}

/** `PWD` is the working folder. */
function isCredentialName(name: string): boolean {
  return !/^pwd$/i.test(name) && readLabel(name) !== undefined;
}
