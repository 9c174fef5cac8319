import { isSet, keyName, parseJsonText } from "../../classify/arguments/leaves.js";
import { alternativesOf, propertyNames } from "../../classify/arguments/schema.js";
import { firstSentence, SQL_WORDS, type ToolCall } from "../../classify/arguments/tool.js";
import { wordsOf } from "../../classify/arguments/words.js";
import { namesTestData } from "../../classify/sql/scratch.js";
import { isObject, type JsonObject } from "../../util/json-value.js";
import { flushesRedis, wipesMongo } from "./queries.js";
import { requestOfTool } from "./request.js";
import { deletesWhole } from "./rest.js";
import { DATA_STORES } from "./table/data-stores.js";
import { REQUESTS } from "./table/requests.js";
import { type Removal, readRemoval, singular, takesWhole } from "./vocabulary.js";

type Reason = { readonly id: string; readonly why: string };

export const DELETES_WHOLE: Reason = {
  id: "tool_deletes_whole",
  why: "The tool deletes or empties a whole project, repository, volume or store of data.",
};
export const CHANGES_ALL: Reason = {
  id: "tool_without_filter",
  why: "The tool deletes or overwrites every record, because nothing in the call narrows it down.",
};

const VERB_KEY = /^(?:action|operation|op|method|mode|command|verb)$/;
const NOUN_KEY = /^(?:(?:resource|object|entity|target)(?:type|kind)?|kind|type)$/;
const FILTER_KEY = /^(?:filters?|where(?:clause)?|query|conditions?|criteria|selector|match|pattern)$/;
const CODE_KEY = /^(?:query|code|script|eval|commands?|cmd|args|statement)$/;
const DATABASE_KEY = /^(?:database|db)(?:name)?$/;
const MATCHES_ALL = /^(?:|\*|%|\.\*|true|1 ?= ?1)$/i;
const RECORDS = /^(?:|row|record|document|doc|data|item|entry|entity|object|key|point|vector|message|user|memory)$/;
const DATA_WORDS =
  /\b(?:databases?|db|mongo\w*|redis|dynamo\w*|firestore|airtable|vectors?|elastic\w*|opensearch|records|cloud\w*|aws|gcp|azure|platform|infra\w*|compute|hosting|dns|kafka|helm|volumes?)\b/i;
