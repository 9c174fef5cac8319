import type { ClientStatus } from "../clients/hooks/status.js";
import { isSameFile } from "../clients/locations.js";
import type { Config } from "../config/schema.js";
import { DEFAULT_SINKS } from "../config/taint-defaults.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import { compileToolName } from "../detectors/policy/tools.js";
import type { Backend } from "../proxy/backend.js";
import { fullToolName, splitToolName } from "../util/tool-name.js";

/** An exception's `tool` can also name a method, or a server's instructions. */
const NOT_A_TOOL = /\/|instructions$/;

/** The config's patterns that match no tool, each after its key. */
export function idlePatterns(
  { file, taint, exceptions, policy }: Config,
  backends: readonly Backend[],
  clients: readonly ClientStatus[],
): string[] {
  const namesOf = ({ name, listings }: Backend): string[] =>
    listings.tools.offeredNames.map((tool) => fullToolName(name, tool));
  const fullNames = backends.flatMap(namesOf);
  const servers = backends.map(({ name }) => fullToolName(name, ""));
  const excepted = exceptions.flatMap(({ tool }) => (tool === undefined || NOT_A_TOOL.test(tool) ? [] : tool));
  // The default sinks are for servers that the user may add later.
  const sinks = taint.external_sinks.tools.filter((pattern) => !DEFAULT_SINKS.includes(pattern));
  // Hooks judge a client's own tools and the servers that it runs itself, and nothing lists those tools.
  const hooked = clients.flatMap(({ site, hooks, config = file, direct }) =>
    site && hooks !== "absent" && isSameFile(config, file) ? [site.id, ...direct] : [],
  );
  const isForHooks = (pattern: string): boolean => hooked.some(compileWildcards([splitToolName(pattern).server]));
  const idle = (key: string, patterns: readonly string[], names: readonly string[]): string[] =>
    patterns
      .filter((pattern) => !names.some(compileWildcards([pattern])) && !isForHooks(pattern))
      .map((pattern) => `${key}: ${pattern}`);
  return [
    ...idle("taint.external_sinks.tools", sinks, fullNames),
    ...idle("taint.sensitive_sources.tools", taint.sensitive_sources.tools, fullNames),
    ...policy.tools
      .filter((entry) => !fullNames.some(compileToolName(entry)) && !isForHooks(entry.tool))
      .map(({ tool }) => `policy.tools: ${tool}`),
    ...idle("exceptions", excepted, [...fullNames, ...servers]),
    ...backends.flatMap((backend) => {
      const { include = [], exclude } = backend.config.tools;
      const names = [...backend.listings.tools.offeredNames, ...namesOf(backend)];
      return idle(`tools of ${backend.name}`, [...include, ...exclude], names);
    }),
  ];
}
