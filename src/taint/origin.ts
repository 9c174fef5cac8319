import { hash } from "node:crypto";
import { tablesOf } from "../classify/tables.js";
import type { ClassifiedCall, HostUse, PathUse } from "../classify/types.js";
import type { CallContext } from "./call-context.js";
import { hasOtherTarget, placesOf } from "./place.js";

/** Where a value was read, or where a call would take it. Places and hosts are digests. */
export interface Origin {
  readonly server: string;
  readonly places: readonly string[];
  /** The hosts that the call talks to, as one text; undefined if it stays with its server. */
  readonly hosts: string | undefined;
}

export interface Destination extends Origin {
  /** True if the call may also deliver to something that its places and hosts do not describe. */
  readonly strays: boolean;
}

export const MAX_ORIGINS = 64;
const DIGEST_CHARS = 22;

export function originOf(context: CallContext, file?: PathUse): Origin {
  const { hosts } = context.call;
  const names = [...new Set(hosts.map(({ host }) => host))].sort();
  return {
    server: context.server,
    places: placesOf(context, file).map(digest),
    hosts: leavesServer(context.call) ? digest(names.join(" ")) : undefined,
  };
}

export function destinationOf(context: CallContext): Destination {
  const { hosts } = context.call;
  const hostIsUnknown = leavesServer(context.call) && (hosts.length === 0 || hosts.some(({ known }) => !known));
  return { ...originOf(context), strays: hostIsUnknown || hasOtherTarget(context) };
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
export function findPlaceOfOrigin<Kind extends Origin>(origins: readonly Kind[], to: Destination): Kind | undefined {
  if (to.strays) return undefined;
  const reached = originsReachedBy(origins, to);
  const found = to.places.map((place) => reached.find((origin) => origin.places.includes(place)));
  return found.includes(undefined) ? undefined : found[0];
}

/** Whether a call stays on a server where the value was read, and reaches no other host through it. */
export function staysOnServer(origins: readonly Origin[], to: Destination): boolean {
  return (to.hosts === undefined || !to.strays) && originsReachedBy(origins, to).length > 0;
}

/** A URL among the values of a table's row is stored, not visited. */
function leavesServer(call: ClassifiedCall): boolean {
  if (!call.usesNetwork) return false;
  const isInRow = ({ argument }: HostUse): boolean => /[.[]/.test(argument);
  return call.commands.length > 0 || !call.hosts.every(isInRow) || tablesOf(call).length === 0;
}

function originsReachedBy<Kind extends Origin>(origins: readonly Kind[], to: Destination): Kind[] {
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
