const SEPARATOR = "__";

/** `server__tool`: the name that clients, rules and the log use. With `*` for the tool, a pattern for all of them. */
export function fullToolName(server: string, tool: string): string {
  return server + SEPARATOR + tool;
}

/** The tool's part of a full name, or undefined if the name does not begin with this server. */
export function toolOfServer(fullName: string, server: string): string | undefined {
  const prefix = fullToolName(server, "");
  return fullName.startsWith(prefix) ? fullName.slice(prefix.length) : undefined;
}

/** Splits at the first separator. Where the server is known, `toolOfServer` is exact even if its name holds one. */
export function splitToolName(fullName: string): { server: string; tool: string } {
  const at = fullName.indexOf(SEPARATOR);
  if (at === -1) return { server: "", tool: fullName };
  return { server: fullName.slice(0, at), tool: fullName.slice(at + SEPARATOR.length) };
}

/** What `init` calls the guard among a client's servers. */
export const ENTRY_NAME = "agent-guard";

/** Whether `init` gives this name to the guard's entry. */
export function isEntryName(name: unknown): boolean {
  return name === ENTRY_NAME || /^guard-\d+$/.test(String(name));
}
