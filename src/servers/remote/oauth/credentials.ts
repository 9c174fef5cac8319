import { type Grant, readGrant, replaceGrant } from "../../../state/tokens.js";
import type { Endpoint } from "../endpoint.js";
import { RemoteFailure } from "../failure.js";
import { describeOAuthError, refreshGrant } from "./grant.js";

/** The access token that `agent-guard login` stored for one server, kept fresh. */
export class Credentials {
  readonly #endpoint: Endpoint;
  #grant: Grant | undefined;
  #refreshing: Promise<void> | undefined;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
    this.#grant = readGrant(endpoint.url);
  }

  async accessToken(): Promise<string | undefined> {
    const grant = this.#grant;
    // If an early refresh fails, the token may still be good.
    if (grant !== undefined && isDue(grant)) await this.#refresh(grant).catch(() => {});
    return this.#grant?.accessToken;
  }

  /** Gives a token other than the one the server refused, if a new login, another proxy or a refresh has one. */
  async replace(refused: string | undefined): Promise<string | undefined> {
    this.#grant = readGrant(this.#endpoint.url);
    const grant = this.#grant;
    if (grant !== undefined && (grant.accessToken === refused || isDue(grant))) await this.#refresh(grant);
    const token = this.#grant?.accessToken;
    return token === refused ? undefined : token;
  }

  /** Exiting in the middle of a refresh would lose the only valid refresh token. */
  async settled(): Promise<void> {
    await this.#refreshing?.catch(() => {});
  }

  #refresh(stale: Grant): Promise<void> {
    this.#refreshing ??= this.#refreshStored(stale).finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  async #refreshStored(stale: Grant): Promise<void> {
    const { url } = this.#endpoint;
    try {
      this.#grant = await replaceGrant(url, async () => {
        const stored = readGrant(url);
        if (stored?.refreshToken === undefined) return stored;
        const wasRefreshedMeanwhile = stored.accessToken !== stale.accessToken && !isDue(stored);
        return wasRefreshedMeanwhile ? stored : refreshGrant(stored, stored.refreshToken, this.#endpoint);
      });
    } catch (error) {
      // From now on only a refusal starts a refresh, so that calls do not each wait for one that fails.
      this.#grant = { ...stale, refreshAt: undefined };
      throw new RemoteFailure(`needs its login refreshed, but ${describeOAuthError(error)}`);
    }
  }
}

function isDue({ refreshToken, refreshAt = Number.POSITIVE_INFINITY }: Grant): boolean {
  return refreshToken !== undefined && refreshAt <= Date.now();
}
