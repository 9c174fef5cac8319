import { allCommandsOf, runsCommands } from "../classify/commands.js";
import { likeliestRealPath } from "../classify/paths/resolve.js";
import { tablesOf } from "../classify/tables.js";
import type { ClassifiedCall, PathUse } from "../classify/types.js";
import { wordsOf } from "../classify/words.js";
import { isNumber } from "../util/json-value.js";
import { type CallContext, toolWords } from "./call-context.js";

/** Arguments that say where things live, but name no one thing. */
const SCOPE =
  /^(?:owner|org|organization|repo|repository|project|workspace|space|wiki|site|cloud|bucket|namespace|vault|database|db|schema|channel|cwd)(?:_(?:id|key|name|slug|path))?$/;

/** Arguments that name one thing, best first. Beside an id, a title is content. */
const IDENTIFIERS = [
  /^(?!(?:request|session|trace|revision|version|idempotency|client|author)_)(?:\w+_)?(?:id|uuid|uri|url|number)$/,
  /^(?:\w+_)?slug$|^(?:(?:page|issue|object|item)_)?key$|^(?:page|doc|document|note|article)$/,
  /^(?:\w+_)?(?:title|name)$/,
];

/** Arguments that send the content somewhere besides the thing that is named. */
const OTHER_TARGET =
  /^(?:to|cc|bcc|dest|destination|recipients?|webhook|notify|parent)(?:_|$)|^(?:target|new)_(?:\w+_)?(?:id|key|slug|path|page)$|^(?:share|send|copy|forward)_(?:to|with)$/;

/** Programs that print nothing but the files that they are given, as those are now. */
const SHOWS_FILE = /^(?:cat|bat|nl|less|head|tail|[ef]?grep|rg|sed|awk|cut|sort|jq|yq|cd|ls|sudo|type|get-content)$/;

const DEFAULT_SCHEMA = /^(?:public|dbo|main)\./;

/** Tools that look through many things, or that make a new thing beside the one that they name. */
const PLACELESS_TOOL =
  /\b(?:search|list|ls|find|grep|glob|tree|send|share|reply|forward|(?:add|create|post) (?:\w+ )?comment)\b/;
const EDITING_TOOL = /\b(?:replace|edit|update|write)\b/;

/**
 * The one file or page that a call is about, or its tables; none where that cannot be told.
 * Places are made of values alone, because a server's read and write tools often name the same id differently.
 * For a call that reads several files, `file` picks one.
 */
export function placesOf(context: CallContext, file?: PathUse): string[] {
  const { call } = context;
  const tables = tablesOf(call).map((table) => `table ${table.replace(DEFAULT_SCHEMA, "")}`);
  const words = toolWords(context);
  if (tables.length === 0 && PLACELESS_TOOL.test(words) && !EDITING_TOOL.test(words)) return [];
  const members = membersOf(context);
  const scope = members.filter(({ key }) => SCOPE.test(key));
  const isShell = runsCommands(call);
  const paths = file ? [file] : isShell ? pathsInShell(call) : pathsOutside(scope, call);
  const files = new Set(paths.map(({ places }) => `file ${places[0]?.real}`));
  if (files.size > 1) return [];

  const things = [...tables, ...files];
  const rest = members.filter((one) => !scope.includes(one) && !paths.some(({ written }) => written === one.written));
  const ids = isShell ? [] : identifiersAmong(rest, things.length > 0);
  const within = scopeText(scope, ids);
  if (things.length > 0) return things.map((thing) => `${within} ${thing}`);
  return ids.length > 0 ? [within] : [];
}

/** Whether a call is about one file, with no repository, bucket or id beside it that puts the file somewhere else. */
export function namesOnlyAFile(context: CallContext): boolean {
  const [place, ...others] = placesOf(context);
  const folder = membersOf(context).filter(({ key }) => key === "cwd");
  return others.length === 0 && place?.startsWith(`${scopeText(folder, [])} file `) === true;
}

/** The real path of the one file that a call reads, or of `file` among several. */
export function onlyFileOf(context: CallContext, file?: PathUse): string | undefined {
  const { call } = context;
  const scope = membersOf(context).filter(({ key }) => SCOPE.test(key));
  const showsMore = allCommandsOf(call).some(({ program }) => !SHOWS_FILE.test(program));
  if (showsMore || scope.some(({ key }) => key !== "cwd") || /\bgit\b/.test(toolWords(context))) return undefined;
  const [only, ...others] = file
    ? [file]
    : [...call.paths.filter(({ inShell, access }) => inShell && access === "read"), ...pathsOutside(scope, call)];
  return only && others.length === 0 ? likeliestRealPath(only) : undefined;
}

/** Whether a call names a recipient or a destination, beyond its place. */
export function hasOtherTarget(context: CallContext): boolean {
  // A second path is told by the places, so a lone `destination` can be the place itself.
  const strings = context.call.arguments.filter(({ kind, value }) => kind !== "path" && value !== "");
  const numbers = membersOf(context).filter(({ written }) => /^\d+$/.test(written));
  const keys = new Set([...strings.flatMap(({ name }) => name.split(/[.[\]]/)), ...numbers.map(({ key }) => key)]);
  return [...keys].some((key) => OTHER_TARGET.test(snakeCase(key)));
}

function scopeText(scope: readonly Member[], ids: readonly Member[]): string {
  return JSON.stringify([scope, ids].map((group) => group.map(({ written }) => written).sort()));
}

/** The output of several commands cannot be traced to one file. */
function pathsInShell(call: ClassifiedCall): PathUse[] {
  const isSingle = allCommandsOf(call).length === 1 && !call.usesNetwork;
  return isSingle ? call.paths.filter((path) => path.inShell) : [];
}

function pathsOutside(scope: readonly Member[], call: ClassifiedCall): PathUse[] {
  return call.paths.filter((path) => !path.inShell && !scope.some(({ written }) => written === path.written));
}

interface Member {
  readonly key: string;
  readonly written: string;
}

/** The short values at the top of the arguments. Ids further down belong to the content. */
function membersOf({ args, uri }: CallContext): Member[] {
  if (uri !== undefined) return [{ key: "uri", written: uri }];
  return Object.entries(unwrap(args)).flatMap(([key, value]) => {
    const isScalar = typeof value === "string" || isNumber(value);
    const written = isScalar ? String(value) : "";
    return written === "" || written.length > 2048 ? [] : [{ key: snakeCase(key), written }];
  });
}

/** Some servers put all of a tool's arguments inside one object, such as `params`. */
function unwrap(args: unknown): object {
  if (typeof args !== "object" || args === null) return {};
  const [only, ...others] = Object.values(args);
  return others.length === 0 && only?.constructor === Object ? only : args;
}

function identifiersAmong(members: readonly Member[], isNamedAlready: boolean): Member[] {
  const isPaging = ({ key, written }: Member): boolean =>
    /^(?:page|page_number|line_number)$/.test(key) && /^\d{1,3}$/.test(written) && members.length > 1;
  const candidates = members.filter((member) => !isPaging(member));
  const ranks = isNamedAlready ? IDENTIFIERS.slice(0, 1) : IDENTIFIERS;
  return ranks.map((rank) => candidates.filter(({ key }) => rank.test(key))).find((found) => found.length > 0) ?? [];
}

function snakeCase(name: string): string {
  return wordsOf(name).join("_");
}
