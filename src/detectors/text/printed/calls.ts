import type { ShellCommand, ShellScript } from "../../../classify/shell/types.js";
import type { ClassifiedCall } from "../../../classify/types.js";
import { readLabel } from "../secrets/labels.js";
import { isDescriptive } from "../secrets/stored.js";
import { printersNamed } from "./printers.js";

/** How much of a call's output is a secret: all of it, its last line, or something among what other programs print. */
export type SecretShare = "all" | "last" | "some";

/** Programs that pass on what they are given, run another command, or print nothing that could be taken for a secret. */
const HARMLESS = new Set(
  (
    "base64 jq yq tr cat head tail cut sed awk grep sort uniq rev xargs tee fold xxd echo printf write-output write-host " +
    "cd export set unset source . true false : test [ [[ sleep exit " +
    "sudo env time timeout sh bash zsh pwsh powershell cmd dotenv direnv"
  ).split(" "),
);
const ECHOES = new Set(["echo", "printf", "write-output", "write-host"]);
/** `$NAME`, `${NAME}`, `$env:NAME` and `%NAME%`, but not `${#NAME}` or `${NAME:+set}`. */
const VARIABLE = /\$\{?(?:env:)?(\w{1,100})\b(?!:?\+)|%(\w{1,100})%/gi;
/** PowerShell prints a variable that stands alone. */
const LONE_VARIABLE = /^\$env:\w{1,100}$/i;
/** The one field that a command asks for. */
const FIELD = /(?:-fields?[ =](?:label=)?|--query[ =]|op:\/\/|\.data\.)(\S{1,200})/;

const READS = /\b(?:get|read|reveal|access|fetch|retrieve|show|view|lookup|resolve|decrypt)\b/;
const STORED =
  /\b(?:secret|secrets? value|secret version|password|credentials?|api key|(?:access|auth) token)$|\b(?:vault|keychain) (?:kv )?(?:get|read)$/;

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
  if (STORED.test(tool) || /\bsecrets? (?:get|read)$/.test(tool)) return true;
  const readsSetting = /\b(?:env|environment|var|variable|parameter|config|setting)$/.test(tool);
  return (
    readsSetting &&
    call.arguments.some(({ key, value }) => /name$|^key$|^variable$/i.test(key) && isCredentialName(value))
  );
}

function shareOfScript({ commands, source }: ShellScript): SecretShare | undefined {
  const isEchoed = commands.some(({ program, written }) => ECHOES.has(program) && /[$`]/.test(written.join(" ")));
  const last = commands.findLastIndex((command) => printsSecret(command) && (isEchoed || !isCaptured(command, source)));
  const printer = commands[last];
  if (printer === undefined) return undefined;
  const isOther = (command: ShellCommand): boolean =>
    command.program !== "" &&
    !HARMLESS.has(command.program) &&
    !printer.via.includes(command.program) &&
    !printsSecret(command);
  if (!commands.some(isOther)) return "all";
  return commands.slice(last).some(isOther) ? "some" : "last";
}

function printsSecret({ program, args, written, redirects }: ShellCommand): boolean {
  if (redirects.some(({ writes, path }) => writes && !path.startsWith("/dev/"))) return false;
  if (ECHOES.has(program) || LONE_VARIABLE.test(written[0] ?? "")) {
    return [...written.join(" ").matchAll(VARIABLE)].some(([, name, dos]) => isCredentialName(name ?? dos ?? ""));
  }
  const rows = printersNamed(program);
  if (rows.length === 0) return false;
  const line = args.join(" ");
  if (isDescriptive(FIELD.exec(line)?.[1] ?? "")) return false;
  return rows.some(
    ({ prints, unless, needsName }) =>
      prints.test(line) && !unless?.test(line) && (!needsName || args.some(isCredentialName)),
  );
}

/** As in `TOKEN=$(gh auth token)`. */
function isCaptured({ written: [program] }: ShellCommand, source: string): boolean {
  return source.includes(`$(${program} `) || source.includes(`\`${program} `);
}

/** `PWD` is the working folder. */
function isCredentialName(name: string): boolean {
  return !/^pwd$/i.test(name) && readLabel(name) !== undefined;
}
