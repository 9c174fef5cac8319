import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { attempt } from "../util/errors.js";
import { rememberingLast } from "../util/lazy.js";
import { isLoopback } from "../util/loopback.js";
import { Refusal } from "./refusal.js";

const ENDPOINT = /^\/mcp(?:\/([^?]*))?(?:\?|$)/;
const BEARER = /^Bearer +(\S+)$/i;

/** Decides who is let in. No refusal quotes the request, which may hold the token. */
export class Access {
  readonly #token: Buffer;
  readonly #names: ReadonlySet<string>;

  /** `names` are the hosts, besides loopback, that `Host` and `Origin` may name. */
  constructor(token: string, names: readonly string[]) {
    this.#token = Buffer.from(token);
    this.#names = new Set(names.flatMap((name) => hostnameOf(name) ?? []));
  }

  /** Throws a `Refusal`. */
  check({ url = "", headers: { host = "", origin, authorization = "" } }: IncomingMessage): void {
    const hostname = hostnameOf(host);
    // DNS rebinding needs a name, so any address will do.
    if (!this.#allows(hostname) && !isIP(hostname?.replace(/^\[|\]$/g, "") ?? "")) {
      throw new Refusal(403, "This Host is not allowed. Name it with --allow-host.");
    }
    if (origin !== undefined && !this.#allows(hostnameOf(origin))) {
      throw new Refusal(403, "This Origin is not allowed. Name its host with --allow-host.");
    }
    const [isEndpoint, inPath = ""] = ENDPOINT.exec(url) ?? [];
    if (!isEndpoint) throw new Refusal(404, "The endpoint is /mcp.");
    if (!this.#isToken(BEARER.exec(authorization)?.[1]) && !this.#isToken(attempt(() => decodeURIComponent(inPath)))) {
      const advice = "The token is missing or wrong. Send it as a bearer token, or use /mcp/TOKEN.";
      throw new Refusal(401, advice, { "www-authenticate": "Bearer" });
    }
  }

  /** Its time can show the token's length, and nothing more. */
  #isToken(text = ""): boolean {
    const offered = Buffer.from(text);
    return offered.length === this.#token.length && timingSafeEqual(offered, this.#token);
  }

  #allows(hostname: string | undefined): boolean {
    return hostname !== undefined && (isLoopback(hostname) || this.#names.has(hostname));
  }
}

/** Takes a host, with or without a scheme and a port. */
export const hostnameOf = rememberingLast((text) =>
  attempt(() => new URL(text.includes("://") ? text : `http://${text}`).hostname),
);
