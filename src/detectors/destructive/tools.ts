import { isSet, keyName } from "../../classify/arguments/leaves.js";
import type { ToolCall } from "../../classify/arguments/tool.js";
import { wordsOf } from "../../classify/arguments/words.js";
import { namesTestData } from "../../classify/sql/scratch.js";
import { isObject } from "../../util/json-value.js";
import { changesEveryRecord } from "./filters.js";
import { flushesRedis, wipesMongo } from "./queries.js";
import { requestOfTool } from "./request.js";
import { deletesWhole } from "./rest.js";
import type { Reason } from "./row.js";
import { DATA_STORES } from "./table/data-stores.js";
import { REQUESTS } from "./table/requests.js";
import { factsOf, valuesOf } from "./tool-facts.js";
import { type Removal, readRemoval, singular, takesWhole } from "./vocabulary.js";

const DELETES_WHOLE: Reason = {
  id: "tool_deletes_whole",
  why: "The tool deletes or empties a whole project, repository, volume or store of data.",
};
const WITHOUT_FILTER: Reason = {
  id: "tool_without_filter",
  why: "The tool deletes or overwrites every record, because nothing in the call narrows it down.",
};

const VERB_KEY = /^(?:action|operation|op|method|mode|command|verb)$/;
const NOUN_KEY = /^(?:(?:resource|object|entity|target)(?:type|kind)?|kind|type)$/;
const CODE_KEY = /^(?:query|code|script|eval|commands?|cmd|args|statement)$/;
/** Words of a name that leave it to an argument to say what is deleted. */
const VAGUE = /^(?:|resource|object|entity|kubectl|kubernetes|k|s|generic)$/;
const MANAGES = /^(?:manage|management|write|admin|operations?|ops|actions?)$/;
const MAIN_BRANCH = /^(?:refs\/heads\/)?(?:main|master|trunk)$/;

/** Judges a call by the tool's name, description and annotations, and by its arguments. No hint makes it safer. */
export function judgeTool(call: ToolCall): Reason | undefined {
  const reason = judgeOperation(call);
  if (reason) return isHarmless(call) ? undefined : reason;
  const request = requestOfTool(call);
  return request && deletesWhole(request) ? REQUESTS : undefined;
}

function judgeOperation(call: ToolCall): Reason | undefined {
  const { words, named, described, isAboutData } = factsOf(call);
  const stated = wordsUnder(call, VERB_KEY);
  const chosen = readRemoval(stated) && readRemoval([...words.filter((word) => !MANAGES.test(word)), ...stated]);
  // Where an argument chooses among several operations, the description lists them all.
  const removals = [named ?? chosen, stated.length === 0 || named ? described : undefined].flatMap((removal) =>
    removal ? withNoun(removal, call) : [],
  );
  if (removals.some((removal) => takesWhole(removal, isAboutData) || dropsMain(removal, call))) return DELETES_WHOLE;
  if (changesEveryRecord(call, removals[0], [...words, ...stated])) return WITHOUT_FILTER;
  return runsWipe(call) ? DATA_STORES : undefined;
}

/** `kubectl_delete` with `resourceType: "namespace"` deletes a namespace. */
function withNoun(removal: Removal, call: ToolCall): Removal {
  const noun = VAGUE.test(removal.noun) ? wordsUnder(call, NOUN_KEY).at(-1) : undefined;
  return noun === undefined ? removal : { ...removal, noun: singular(noun) };
}

function dropsMain({ noun }: Removal, call: ToolCall): boolean {
  if (noun !== "branch" || factsOf(call).words.includes("git")) return false;
  return valuesOf(call, /^(?:branch(?:name)?|name|ref)$/).some((name) => MAIN_BRANCH.test(String(name)));
}

/** A query for MongoDB or Redis, given to a tool of theirs. */
function runsWipe(call: ToolCall): boolean {
  const { summary, words } = factsOf(call);
  const wipes = /mongo/i.test(summary) ? wipesMongo : /redis|valkey/i.test(summary) && flushesRedis;
  if (!wipes || words.some((word) => /^(?:search|docs|knowledge|explain)$/.test(word))) return false;
  return valuesOf(call, CODE_KEY)
    .flat(2)
    .some((code) => typeof code === "string" && wipes(code));
}

/** A server may ignore an argument that it does not declare, so only a declared one is evidence. */
function isHarmless(call: ToolCall): boolean {
  const { declaredKeys } = factsOf(call);
  const given = Object.entries(isObject(call.args) ? call.args : {});
  const declared = given.filter(([key]) => declaredKeys.length === 0 || declaredKeys.includes(key));
  const under = (name: RegExp): string[] =>
    declared.flatMap(([key, value]) => (name.test(keyName(key)) ? `${value}` : []));
  const databases = under(/^(?:database|db)(?:name)?$/);
  return under(/^dryrun$/).some(isSet) || (databases.length > 0 && databases.every(namesTestData));
}

function wordsUnder(call: ToolCall, key: RegExp): string[] {
  return valuesOf(call, key).flatMap((value) =>
    typeof value === "string" && /^[\w-]{1,40}$/.test(value) ? wordsOf(value) : [],
  );
}
