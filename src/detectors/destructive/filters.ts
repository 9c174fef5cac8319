import { isSet, keyName, parseJsonText } from "../../classify/arguments/leaves.js";
import type { ToolCall } from "../../classify/arguments/tool.js";
import { isObject } from "../../util/json-value.js";
import { declaredValuesOf, factsOf, valuesOf } from "./tool-facts.js";
import type { StatedRemoval } from "./vocabulary.js";

const FILTER_KEY = /^(?:filters?|where(?:clause)?|query|conditions?|criteria|selector|match|pattern)$/;
const ID_KEY = /^(?:|record|row|document|doc|item|point|object|message|user|memory)(?:ids?|keys?)$/;
const PART_KEY = /^(?:keys?|path|file(?:path|name)?|(?:record|row|document|item)ids?)$/;
const RECORDS = /^(?:|row|record|document|doc|data|item|entry|entity|object|key|point|vector|message|user|memory)$/;
const MATCHES_ALL = /^(?:|\*|%|\.\*|true|1 ?= ?1)$/i;

/** True for `delete-many` or `update-many` with a filter that is empty or left out, and for `delete_all_records`. */
export function changesEveryRecord(
  call: ToolCall,
  removal: StatedRemoval | undefined,
  words: readonly string[],
): boolean {
  const updatesMany = words.includes("update") && (words.includes("many") || valuesOf(call, /^multi$/).some(isSet));
  const removesRecords = removal && (RECORDS.test(removal.noun) || (removal.isPrefix && factsOf(call).isAboutData));
  if (!(removesRecords || updatesMany) || words.includes("one")) return false;
  if (valuesOf(call, /^(?:delete)?all$/).some(isSet)) return true;

  if (![FILTER_KEY, ID_KEY].flatMap((key) => declaredValuesOf(call, key)).every(matchesAll)) return false;
  const takesFilter =
    valuesOf(call, FILTER_KEY).length > 0 || factsOf(call).declaredKeys.some((key) => FILTER_KEY.test(keyName(key)));
  return takesFilter || (removal?.isBulk === true && !hasList(call));
}

/** True if the call picks a key, a file or some records from whatever the tool is named after. */
export function picksPart(call: ToolCall): boolean {
  return [FILTER_KEY, PART_KEY].some((key) => !declaredValuesOf(call, key).every(matchesAll));
}

function matchesAll(filter: unknown): boolean {
  const value = typeof filter === "string" ? (parseJsonText(filter) ?? filter.trim()) : (filter ?? "");
  if (typeof value === "string") return MATCHES_ALL.test(value);
  if (Array.isArray(value)) return value.length === 0;
  // Every document has an `_id`.
  return (
    isObject(value) && /^\{(?:"match_all":\{\}|"_id":\{"\$(?:exists":true|ne":null)\})?\}$/.test(JSON.stringify(value))
  );
}

/** A list among the arguments names the things that a bulk tool works on. */
function hasList(call: ToolCall): boolean {
  return declaredValuesOf(call, /./).some((value) => Array.isArray(value) && value.length > 0);
}
