import { hash } from "node:crypto";
import { fullToolName } from "./tool-name.js";

const ILLEGAL = /[^A-Za-z0-9_-]/gu;
const HASH_CHARS = 6;

/** A shortened name keeps at least this much of its server's prefix. */
export const KEPT_PREFIX_CHARS = 8;

export interface Named {
  /** The server's name, made legal. */
  readonly prefix: string;
  /** False if the server's config asks for bare names. */
  readonly isPrefixed: boolean;
  readonly name: string;
}

/** Makes a server's name legal in tool names, and different from every other server's. */
export function prefixFor(server: string, allServers: readonly string[]): string {
  const legal = legalise(server);
  const isTaken = allServers.some((other) => other !== server && legalise(other) === legal);
  return legal === server || (!isTaken && /[A-Za-z0-9]/.test(legal)) ? legal : `${legal}_${hashOf(server)}`;
}

/** The name that the client sees for each item. Unless two clash, it depends on that item alone, and so is stable. */
export function exposedNames(items: readonly Named[], limit: number): string[] {
  const preferred = items.map((item) => nameOf(item, item.isPrefixed, limit));
  // A bare name that two servers want goes to neither.
  const prefixed = resolveClashes(preferred, (index) => nameOf(items[index] as Named, true, limit));
  return resolveClashes(prefixed, (index) => hashedName(items[index] as Named, true, limit));
}

/** Whether a name ends as one does that had to be changed, and so may not say what the original was. */
export function isHashedName(name: string): boolean {
  return new RegExp(`_[\\da-f]{${HASH_CHARS}}$`).test(name);
}

function resolveClashes(names: readonly string[], fallback: (index: number) => string): string[] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return names.map((name, index) => (counts.get(name) === 1 ? name : fallback(index)));
}

function nameOf(item: Named, isPrefixed: boolean, limit: number): string {
  const name = isPrefixed ? fullToolName(item.prefix, item.name) : item.name;
  return name.length <= limit && legalise(name) === name ? name : hashedName(item, isPrefixed, limit);
}

function hashedName({ prefix, name }: Named, isPrefixed: boolean, limit: number): string {
  const room = limit - HASH_CHARS - 1;
  // The tool's own name says more than its server's, so the prefix gives way first.
  const start = isPrefixed
    ? fullToolName(prefix.slice(0, Math.max(KEPT_PREFIX_CHARS, room - 2 - name.length)), "")
    : "";
  return `${(start + legalise(name)).slice(0, room)}_${hashOf(`${prefix}\0${name}`)}`;
}

function legalise(name: string): string {
  return name.replace(ILLEGAL, "_");
}

function hashOf(text: string): string {
  return hash("sha256", text).slice(0, HASH_CHARS);
}
