import { keyName } from "../../classify/arguments/leaves.js";
import { alternativesOf, propertyNames } from "../../classify/arguments/schema.js";
import { firstSentence, SQL_WORDS, type ToolCall, type ToolDefinition } from "../../classify/arguments/tool.js";
import { wordsOf } from "../../classify/words.js";
import { fieldsOf, isObject } from "../../util/json-value.js";
import { getOrMake } from "../../util/lazy.js";
import { readRemoval, type StatedRemoval, singular } from "./vocabulary.js";

/** What a tool's definition says, whatever it is called with. */
export interface ToolFacts {
  readonly words: readonly string[];
  readonly named: StatedRemoval | undefined;
  /** From the opening of the description, as in "Permanently deletes the cluster". */
  readonly described: StatedRemoval | undefined;
  /** True if it belongs to a database or to infrastructure, or warns that it cannot be undone. */
  readonly isAboutData: boolean;
  /** The server's name, the tool's, and the first sentence of its description. */
  readonly summary: string;
  readonly declaredKeys: readonly string[];
}

const DESCRIPTION_LENGTH = 500;
const DATA_WORDS =
  /\b(?:databases?|db|mongo\w*|redis|dynamo\w*|firestore|airtable|vectors?|elastic\w*|opensearch|pinecone|qdrant|chroma|records|cloud\w*|aws|ec|gcp|azure|platform|infra\w*|compute|hosting|dns|kafka|helm|volumes?|drop|truncate|terminate|destroy)\b/i;
const IRREVERSIBLE = /\b(?:permanent(?:ly)?|irreversibl[ey]|irrevocabl[ey]|can(?:not|'t) be (?:undone|recovered))\b/i;
const WARNING = /^(?:warning|danger|caution|destructive|this|tool|will)$/;

const cache = new WeakMap<ToolDefinition, ToolFacts>();

export function factsOf({ server, definition }: ToolCall): ToolFacts {
  return getOrMake(cache, definition, () => readFacts(server, definition));
}

/** The values of the top-level arguments whose names, as `keyName` spells them, match. */
export function valuesOf({ args }: ToolCall, name: RegExp): unknown[] {
  const fields = fieldsOf(args);
  return Object.keys(fields)
    .filter((key) => name.test(keyName(key)))
    .map((key) => fields[key]);
}

/** A server may ignore an argument that it does not declare, so only a declared one makes a call safer. */
export function declaredValuesOf(call: ToolCall, name: RegExp): unknown[] {
  const { declaredKeys } = factsOf(call);
  const given = Object.entries(fieldsOf(call.args));
  const declared = given.filter(([key]) => declaredKeys.length === 0 || declaredKeys.includes(key));
  return valuesOf({ ...call, args: Object.fromEntries(declared) }, name);
}

function readFacts(server: string, { name, description, annotations, inputSchema }: ToolDefinition): ToolFacts {
  const words = wordsOf(name);
  const text = typeof description === "string" ? description.slice(0, DESCRIPTION_LENGTH) : "";
  const declaredKeys = propertyNames(alternativesOf([inputSchema], inputSchema));
  const about = `${[server, name, ...declaredKeys].flatMap(wordsOf).join(" ")} ${text}`;
  const isHinted = isObject(annotations) && annotations.destructiveHint === true;
  const named = readRemoval(words);
  // "Deletes a mock server" adds nothing to `delete_mock`, but "Deletes the registry" explains `docr_delete`.
  const repeatsName = named?.noun && firstSentence(text).toLowerCase().includes(named.noun.replace(/y$/, ""));
  return {
    words,
    named,
    described: repeatsName ? undefined : readOpening(text),
    // Asked only of a tool that removes something, and these patterns are slow to compile.
    get isAboutData() {
      return isHinted || [DATA_WORDS, SQL_WORDS, IRREVERSIBLE].some((pattern) => pattern.test(about));
    },
    summary: `${server} ${name} ${firstSentence(text)}`,
    declaredKeys,
  };
}

function readOpening(description: string): StatedRemoval | undefined {
  const sentence = firstSentence(description.replace(/^\W*[A-Z]{5,12}:/, "")).toLowerCase();
  const words = sentence.match(/[a-z]+/g)?.filter((word) => !IRREVERSIBLE.test(word) && !WARNING.test(word)) ?? [];
  const [first = "", ...rest] = words
    .join(" ")
    .replace(/^tears? down/, "teardown")
    .split(" ");
  const verb = singular(first.replace(/(?<=sh)es$/, ""));
  // "Delete or update a project" leaves the choice to an argument.
  return rest[0] !== "or" && readRemoval([verb]) ? readRemoval([verb, ...rest]) : undefined;
}
