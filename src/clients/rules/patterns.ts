import { KEPT_PREFIX_CHARS } from "../../util/exposed-names.js";
import { isObject } from "../../util/json-value.js";
import { fullToolName } from "../../util/tool-name.js";
import { valueAt } from "../client.js";
import { type Effect, type Naming, strongest } from "./rule.js";

// No server is started, so its tools are unknown. A pattern is compared with the prefix that all their names share.

/** What a client puts before the names of a server's tools. */
export type Prefix = (server: string) => string;

/** The effect of a move on a list, a map or a line of tool names, in which `*` and `?` are wildcards. */
export function onToolNames(...prefixes: Prefix[]): (value: unknown, naming: Naming) => Effect {
  return (value, naming) =>
    strongest(namesListedIn(value).flatMap((pattern) => prefixes.map((prefix) => onPattern(pattern, prefix, naming))));
}

export function onPattern(pattern: string, prefix: Prefix, { server, entryName, guardName }: Naming): Effect {
  const behindGuard = (name: string): string => prefix(entryName) + fullToolName(name, "");
  const [before, after] = [coverageOf(pattern, prefix(server)), coverageOf(pattern, behindGuard(guardName))];
  if (before === "all" && after === "all") return undefined;
  if (before !== "none") return after === "none" ? "certain" : "possible";
  // A rule for the new name was written on purpose. Any other would spread to a server that it was not meant for.
  if (fold(pattern).startsWith(fold(behindGuard(guardName)))) return undefined;
  const shortened = [...guardName].map((_, at) => guardName.slice(0, at)).slice(KEPT_PREFIX_CHARS);
  const spreads = after !== "none" || shortened.some((name) => coverageOf(pattern, behindGuard(name)) === "all");
  return spreads ? "possible" : undefined;
}

/** How many of the names that begin with `prefix` a pattern can match. It errs towards `some`. */
export function coverageOf(pattern: string, prefix: string): "all" | "some" | "none" {
  const [, head = "", rest] = /^([^*?]*)(.*)$/s.exec(fold(pattern)) ?? [];
  const start = fold(prefix);
  // A server's name alone stands for all of its tools.
  if (rest === "" && (start === `${head}_` || start.startsWith(`${head}__`))) return "all";
  if (rest !== "" && start.startsWith(head)) return rest === "*" ? "all" : "some";
  return head.startsWith(start) ? "some" : "none";
}

/** For a list of servers' names or patterns that may not start. */
export function onDeniedServers(list: unknown, { server, entryName }: Naming): Effect {
  if (listsServer(list, server)) return "certain";
  return listsServer(list, entryName) ? "possible" : undefined;
}

/** For Claude Code's and Copilot CLI's `deniedMcpServers`. Behind the guard, no command or URL is compared with it. */
export function onDeniedEntries(list: unknown, naming: Naming): Effect {
  const items = [list].flat();
  const key = naming.entry && "url" in naming.entry ? "serverUrl" : "serverCommand";
  const names = items.flatMap((item) => valueAt(item, ["serverName"]) ?? (typeof item === "string" ? item : []));
  return onDeniedServers(names, naming) ?? (items.some((item) => valueAt(item, [key])) ? "possible" : undefined);
}

/** For a setting that admits only some servers: it would either refuse the guard, or admit all that is behind it. */
export const onAllowList = (): Effect => "possible";

/** For a setting whose syntax is not known in full: whether the server's name stands in it as a word. */
export function onMention(value: unknown, { server }: Naming): Effect {
  return `_${fold(JSON.stringify(value)).replace(/[*?]/g, "_")}_`.includes(`_${fold(server)}_`)
    ? "possible"
    : undefined;
}

/** For a client that merges its files key by key, so that one can adjust or switch off a server of another. */
export function onPartialEntry(servers: unknown, { server }: Naming): Effect {
  const entry = valueAt(servers, [server]);
  return isObject(entry) && !entry.command && !entry.url ? "certain" : undefined;
}

export function listsServer(list: unknown, server: string): boolean {
  return [list].flat().some((item) => {
    const [head = "", ...rest] = fold(String(item)).split(/[*?]/);
    const name = fold(server);
    return rest.length === 0 ? name === head : name.startsWith(head) && rest.every((part) => name.includes(part));
  });
}

/** Without what follows a name in brackets, as in `Bash(git *)`. */
export function namesListedIn(value: unknown): string[] {
  const items = isObject(value) ? Object.keys(value) : [value].flat();
  return items.flatMap((item) => (typeof item === "string" && outsideBrackets(item).match(/[^\s,'"[\]]+/g)) || []);
}

function outsideBrackets(text: string): string {
  let depth = 0;
  return text.replace(/[()]|[^()]+/g, (piece) => {
    if (piece === "(") depth++;
    else if (piece === ")") depth = Math.max(0, depth - 1);
    else if (depth === 0) return piece;
    return "";
  });
}

/** Clients differ in letter case, and in which characters they turn into `_`. */
function fold(text: string): string {
  return text.toLowerCase().replace(/[^a-z\d*?]/g, "_");
}
