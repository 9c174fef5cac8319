import type { TrySave } from "../guard/pinning.js";
import { savedTools } from "../state/server-cache.js";
import { attempt } from "../util/errors.js";
import { settlesWithin } from "../util/time.js";
import { parseJson, stringifyJson } from "../wire/json.js";
import type { Backend } from "./backend.js";

/**
 * For a client that lists tools only once, and so would lose a server that is late. The tools of that server's
 * previous start stand in, and are judged like any list. A server that has had none is waited for until `deadline`.
 */
export async function includeLateTools(backend: Backend, deadline: number, trySave: TrySave): Promise<void> {
  const { server, listings, cacheKey } = backend;
  const listing = listings.tools;
  await backend.relist("tools");
  if (listing.isLoaded) return trySave(() => saveTools(backend));

  const arrival = Promise.resolve(server.starting).then(() => listing.update?.done);
  void arrival.then(() => listing.isLoaded && trySave(() => saveTools(backend)));
  const recalled = attempt(() => parseJson(savedTools.read(cacheKey) ?? ""));
  if (Array.isArray(recalled)) {
    if (server.starting || server.isReady) await listing.standIn(recalled);
  } else if (!(await settlesWithin(arrival, deadline - performance.now()))) {
    // So that a server that never answers delays only one list.
    trySave(() => savedTools.write(cacheKey, "[]"));
  }
}

/** A tool that the guard has anything to say about is left out: it may hold a secret. */
function saveTools({ listings, cacheKey }: Backend): void {
  const clean = listings.tools.entries.flatMap(({ verdict }) =>
    verdict.allowed && verdict.decisions.length === 0 ? [verdict.body] : [],
  );
  savedTools.write(cacheKey, stringifyJson(clean));
}
