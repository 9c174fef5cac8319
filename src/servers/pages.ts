import type { Cancellation } from "../wire/cancellation.js";
import { stringifyJson } from "../wire/json.js";
import { ErrorCode } from "../wire/message.js";
import type { Server } from "./server.js";

const MAX_PAGES = 1000;
const MAX_MEGABYTES = 32;

interface Pages {
  readonly items: readonly unknown[];
  /** Why the list may be incomplete. Completes "the server ...". */
  readonly problem?: string;
}

/** Collects every page of a list, where `key` names the array in each result. */
export async function fetchPages(
  server: Server,
  method: string,
  key: string,
  cancellation: Cancellation,
): Promise<Pages> {
  const items: unknown[] = [];
  const cursors = new Set<string>();
  let size = 0;
  let cursor: string | undefined;
  while (cursors.size < MAX_PAGES) {
    const reply = await server.request(method, cursor === undefined ? {} : { cursor }, { cancellation });
    if ("error" in reply) {
      // Servers that offer resources often have no method for templates.
      if (reply.error.code === ErrorCode.methodNotFound) return { items };
      return { items, problem: `failed ${method}: ${reply.error.message}` };
    }
    const { [key]: page, nextCursor } = reply.result;
    if (!Array.isArray(page)) return { items, problem: `answered ${method} without a list` };
    size += stringifyJson(page).length;
    if (size > MAX_MEGABYTES * 2 ** 20) return { items, problem: `has more than ${MAX_MEGABYTES} MiB in ${method}` };
    for (const item of page) items.push(item);
    // An empty string is a valid cursor.
    if (typeof nextCursor !== "string") return { items };
    if (cursors.has(nextCursor)) return { items, problem: `repeats a cursor in ${method}` };
    cursor = nextCursor;
    cursors.add(cursor);
  }
  return { items, problem: `has more than ${MAX_PAGES} pages in ${method}` };
}
