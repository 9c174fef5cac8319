import { posix } from "node:path";
import { readDatabaseInput } from "./databases.js";
import { findCode } from "./interpreters.js";
import { outputOf } from "./output.js";
import { afford, concatenate, type Data, type Scope, type Syntax, subshell, UNKNOWN, type Word } from "./scope.js";
import type { ShellCommand } from "./types.js";
import { type Inner, unwrap } from "./wrappers.js";

const CHANGES_FOLDER = new Set(["cd", "pushd", "chdir", "set-location", "push-location", "sl"]);
const ABSOLUTE = /^(?:[/\\~$%]|[a-z]:)/i;
const MAX_FOLDER_LENGTH = 512;
const SUBSTITUTION = /^\s*[$`(]/;

/** Records one command and whatever it runs in turn, and gives what is known of its output. */
export function invoke(words: readonly Word[], scope: Scope, syntax: Syntax = "bash"): Data {
  if (words.length === 0 && scope.redirects.length === 0) return UNKNOWN;
  const program = programName(words[0]?.text ?? "");
  const args = words.slice(1);
  const { own, inner } = unwrap(program, args, scope) ?? findCode(program, words, scope) ?? { own: args, inner: [] };
  const runsOwnName = syntax === "bash" && words[0] && SUBSTITUTION.test(words[0].text) ? words[0].download : undefined;
  const command: ShellCommand = {
    program,
    args: own.map(({ text }) => text),
    written: [program, ...own.map(({ written }) => written).filter((written, at) => written || !own[at]?.text)],
    text: [program, ...args.map(({ text }) => quote(text))].join(" "),
    redirects: scope.redirects,
    folder: scope.shell.folder,
    via: afford(scope, scope.via.length) ? scope.via : [],
    operandsFrom: scope.operandsFrom ?? (syntax === "windows" ? scope.stdin.producer : undefined),
    runsDownload: runsOwnName ?? inner.find(isDownloadedCode)?.code?.download,
    forksItself: scope.forked && words[0] !== undefined && words[0].text === scope.functionName,
  };
  scope.reading.commands.push(command);
  if (CHANGES_FOLDER.has(program)) changeFolder(command.args, scope);
  readDatabaseInput(program, args, scope);
  if (inner.length === 0) return outputOf(command, words, scope);
  return inner.reduce((output, each) => concatenate(output, runInner(each, command, scope)), UNKNOWN);
}

function runInner(inner: Inner, wrapper: ShellCommand, outer: Scope): Data {
  if (!afford(outer, wrapper.text.length) || isDownloadedCode(inner)) return UNKNOWN;
  const feeder = inner.operandsFrom === "stdin" ? outer.stdin.producer : undefined;
  const lead = inner.shown ? [...(feeder ? [...feeder.written, "|"] : []), ...wrapper.written] : [];
  const scope: Scope = {
    ...subshell(outer),
    shell: inner.sharesShell ? outer.shell : { ...outer.shell },
    stdin: inner.code === outer.stdin || inner.operandsFrom ? UNKNOWN : outer.stdin,
    redirects: [],
    via: lead.length > 0 ? [...outer.via, ...lead] : outer.via,
    operandsFrom: inner.operandsFrom === "wrapper" ? wrapper : (feeder ?? outer.operandsFrom),
  };
  if (inner.words) return invoke(inner.words, scope);
  const text = inner.code?.text;
  return text === undefined || !inner.syntax ? UNKNOWN : scope.reading.readScript(text, scope, inner.syntax);
}

/** A download that is only spliced into code, as in `sh -c "echo $(curl …)"`, is left to the reading of that code. */
function isDownloadedCode({ code }: Inner): boolean {
  return code?.download !== undefined && (code.text === undefined || SUBSTITUTION.test(code.text));
}

function programName(word: string): string {
  if (word.startsWith("$(") || word.startsWith("(") || word.startsWith("`")) return word;
  const name = word.slice(Math.max(word.lastIndexOf("/"), word.lastIndexOf("\\")) + 1).toLowerCase();
  return name.replace(/^@|\.(?:exe|com|cmd)$/g, "");
}

function quote(word: string): string {
  return word === "" || /\s/.test(word) ? `'${word}'` : word;
}

function changeFolder(args: readonly string[], { shell }: Scope): void {
  const target = args.find((arg) => !/^(?:-.+|\/d)$/i.test(arg)) ?? "~";
  const folder = shell.folder === undefined || ABSOLUTE.test(target) ? target : `${shell.folder}/${target}`;
  const short = folder.length > MAX_FOLDER_LENGTH ? posix.normalize(folder) : folder;
  shell.folder = target === "-" || short.length > MAX_FOLDER_LENGTH ? undefined : short;
}
