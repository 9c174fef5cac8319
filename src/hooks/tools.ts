import type { ToolDefinition } from "../classify/arguments/tool.js";
import { withoutPlaceholders } from "../guard/recall.js";
import { isObject, type JsonObject } from "../util/json-value.js";

/** One thing that a call does, in the terms of a tool that the guard can classify. */
export interface Step {
  readonly definition: ToolDefinition | undefined;
  readonly args: unknown;
}

/** What a built-in tool does with its input. */
export interface BuiltIn {
  /** Most calls are one step. A patch is one for each file. */
  stepsOf(input: unknown): Step[];
  /** The input again, from the arguments of its steps once the guard has changed them. */
  rebuild(input: unknown, args: readonly unknown[]): unknown;
  /** It sends its input off this machine, though it names no host. */
  readonly isSink?: boolean;
  /** It runs in a terminal that stays open, and so may be in any folder. */
  readonly keepsFolder?: boolean;
}

const SCHEMAS = {
  command: { description: "Shell command" },
  stdin: { description: "Input for a running shell" },
  folder: { format: "path", description: "Working directory" },
  path: { format: "path" },
  url: { format: "uri" },
  text: { description: "Text" },
} as const;

/** What each argument is. Others are classified by their names. */
export type Arguments = Readonly<Record<string, keyof typeof SCHEMAS>>;

const URLS = /\bhttps?:\/\/[^\s<>"']+/gi;

export const shell = (args: Arguments): BuiltIn => builtIn("run_shell_command", args);
export const read = (args: Arguments): BuiltIn => builtIn("read_file", args);
export const list = (args: Arguments): BuiltIn => builtIn("list_directory", args);
export const grep = (args: Arguments): BuiltIn => builtIn("grep", args);
export const write = (args: Arguments): BuiltIn => builtIn("write_file", args);
export const edit = (args: Arguments): BuiltIn => builtIn("edit_file", args);
export const remove = (args: Arguments): BuiltIn => builtIn("delete_file", args);
export const fetchUrl = (args: Arguments): BuiltIn => builtIn("fetch_url", args);

/** A tool whose input is only scanned as text. */
export const TEXT: BuiltIn = oneStep(undefined);
export const WEB_SEARCH: BuiltIn = { ...TEXT, isSink: true };

/** A plan, a question or a subagent's brief. It stays in the conversation, where a placeholder is only text. */
const CONVERSATION: BuiltIn = {
  stepsOf: (input) => [{ definition: undefined, args: withoutPlaceholders(input) }],
  rebuild: (input) => input,
};

export function conversation(...names: readonly string[]): Record<string, BuiltIn> {
  return Object.fromEntries(names.map((name) => [name, CONVERSATION]));
}

/** A tool that fetches the addresses that it finds in a text. */
export function fetchUrlsIn(key: string): BuiltIn {
  const definition = define("fetch_url", { [key]: "text", urls: "url" });
  return {
    stepsOf: (input) => [
      { definition, args: isObject(input) ? { ...input, urls: String(input[key]).match(URLS) ?? [] } : input },
    ],
    rebuild(_, [args]) {
      const { urls, ...input } = args as JsonObject;
      return input;
    },
    isSink: true,
  };
}

export function define(name: string, args: Arguments): ToolDefinition {
  const properties = Object.fromEntries(Object.entries(args).map(([key, kind]) => [key, SCHEMAS[kind]]));
  return { name, inputSchema: { properties } };
}

export function oneStep(definition: ToolDefinition | undefined): BuiltIn {
  return { stepsOf: (args) => [{ definition, args }], rebuild: (_, [args]) => args };
}

function builtIn(name: string, args: Arguments): BuiltIn {
  return oneStep(define(name, args));
}