const IRREVERSIBLE = /\b(?:permanent(?:ly)?|irreversibl[ey]|irrevocabl[ey]|can(?:not|'t) be (?:undone|recovered))\b/i;

/** Judges a call by the tool's name, description and annotations, and by its arguments. No hint makes it safer. */
export function judgeTool(call: ToolCall): Reason | undefined {
  const args = Object.entries(isObject(call.args) ? call.args : {}).map(
    ([key, value]) => [keyName(key), value] as const,
  );
  const valuesOf = (key: RegExp): unknown[] => args.filter(([name]) => key.test(name)).map(([, value]) => value);
  const reason = judgeRemoval(call, valuesOf) ?? judgeCode(call, valuesOf(CODE_KEY));
  if (reason) return isHarmless(call) ? undefined : reason;
  const request = requestOfTool(
    call,
    args.map(([key]) => key),
  );
  return request && deletesWhole(request) ? REQUESTS : undefined;
}

function judgeRemoval(call: ToolCall, valuesOf: (key: RegExp) => unknown[]): Reason | undefined {
  const name = wordsOf(call.definition.name);
  const wordsUnder = (key: RegExp): string[] => valuesOf(key).filter(isShortText).flatMap(wordsOf);
  const hasNoFilter = (): boolean => valuesOf(FILTER_KEY).every(matchesAll);
  if (name.includes("update") && name.includes("many"))
    return takesFilter(call) && hasNoFilter() ? CHANGES_ALL : undefined;

  const stated = wordsUnder(VERB_KEY);
  const named = readRemoval(name) ?? (readRemoval(stated) && readRemoval([...withoutVerbs(name), ...stated]));
  const removal = named ?? (isMarkedDestructive(call) ? describedRemoval(call) : undefined);
  if (!removal) return undefined;
  const nouns = [removal.noun, ...wordsUnder(NOUN_KEY).slice(-1).map(singular)];
  // `delete` alone, or after the server's name, leaves it to the description.
  if (removal.noun === "" || wordsOf(call.server).includes(removal.noun))
    nouns.push(describedRemoval(call)?.noun ?? "");
  if (nouns.some((noun) => takesWhole({ ...removal, noun }, isAboutData(call)))) return DELETES_WHOLE;
  return takesEveryRecord(removal, call, valuesOf) && hasNoFilter() ? CHANGES_ALL : undefined;
}

function takesEveryRecord(removal: Removal, call: ToolCall, valuesOf: (key: RegExp) => unknown[]): boolean {
  if (valuesOf(/^(?:delete)?all$/).some(isSet)) return RECORDS.test(removal.noun);
  if (!valuesOf(/(?:^|record|row|document|item|point)ids?$|^keys?$/).every(matchesAll)) return false;
  const isOne = wordsOf(call.definition.name).includes("one");
  return !isOne && (RECORDS.test(removal.noun) || removal.isBulk) && (takesFilter(call) || saysAll(removal, call));
}

function saysAll({ noun }: Removal, { definition, server }: ToolCall): boolean {
  const isAboutRecords = RECORDS.test(noun) || wordsOf(server).includes(noun);
  return isAboutRecords && wordsOf(definition.name).some((word) => /^(?:all|everything|many)$/.test(word));
}

/** A query for MongoDB or Redis, given to a tool of theirs. */
function judgeCode(call: ToolCall, values: readonly unknown[]): Reason | undefined {
  if (values.length === 0) return undefined;
  const about = `${call.server} ${call.definition.name} ${firstSentence(call.definition.description)}`;
  if (/search|docs|explain/i.test(call.definition.name)) return undefined;
  const code = values.flat(2).filter((value) => typeof value === "string");
  const wipes =
    (/mongo/i.test(about) && code.some(wipesMongo)) || (/redis|valkey/i.test(about) && code.some(flushesRedis));
  return wipes ? DATA_STORES : undefined;
}

function describedRemoval({ definition }: ToolCall): Removal | undefined {
  const words =
    firstSentence(definition.description)
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  const [verb = "", ...rest] = words.filter((word) => !IRREVERSIBLE.test(word));
  const removal = readRemoval([singular(verb)]);
  return removal && readRemoval([removal.verb, ...rest]);
}

function isMarkedDestructive({ definition: { annotations, description } }: ToolCall): boolean {
  return (isObject(annotations) && annotations.destructiveHint === true) || typeof description === "string";
}

function isAboutData({ server, definition: { name, description, annotations }, args }: ToolCall): boolean {
  const names = [server, name, ...Object.keys(isObject(args) ? args : {})].flatMap(wordsOf).join(" ");
  const about = `${names} ${typeof description === "string" ? description.slice(0, 500) : ""}`;
  const isHinted = isObject(annotations) && annotations.destructiveHint === true;
  return (
    isHinted ||
    /\b(?:drop|truncate|terminate|destroy)\b/.test(names) ||
    [DATA_WORDS, SQL_WORDS, IRREVERSIBLE].some((words) => words.test(about))
  );
}

/** A server may ignore an argument that it does not declare, so only a declared one is evidence. */
function isHarmless(call: ToolCall): boolean {
  const declared = declaredKeys(call);
  return Object.entries((isObject(call.args) ? call.args : {}) as JsonObject).some(([key, value]) => {
    if (declared.length > 0 && !declared.includes(key)) return false;
    return keyName(key) === "dryrun" ? isSet(value) : DATABASE_KEY.test(keyName(key)) && namesTestData(String(value));
  });
}

function takesFilter(call: ToolCall): boolean {
  const keys = [...declaredKeys(call), ...Object.keys(isObject(call.args) ? call.args : {})];
  return keys.some((key) => FILTER_KEY.test(keyName(key)));
}

function declaredKeys({ definition: { inputSchema } }: ToolCall): string[] {
  return propertyNames(alternativesOf([inputSchema], inputSchema));
}

function matchesAll(filter: unknown): boolean {
  const value = typeof filter === "string" ? (parseJsonText(filter) ?? filter.trim()) : (filter ?? "");
  if (typeof value === "string") return MATCHES_ALL.test(value);
  return (isObject(value) || Array.isArray(value)) && Object.keys(value).every((key) => key === "match_all");
}

function withoutVerbs(words: readonly string[]): string[] {
  return words.filter((word) => !/^(?:manage|management|write|admin|operations?|ops|actions?)$/.test(word));
}

function isShortText(value: unknown): value is string {
  return typeof value === "string" && /^[\w-]{1,40}$/.test(value);
}
