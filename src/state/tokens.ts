import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { lock } from "proper-lockfile";
import { errorCode } from "../util/errors.js";
import { makePrivateFolder } from "../util/files.js";
import { FILE_IN_USE } from "../util/retry.js";
import { readState, statePath, writeState } from "./folder.js";

const FORMAT_VERSION = 1;
const STALE_LOCK_MS = 10_000;

/** The tokens and client of one login. They are sent only to the server that they are stored for, and to `issuer`. */
export interface Grant {
  readonly issuer: string;
  readonly tokenEndpoint: string;
  readonly client: {
    readonly client_id: string;
    readonly client_secret?: string | undefined;
    readonly token_endpoint_auth_method: string;
  };
  readonly resource?: string | undefined;
  readonly scope?: string | undefined;
  /** What `oauth.scope` was at the login. */
  readonly configuredScope?: string | undefined;
  readonly accessToken: string;
  readonly refreshToken?: string | undefined;
  /** In milliseconds since 1970; a little before the access token expires. */
  readonly refreshAt?: number | undefined;
}

/** Named by a hash, because a URL may hold a key. */
export function grantFile(server: URL): string {
  return statePath("tokens", `${hash("sha256", server.href)}.json`);
}

export function readGrant(server: URL): Grant | undefined {
  const file = grantFile(server);
  try {
    const stored = readState<{ v: number; grant: Grant }>(file);
    if (stored === undefined || stored.v === FORMAT_VERSION) return stored?.grant;
  } catch {
    // A JSON error quotes the text around it, which here is a token.
  }
  throw new Error(`${file} cannot be read as tokens of format ${FORMAT_VERSION}; delete it, and sign in again`);
}

/**
 * Stores what `produce` gives, while no other process can do the same. A rotating refresh token works once,
 * and its second use may revoke the whole grant.
 */
export async function replaceGrant(server: URL, produce: () => Promise<Grant | undefined>): Promise<Grant | undefined> {
  const file = grantFile(server);
  makePrivateFolder(dirname(file));
  const release = await lock(file, {
    realpath: false,
    stale: STALE_LOCK_MS,
    retries: { retries: 200, minTimeout: 20, maxTimeout: 200 },
    // The default throws from a timer. Tokens issued while the machine slept are still worth keeping.
    onCompromised: () => {},
  });
  try {
    const grant = await produce();
    if (grant !== undefined) store(file, grant);
    return grant;
  } finally {
    await release().catch(() => {});
  }
}

function store(file: string, grant: Grant): void {
  const stored = { v: FORMAT_VERSION, grant };
  try {
    writeState(file, stored);
  } catch (error) {
    if (!FILE_IN_USE.includes(errorCode(error) ?? "")) throw error;
    // Windows lets a file that is held open be written, though not replaced. The old token is spent either way.
    writeFileSync(file, `${JSON.stringify(stored)}\n`, { mode: 0o600 });
  }
}
