import { hash } from "node:crypto";
import { tablesOf } from "../classify/tables.js";
import type { ClassifiedCall, HostUse, PathUse } from "../classify/types.js";
import type { CallContext } from "./call-context.js";
import { issuerOf } from "./destinations/issuer.js";
import { hasOtherTarget, onlyFileOf, placesOf } from "./place.js";

/** Where a value was read, or where a call would take it. Places and hosts are digests. */
export interface Origin {
  readonly server: string;
  readonly places: readonly string[];
  /** The hosts that the call talks to, as one text; undefined if it stays with its server. */
  readonly hosts: string | undefined;
  /** The one host that the value came from, if it can have come from nowhere else. */
  readonly issuer?: string | undefined;
  /** The real path of the one file that was read. */
  readonly file?: string | undefined;
  /** True if what was read is a project's own code or tests. */
  readonly isCode?: boolean | undefined;
}

/** The places and hosts that a call reaches, to be compared with origins. */
export interface Reach extends Origin {
  /** True if the call may also deliver to something that its places and hosts do not describe. */
  readonly strays: boolean;
}

export const MAX_ORIGINS = 64;
const DIGEST_CHARS = 22;
/** A page can list guesses at a shorter value. One that shows a longer value has it already. */
const UNGUESSABLE_LENGTH = 32;

export function originOf(context: CallContext, file?: PathUse): Origin {
  const location = locationOf(context, file);
  if (location.hosts === undefined) return { ...location, file: onlyFileOf(context, file) };
  const issuer = issuerOf(context);
  return { ...location, issuer: issuer && digest(issuer) };
}

export function reachOf(context: CallContext): Reach {
  const { hosts } = context.call;
  const hostIsUnknown = leavesServer(context.call) && (hosts.length === 0 || hosts.some(({ known }) => !known));
  return { ...locationOf(context), strays: hostIsUnknown || hasOtherTarget(context) };
}

/** Says whether a call takes a value back: a credential to its place, and anything else to its server. */
export function returnsToOrigin(context: CallContext): (origins: readonly Origin[], isCredential: boolean) => boolean {
  let reach: Reach | undefined;
  return (origins, isCredential) => {
    reach ??= reachOf(context);
    return isCredential ? findPlaceOfOrigin(origins, reach) !== undefined : staysOnServer(origins, reach);
  };
}

/** Whether a value came from this host, through whichever server. */
export function isIssuedBy(host: string, value: string, origins: readonly Origin[]): boolean {
  const mayBeGuess = value.length < UNGUESSABLE_LENGTH && origins.some(({ hosts }) => hosts === undefined);
  return !mayBeGuess && origins.some(({ issuer }) => issuer !== undefined && issuer === digest(host));
}

/** The first origin stays first. Of the others the newest are kept, each place once. */
export function withOrigin<Kind extends Origin>(
  known: readonly [Kind, ...Kind[]] | undefined,
  origin: Kind,
): readonly [Kind, ...Kind[]] {
  if (!known) return [origin];
  if (known.at(-1) === origin) return known;
  const [first, ...later] = known;
  if (isSameOrigin(first, origin)) return [origin, ...later];
  return [first, ...later.filter((other) => !isSameOrigin(other, origin)).slice(2 - MAX_ORIGINS), origin];
}

/** The origin that a call returns to, if its only targets are places where the value was read. */
export function findPlaceOfOrigin<Kind extends Origin>(origins: readonly Kind[], to: Reach): Kind | undefined {
  if (to.strays) return undefined;
  const reached = originsReachedBy(origins, to);
  const found = to.places.map((place) => reached.find((origin) => origin.places.includes(place)));
  return found.includes(undefined) ? undefined : found[0];
}

/** Whether a call stays on a server where the value was read, and reaches no other host through it. */
function staysOnServer(origins: readonly Origin[], to: Reach): boolean {
  return (to.hosts === undefined || !to.strays) && originsReachedBy(origins, to).length > 0;
}

function locationOf(context: CallContext, file?: PathUse): Origin {
  const { server, call, page } = context;
  const names = [...new Set(page ?? call.hosts.map(({ host }) => host))].sort();
  const hosts = page || leavesServer(call) ? digest(names.join(" ")) : undefined;
  return { server, places: placesOf(context, file).map(digest), hosts };
}

/** A URL among the values of a table's row is stored, not visited. */
function leavesServer(call: ClassifiedCall): boolean {
  if (!call.usesNetwork) return false;
  const isInRow = ({ argument }: HostUse): boolean => /[.[]/.test(argument);
  return call.commands.length > 0 || !call.hosts.every(isInRow) || tablesOf(call).length === 0;
}

function originsReachedBy<Kind extends Origin>(origins: readonly Kind[], to: Reach): Kind[] {
  // An attacker's page can list guesses at a password, and so become an origin of the right one. A value that was
  // also read locally therefore never returns to a host.
  const isLocal = origins.some(({ hosts }) => hosts === undefined);
  if (isLocal && to.hosts !== undefined) return [];
  return origins.filter(({ server, hosts }) => server === to.server && (to.hosts === undefined || to.hosts === hosts));
}

export function isSameOrigin(a: Origin, b: Origin): boolean {
  return a.server === b.server && a.hosts === b.hosts && a.places.join("\n") === b.places.join("\n");
}

/** Origins are only compared, and they are saved to disk, where a URL's own key must not be. */
function digest(name: string): string {
  return hash("sha256", name, "base64url").slice(0, DIGEST_CHARS);
}
