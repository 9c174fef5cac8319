import { readServedTools } from "../state/served-tools.js";
import type { McpTool } from "./client.js";

/** The names that `init` gives the guard's entry. Codex writes `_` for `-`. */
const ENTRY = String.raw`agent[-_]guard|guard[-_]\d+`;
const IS_ENTRY = new RegExp(`^(?:${ENTRY})$`);
const STARTS_WITH_ENTRY = new RegExp(`^(?:${ENTRY})`);

/** Splits a name that joins a server and a tool. Either may hold the separator, so known servers are tried first. */
export function splitMcpName(name: string, separator: string, servers: readonly string[] = []): McpTool | undefined {
  const candidates = [...servers, ...(STARTS_WITH_ENTRY.exec(name) ?? []), name.split(separator, 1)[0] ?? ""];
  const [server] = candidates.filter((one) => name.startsWith(one + separator)).sort((a, b) => b.length - a.length);
  return server ? { server, tool: name.slice(server.length + separator.length) } : undefined;
}

/** Whether a proxy judges this call. Its server must be the guard's entry, and a running proxy must list its tool. */
export function isBehindProxy({ server, tool }: McpTool): boolean {
  if (server !== undefined && !IS_ENTRY.test(server)) return false;
  const spelt = (name: string): string => name.replaceAll("-", "_");
  return readServedTools().some((names) => tool === undefined || names.some((name) => spelt(name) === spelt(tool)));
}
