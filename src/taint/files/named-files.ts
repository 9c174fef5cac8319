import { posix } from "node:path";
import { runsCommands } from "../../classify/commands.js";
import { Disk } from "../../classify/paths/disk.js";
import { likeliestRealPath } from "../../classify/paths/resolve.js";
import { isAbsolute, join } from "../../classify/paths/spelling.js";
import type { PathUse } from "../../classify/types.js";
import { type CallContext, toolWords } from "../call-context.js";
import { reachOf } from "../origin.js";
import { namesOnlyAFile } from "../place.js";
import type { TaintRules } from "../rules.js";

/** How `grep` and `git diff` say which file a line is from. */
const FILE_IN_OUTPUT = /^(?:\+\+\+ (?:[a-z]\/)?([^\t\n]{1,500})|([^\s:][^:\n]{0,500}):)/gm;
/** What `printenv` or `docker compose config` shows has mostly come from these. */
const ENV_FILES = [".env", ".env.local"];
const MAX_NAMES_IN_OUTPUT = 2000;
const MAX_FOLDERS = 4;
/** Verbs of tools that take a local file in order to send it away. */
const SENDS = /\b(?:upload|attach|publish|deploy|push|import|sync)\b/;

/** Each file that a glob matches counts, so that an exception for one lets no other through. */
export function filesMeantBy(
  { places, matches }: PathUse,
  isSensitive: (path: string) => boolean,
): { file: string; isSensitive: boolean }[] {
  const meant = matches?.length ? matches : places;
  const existing = meant.filter(({ exists }) => exists);
  const files = new Map<string, boolean>();
  for (const { path, real } of existing.length > 0 ? existing : meant.slice(0, 1)) {
    files.set(real, files.get(real) || isSensitive(path) || isSensitive(real));
  }
  return [...files].map(([file, isSensitive]) => ({ file, isSensitive }));
}

/** The real paths, on this disk, of all that a call names. */
export function pathsNamedBy({ call }: CallContext): string[] {
  const places = call.paths.flatMap(({ places, matches }) => [...places, ...(matches ?? [])]);
  return [...new Set(places.filter(({ exists }) => exists).map(({ real }) => real))];
}

/** The files that a result may have come from. Those that the call does not name are guesses, to be checked. */
export function possibleSourcesOf(
  context: CallContext,
  texts: Iterable<string>,
  bases: readonly string[],
): Set<string> {
  const disk = new Disk();
  const named = pathsNamedBy(context);
  // An editor that saves by a rename turns a link into a file of its own, so a link's own name counts too.
  const ownNames = context.call.paths.flatMap(({ places }) => places.filter(({ path, real }) => path !== real));
  const links = ownNames.map(({ path }) => join(disk.locate(posix.dirname(path)).real, posix.basename(path)));
  const files = [...named, ...links].filter((path) => disk.isFile(path));
  const isPlainRead =
    files.length > 0 && named.every((path) => disk.isFile(path)) && context.call.commands.length === 0;
  if (isPlainRead) return new Set(files);

  const names = new Set(ENV_FILES);
  for (const text of texts) {
    for (const [, inDiff, inGrep] of text.matchAll(FILE_IN_OUTPUT)) {
      if (names.size < MAX_NAMES_IN_OUTPUT) names.add((inDiff ?? inGrep ?? "").trim());
    }
  }
  const folders = [...named.filter((path) => !disk.isFile(path)), ...bases].slice(0, MAX_FOLDERS);
  const guesses = [...names].flatMap((name) => (isAbsolute(name) ? name : folders.map((folder) => join(folder, name))));
  return new Set([...files, ...guesses.filter((path) => disk.isFile(path)).map((path) => disk.locate(path).real)]);
}

/**
 * The file that a call writes, if it does nothing else and that file is on this disk. A path beside a repository or
 * a bucket is somewhere else, however much it looks like a local one, and so is any path that is given to a sink.
 */
export function localTargetOf(context: CallContext, rules: TaintRules): string | undefined {
  const { call, tool } = context;
  const target = call.paths.find(({ effect }) => effect);
  const staysHere = !call.usesNetwork && !context.isSink && !rules.isSinkTool(tool) && !SENDS.test(toolWords(context));
  if (!target || !staysHere || runsCommands(call)) return undefined;
  return namesOnlyAFile(context) && !reachOf(context).strays ? likeliestRealPath(target) : undefined;
}
