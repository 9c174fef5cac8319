import { exposedNames } from "../util/exposed-names.js";
import { fullToolName } from "../util/tool-name.js";

/** The default of `limits.max_tool_name_length`. */
const MAX_TOOL_NAME_CHARS = 46;

/** Only what every client accepts in a tool's name, and never the `__` that ends the server's part. */
export function legalName(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "");
  const joined = plain.replace(/[^\w-]+/g, "-").replace(/_{2,}/g, "_");
  return /[^_-](?:.*[^_-])?/.exec(joined)?.[0] ?? "server";
}

/** What the guard calls a server's tool: `server__tool`, unless that is too long or has an illegal character. */
export function exposedToolName(server: string, tool: string): string {
  return exposedNames([{ prefix: server, isPrefixed: true, name: tool }], MAX_TOOL_NAME_CHARS).join();
}

export function keepsItsName(server: string, tool: string): boolean {
  return exposedToolName(server, tool) === fullToolName(server, tool);
}

/** `name`, or the first of `name-2`, `name-3`… that is free. */
export function freeName(name: string, isTaken: (name: string) => boolean, stem = `${name}-`): string {
  let candidate = name;
  for (let number = 2; isTaken(candidate); number++) candidate = `${stem}${number}`;
  return candidate;
}
