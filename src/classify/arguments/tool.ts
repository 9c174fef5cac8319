import type { PathAccess } from "../types.js";
import { lookupOf, wordsOf } from "../words.js";

export interface ToolDefinition {
  readonly name: string;
  readonly description?: unknown;
  readonly inputSchema?: unknown;
  readonly annotations?: unknown;
}

/** A call to a tool, as opposed to a request for a prompt or a resource. */
export interface ToolCall {
  readonly server: string;
  /** Its name, if its definition is named for what it does, as that of a client's built-in tool is. */
  readonly tool?: string | undefined;
  readonly definition: ToolDefinition;
  readonly args: unknown;
}

/** What a tool's name and description say about it. This settles arguments such as `query` or `source`. */
export interface ToolTraits {
  readonly words: readonly string[];
  /** The same with spaces between them. */
  readonly name: string;
  /** The first sentence of its description. */
  readonly opening: string;
  readonly runs: boolean;
  readonly isShell: boolean;
  readonly isDatabase: boolean;
  readonly isInterpreter: boolean;
  readonly searches: boolean;
  readonly handlesFiles: boolean;
  readonly callsApi: boolean;
  readonly connects: boolean;
  readonly stores: boolean;
  readonly access: PathAccess | undefined;
}

const ACCESS_BY_VERB = lookupOf<PathAccess>({
  move: "move mv rename",
  copy: "copy cp duplicate archive compress zip tar pack bundle backup sync upload link symlink",
  search: "grep ripgrep rg",
  write: "write edit append create save delete remove rm patch replace",
});

export const SHELL_WORDS = /\b(?:shell|bash|zsh|sh|powershell|pwsh|terminal|tmux|command[- ]line)\b/i;
export const SQL_WORDS =
  /\b(?:\w{0,8}(?<!no)sql\w{0,6}|postgres|pg|mariadb|duckdb|clickhouse|snowflake|bigquery|redshift|ddl|dml)\b/i;
export const LANGUAGE_WORDS =
  /\b(?:javascript|js|typescript|python|node|ruby|lua|applescript|playwright|puppeteer|browser|jupyter|notebook)\b/i;

export function traitsOf(tool: ToolDefinition): ToolTraits {
  const words = wordsOf(tool.name);
  const name = words.join(" ");
  const opening = firstSentence(tool.description);
  const summary = `${name} ${opening}`;
  const handlesFiles = /\b(?:files?|dir|director(?:y|ies)|folders?|fs|filesystem|mv|cp|cat)\b/.test(name);
  const searchesText = /\bsearch\b/.test(name) && /\b(?:code|text|content|contents)\b/.test(name);
  return {
    words,
    name,
    opening,
    runs: /\b(?:run|exec|execute|eval|evaluate|spawn|launch|process)\b/.test(name),
    isShell: SHELL_WORDS.test(summary) || /\b(?:command|cmd)\b/.test(name),
    isDatabase: SQL_WORDS.test(summary),
    isInterpreter: LANGUAGE_WORDS.test(summary),
    searches: /\b(?:search|find|lookup|grep|ask|retrieve|recall|docs)\b/.test(name),
    handlesFiles,
    callsApi: !handlesFiles && /\b(?:api|rest|http|endpoint|(?<!pull |merge )request)\b/.test(name),
    connects: /\b(?:ssh|sftp|scp|connect|clone|tunnel)\b/.test(name),
    stores: /\b(?:write|append|create|put|set|save|store|upload|send|post|update|add)\b/.test(name),
    access: searchesText ? "search" : accessOf(words),
  };
}

/** What verbs such as those of `move_file` do to a path. */
export function accessOf(words: readonly string[]): PathAccess | undefined {
  const all = words.map((word) => ACCESS_BY_VERB.get(word));
  // `create_archive` reads what it is given.
  return all.find((access) => access !== undefined && access !== "write") ?? all.find(Boolean);
}

/** The rest of a description tends to name alternatives and what the tool is not for. */
export function firstSentence(description: unknown): string {
  if (typeof description !== "string") return "";
  return description
    .trimStart()
    .slice(0, 200)
    .split(/[.:;]\s|\n|\s\(/, 1)[0] as string;
}
