import { unescape as unescapePercent } from "node:querystring";
import { tablesOf } from "../../classify/tables.js";
import type { PathUse } from "../../classify/types.js";
import { compilePathPatterns, type PatternBase } from "../../detectors/match/path.js";
import { compileWildcards } from "../../detectors/match/wildcard.js";
import { compiledAtFirstUse, getOrMake } from "../../util/lazy.js";
import { type CallContext, toolWords } from "../call-context.js";

export interface SensitiveSources {
  readonly files: readonly string[];
  readonly db_tables: readonly string[];
  readonly uris: readonly string[];
  readonly tools: readonly string[];
}

/** Names the sensitive file, table, URI or tool that a call reads. For a call on several files, `file` picks one. */
export type SourceFinder = (context: CallContext, file?: PathUse) => string | undefined;

const TEMPLATE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|schema)(?:\.[a-z]{1,5})?$/i;
const PUBLIC_KEY = /\.(?:pub|crt|cer)$/i;
const SOURCE_CODE =
  /\.(?:[cm]?[jt]sx?|pyi?|go|rs|rb|java|kts?|scala|swift|cs|php|c|cc|cpp|h|hpp|exs?|dart|lua|vue|svelte|s?css|proto|tf|map)$|^package(?:-lock)?\.json$/i;
const DEPENDENCY = /\/(?:node_modules|site-packages)\//;

/** Tools whose results hold names and sizes, never what is in a file. */
const LISTING_TOOL = /^(?!.*\bread\b).*\b(?:list|ls|glob|tree|info|stat|directory)\b/;

export function compileSources(sources: SensitiveSources, isFile: (path: string) => boolean): SourceFinder {
  const isTable = compiledAtFirstUse(() => compileWildcards(sources.db_tables));
  const isUri = compiledAtFirstUse(() => compileUris(sources.uris));
  const isTool = compileWildcards(sources.tools);
  const isRead = (context: CallContext, path: PathUse): boolean =>
    path.inShell ? path.access !== "inspect" && path.access !== "write" : !LISTING_TOOL.test(toolWords(context));

  // This does not depend on the file, and a call may have thousands.
  const others = new WeakMap<CallContext, string | undefined>();
  const otherSourceOf = (context: CallContext): string | undefined =>
    (sources.db_tables.length > 0 ? tablesOf(context.call) : []).find((table) => namesOf(table).some(isTable)) ??
    urisOf(context).find(isUri) ??
    (isTool(context.tool) ? context.tool : undefined);

  return (context, file) =>
    (file ? [file] : context.call.paths).find((path) => path.candidates.some(isFile) && isRead(context, path))
      ?.written ?? getOrMake(others, context, () => otherSourceOf(context));
}

/** A pattern reaches templates, public keys and source code only if it asks for them, or names their folder. */
export function compileFiles(patterns: readonly string[], base: PatternBase): (path: string) => boolean {
  const matchAny = compilePathPatterns(patterns, base);
  const matchMeant = compilePathPatterns(
    patterns.filter((pattern) => /^(?!\*)[^/]*\//.test(pattern) || isHarmlessByName(pattern)),
    base,
  );
  return (path) => matchAny(path) !== undefined && (!isHarmlessByName(path) || matchMeant(path) !== undefined);
}

function compileUris(patterns: readonly string[]): (uri: string) => boolean {
  const matchesAny = compileWildcards(patterns);
  const matchesMeant = compileWildcards(patterns.filter((pattern) => pattern[0] !== "*" || isHarmlessByName(pattern)));
  return (uri) => matchesAny(uri) && (!isHarmlessByName(uri) || matchesMeant(uri));
}

function isHarmlessByName(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  return TEMPLATE.test(name) || PUBLIC_KEY.test(name) || SOURCE_CODE.test(name) || DEPENDENCY.test(path);
}

/** `app.users` is also known as `users`. */
function namesOf(table: string): string[] {
  const parts = table.split(".").slice(-4);
  return parts.map((_, index) => parts.slice(index).join("."));
}

function urisOf({ uri, call }: CallContext): string[] {
  const named = call.arguments.filter(({ kind, key }) => kind === "url" || /uris?$/i.test(key));
  // Searching the web for a word does not make the results sensitive.
  const fromArguments = named.map(({ value }) => (/^https?:/i.test(value) ? (value.split(/[?#]/, 1)[0] ?? "") : value));
  return (uri === undefined ? fromArguments : [uri]).flatMap((one) => [one, unescapePercent(one)]);
}
