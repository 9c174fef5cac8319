import { fileProgram } from "../programs/files.js";
import { IRREGULAR_PROGRAMS } from "../programs/irregular.js";
import { namedBy } from "./paths.js";
import { type Files, filesIn, joinFiles, type Scope, type Word, writeFile } from "./scope.js";
import { sentWords } from "./sending.js";
import type { FileName, ShellCommand } from "./types.js";

/** All of a shell's variables, which are followed as a file is. */
export const ENVIRONMENT: FileName = { written: "the shell's environment", folder: undefined };
export const PRINTS_ENVIRONMENT = /^(?:(?:env|printenv)(?: -0)?|set|export(?: -p)?|declare -[px])$/;

/** A filter that keeps only the variables' names, or only those of some name. */
const LEAVES_OUT_KEYS = /^cut -d ?= -f ?1$|^(?:[ef]?grep|rg)(?: -\w+){0,4} [^\w -]{0,3}\w\w/;
const MAY_PICK_KEYS = / -\w*v|key|token|secret|pass|auth|cred|aws|url/i;
/** These take in a file, but print at most a count or a digest of it. */
const PRINTS_NO_CONTENT = /^(?:wc|source|\.|cksum|(?:md5|sha\d*)sum)$/;
const ENCODES = /^(?:gpg|openssl)$/;
/** What curl and wget read to know where to go, and how to sign in. */
const SETTINGS_OPTION = /^(?:-K|--config|-H|--header|-i|--input-file)$/;

/** Notes the files whose content a command sends or copies, and gives those whose content it may print. */
export function followFiles(command: ShellCommand, words: readonly Word[], scope: Scope): Files | undefined {
  const { program, args, text } = command;
  if (PRINTS_ENVIRONMENT.test(text)) return ENVIRONMENT;
  if (scope.stdin.files === ENVIRONMENT && LEAVES_OUT_KEYS.test(text) && !MAY_PICK_KEYS.test(text)) return undefined;
  const sent = sentWords(command, words);
  const isKnown = fileProgram(program) !== undefined || IRREGULAR_PROGRAMS.has(program) || ENCODES.test(program);
  if (PRINTS_NO_CONTENT.test(program)) return undefined;
  // Of any other program we know only that it may be a filter.
  if (!sent && !isKnown) return scope.stdin.files;

  const unsent = new Set(sent && args.filter((_, at) => SETTINGS_OPTION.test(args[at - 1] ?? "")));
  const mentions = namedBy(command).filter(({ written }) => !unsent.has(written) && !unsent.has(`@${written}`));
  const files = joinFiles([
    scope.stdin.files,
    ...(sent ?? words).map((word) => word.files ?? word.file?.files),
    ...mentions.map(({ written, access }) =>
      /^(?:read|search|copy|move)$/.test(access) ? filesIn(written, scope) : undefined,
    ),
  ]);
  if (files === undefined) return undefined;
  if (sent) {
    scope.state.sent.push(files);
    return undefined;
  }
  for (const { written, access } of mentions) if (access === "write") writeFile(written, { files }, scope);
  return files;
}

/** Each branch is walked once, however many others share it. */
export function listFiles(files: Files): FileName[] {
  const seen = new Set([files]);
  for (const each of seen) if (!("written" in each)) for (const part of each) seen.add(part);
  return [...seen].filter((each) => "written" in each);
}
