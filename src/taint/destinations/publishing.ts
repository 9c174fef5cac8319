import { firstSentence, type ToolDefinition } from "../../classify/arguments/tool.js";
import { wordsOf } from "../../classify/words.js";
import type { Destination } from "../../detectors/finding.js";
import { isObject } from "../../util/json-value.js";
import { type CallContext, toolWords } from "../call-context.js";

const READS = /\b(?:get|list|read|search|find|view|show|fetch|download|query|describe|count|check)\b/;
const SENDS =
  /\b(?:send|post|publish|share|reply|comment|tweet|toot|submit|upload|attach|forward|broadcast|notify|invite|announce|e?mail|dm|push|deploy)\b/;
const WRITES = /\b(?:create|add|new|open|update|edit|write|append|insert|put|patch|set|save|make|draft|fill|merge)\b/;
const PUBLIC_THING =
  /\b(?:issue|gist|comment|form|page|pull|pr|(?:merge|pull) request|review|discussion|release|message|ticket|article|wiki|card|story|paste|snippet|thread|draft|announcement|incident)s?\b/;
const PUBLIC_UNLESS_IN_FILE = /\b(?:block|sheet|spreadsheet|doc|document|task|event)s?\b/;
const DESCRIBED_AS_SENDING = /^(?:send|post|publish|share|submit|upload|e?mail|tweet|repl(?:y|ie))s?\b/;
const DESCRIBED_AS_WRITING = /^(?:create|add|open|file|update|edit|append|write)s?\b/;

const ADDRESS = /@|^[+#]/;
const RECIPIENT = /^(?:to|cc|bcc|recipients?|attendees?|phone)(?: (?:e?mails?|address(?:es)?|numbers?|ids?|list))?$/;
const SCOPE =
  /^(?:channel|chat|room|conversation|project|space|workspace|team|board|bucket|site)(?: (?:id|key|name))?$/;

/** Whether a tool shows what it is given to other people, by its name, its description or its arguments. */
export function publishes(context: CallContext, definition?: ToolDefinition): boolean {
  const { commands, sql, paths, usesNetwork } = context.call;
  // What a command or a query does is told by its text.
  if ([...commands, ...sql].some(({ guessed }) => !guessed)) return false;
  const name = toolWords(context);
  const hints = isObject(definition?.annotations) ? definition.annotations : {};
  // A word after a verb such as `get` is a noun, as in `get_comment`.
  const readsAt = name.search(READS);
  const ownWords = readsAt < 0 ? name : name.slice(0, readsAt);
  const isRead = readsAt >= 0 && !WRITES.test(name) && !/\b(?:and|or)\b/.test(name);
  if (isRead) return false;
  const isPublic = PUBLIC_THING.test(name) || (paths.length === 0 && PUBLIC_UNLESS_IN_FILE.test(name));
  if (SENDS.test(ownWords) || (WRITES.test(name) && isPublic)) return true;

  const summary = firstSentence(definition?.description).toLowerCase();
  if (DESCRIBED_AS_SENDING.test(summary)) return true;
  if (addresseesOf(context).some(({ name: to }) => ADDRESS.test(to) || WRITES.test(name))) return true;
  if (paths.length > 0) return false;
  const isOpenWorld = hints.openWorldHint === true && hints.readOnlyHint === false;
  return (isOpenWorld && !usesNetwork) || (DESCRIBED_AS_WRITING.test(summary) && PUBLIC_THING.test(summary));
}

/** The recipients that a call names, and the repository, channel or the like that it writes in. */
export function addresseesOf({ call }: CallContext): Destination[] {
  const addressees: Destination[] = [];
  const repository: Record<string, string> = {};
  for (const { name, key, kind, value } of call.arguments) {
    if (kind === "path" || value === "" || value.length > 1000) continue;
    const own = wordsOf(key).join(" ");
    // As in `to[0].email`.
    const outer = /^(?:e?mail|address)$/.test(own) ? wordsOf(name.split(/[.[]/, 1)[0] ?? "").join(" ") : own;
    if (RECIPIENT.test(outer)) addressees.push(...recipientsIn(value));
    else if (SCOPE.test(own)) addressees.push({ kind: "scope", name: value });
    else if (/^(?:owner|repo|repository)$/.test(own)) repository[own] ??= value;
  }
  const { owner, repo = repository.repository } = repository;
  const name = owner && repo ? `${owner}/${repo}` : /^[\w.-]+\/[\w.-]+$/.test(repo ?? "") ? repo : undefined;
  return name === undefined ? addressees : [...addressees, { kind: "scope", name }];
}

/** Splits `Ann <ann@example.com>, bob@example.com`. */
export function recipientsIn(list: string): Destination[] {
  const parts = list.split(/[,;]/).map((part) => part.trim());
  return parts
    .filter(Boolean)
    .map((part) => ({ kind: "recipient", name: /^[^<@]*<([^<>]+)>$/.exec(part)?.[1] ?? part }));
}
