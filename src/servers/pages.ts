import { ErrorCode } from "../wire/message.js";
import type { Server } from "./server.js";

const MAX_PAGES = 1000;
const MAX_ITEMS = 100_000;

export interface Pages {
  readonly items: readonly unknown[];
  /** Why the list may be incomplete. Completes "the server ...". */
  readonly problem?: string;
}

/** Collects every page of a list, where `key` names the array in each result. */
export async function fetchPages(server: Server, method: string, key: string): Promise<Pages> {
  const items: unknown[] = [];
  const cursors = new Set<string>();
  let cursor: string | undefined;
  while (cursors.size < MAX_PAGES && items.length < MAX_ITEMS) {
    const reply = await server.request(method, cursor === undefined ? {} : { cursor });
    if ("error" in reply) {
      // Servers that offer resources often have no method for templates.
      if (reply.error.code === ErrorCode.methodNotFound) return { items };
      return { items, problem: `failed ${method}: ${reply.error.message}` };
    }
    const { [key]: page, nextCursor } = reply.result;
    if (!Array.isArray(page)) return { items, problem: `answered ${method} without a list` };
    for (const item of page) items.push(item);
    // An empty string is a valid cursor.
    if (typeof nextCursor !== "string") return { items };
    if (cursors.has(nextCursor)) return { items, problem: `repeats a cursor in ${method}` };
    cursor = nextCursor;
    cursors.add(cursor);
  }
  return { items, problem: `has more than ${MAX_PAGES} pages or ${MAX_ITEMS} entries in ${method}` };
}
