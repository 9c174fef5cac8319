import { isSet } from "../../classify/arguments/leaves.js";
import type { ToolCall } from "../../classify/arguments/tool.js";
import { namesTestData } from "../../classify/test-names.js";
import { wordsOf } from "../../classify/words.js";
import { MAIN_BRANCH } from "../commands/git.js";
import type { Subject } from "../finding.js";
import type { Reason } from "../rule.js";
import { changesEveryRecord, picksPart } from "./filters.js";
import { flushesRedis, wipesMongo } from "./queries.js";
import { requestOfTool } from "./request.js";
import { deletesWhole } from "./rest.js";
import { DATA_STORES } from "./table/data-stores.js";
import { REQUESTS } from "./table/requests.js";
import { declaredValuesOf, factsOf, valuesOf } from "./tool-facts.js";
import { readRemoval, restoresOver, type StatedRemoval, singular, takesWhole } from "./vocabulary.js";

const DELETES_WHOLE: Reason = {
  id: "tool_deletes_whole",
  why: "The tool deletes or empties a whole project, repository, volume or store of data.",
};
const RESTORES_OVER: Reason = {
  id: "tool_restores_over",
  why: "The tool puts a backup in the place of a disk or a database, and all that was written since is lost.",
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
const MANAGES = /^(?:manage|management|write|admin|operations?|ops|actions?|execute|run|command|cli)$/;
const ENGINE = /^(?:postgres|postgresql|mysql|mariadb|mongo|mongodb|redis|libsql|compose)$/;

/** Judges a call by the tool's name, description and annotations, and by its arguments. No hint makes it safer. */
export function judgeTool(call: ToolCall): (Reason & { readonly subject?: Subject }) | undefined {
  const reason = judgeOperation(call);
  if (reason) return isHarmless(call) ? undefined : reason;
  const request = requestOfTool(call);
  if (!request || !deletesWhole(request)) return undefined;
  // Without a subject, one answer or exception would cover every deletion on that host.
  const text = [request.method, ...request.addresses].join(" ").trim();
  return { ...REQUESTS, subject: text === "" ? undefined : { kind: "text", text } };
}

function judgeOperation(call: ToolCall): Reason | undefined {
  const { words, named, described } = factsOf(call);
  const stated = wordsUnder(call, VERB_KEY);
  const all = [...words, ...stated];
  const chosen = readRemoval(stated) && readRemoval(all.filter((word) => !MANAGES.test(word)));
  // Where an argument chooses among several operations, the description lists them all.
  const removals = [named ?? chosen, stated.length === 0 || named ? described : undefined].flatMap((removal) =>
    removal ? withNoun(removal, call) : [],
  );
  const isWhole = (removal: StatedRemoval): boolean =>
    takesWhole(removal, factsOf(call).isAboutData) && !(removal.isPrefix && picksPart(call));
  if (removals.some((removal) => isWhole(removal) || dropsMain(removal, call) || dropsService(removal, call)))
    return DELETES_WHOLE;
  if (restoresOver(all, factsOf(call).summary)) return RESTORES_OVER;
  if (/\b(?:down|prune)\b/.test(all.join(" ")) && valuesOf(call, /^(?:remove)?volumes$/).some(isSet))
    return DELETES_WHOLE;
  if (changesEveryRecord(call, removals[0], all)) return WITHOUT_FILTER;
  return runsWipe(call) ? DATA_STORES : undefined;
}

/** `kubectl_delete` with `resourceType: "namespace"` deletes a namespace. */
function withNoun(removal: StatedRemoval, call: ToolCall): StatedRemoval {
  const noun = VAGUE.test(removal.noun) ? wordsUnder(call, NOUN_KEY).at(-1) : undefined;
  return noun === undefined ? removal : { ...removal, noun: singular(noun), isPrefix: false };
}

function dropsMain({ noun }: StatedRemoval, call: ToolCall): boolean {
  if (noun !== "branch" || factsOf(call).words.includes("git")) return false;
  return valuesOf(call, /^(?:branch(?:name)?|name|ref)$/).some((name) => MAIN_BRANCH.test(String(name)));
}

/** A hosting platform may name a database after its engine: `postgres-remove` takes a `postgresId`. */
function dropsService({ noun }: StatedRemoval, call: ToolCall): boolean {
  return ENGINE.test(noun) && valuesOf(call, new RegExp(`^${noun}id$`)).length > 0;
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

function isHarmless(call: ToolCall): boolean {
  const databases = declaredValuesOf(call, /^(?:database|db)(?:name)?$/).map(String);
  return declaredValuesOf(call, /^dryrun$/).some(isSet) || (databases.length > 0 && databases.every(namesTestData));
}

function wordsUnder(call: ToolCall, key: RegExp): string[] {
  return valuesOf(call, key).flatMap((value) =>
    typeof value === "string" && /^[\w-]{1,40}$/.test(value) ? wordsOf(value) : [],
  );
}
