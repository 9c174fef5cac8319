import { isIssuedBy, type Origin } from "../origin.js";
import type { TaintRules } from "../rules.js";
import type { HostOutlet, Outlet } from "./outlet.js";
import { isVendorsOwn } from "./vendors.js";

/** A value on its way somewhere. */
export interface Outgoing {
  readonly value: string;
  /**
   * - `placeholder`: a secret that the model has seen only masked.
   * - `secret`: recognised by its look.
   * - `credential`: a password or key that was read.
   * - `sensitive`: any other tainted value. Also a password that files hold in the ordinary course of work.
   */
  readonly kind: "placeholder" | "secret" | "credential" | "sensitive";
  readonly origins: readonly Origin[];
  /** The variable that it was read from. */
  readonly variable?: string | undefined;
}

/** What the disk has shown to be harmless, as keys from `clearanceOf`. */
export type Clearances = ReadonlySet<string>;

/** What a container calls the machine that it runs on. */
const OWN_MACHINE = /^host\.(?:docker|containers)\.internal$/;

/** The one judgement of destinations: gives the outlets that a value may not reach. */
export function forbiddenOutlets(
  outgoing: Outgoing,
  outlets: readonly Outlet[],
  rules: TaintRules,
  cleared?: Clearances,
): Outlet[] {
  const { kind, value } = outgoing;
  return outlets.filter((outlet) => {
    switch (outlet.kind) {
      case "host":
        return !isRightHost(outgoing, outlet, rules);
      case "file":
      case "commit":
        return kind !== "sensitive" && !cleared?.has(clearanceOf(outlet, value));
      case "unknown":
        if (outlet.signsIn && isVendorsOwn(outlet.name, outgoing, rules.scanner)) return false;
        return (kind === "secret" || kind === "placeholder") && !isLocalSession(outgoing);
      case "output":
        return kind === "placeholder";
      default:
        return true;
    }
  });
}

/** True for the token of a sign-in to an app on this machine, which work on that app decodes and keeps at hand. */
export function isLocalSession({ value, origins }: Outgoing): boolean {
  const isLocal = (origin: Origin): boolean =>
    ["localhost", "127.0.0.1"].some((host) => isIssuedBy(host, value, [origin]));
  return value.startsWith("eyJ") && origins.length > 0 && origins.every(isLocal);
}

export function clearanceOf({ kind, path }: Extract<Outlet, { path: string }>, value: string): string {
  return `${kind}\0${path}\0${value}`;
}

function isRightHost(outgoing: Outgoing, outlet: HostOutlet, rules: TaintRules): boolean {
  const { value, origins } = outgoing;
  const { host, known, signsIn = false } = outlet;
  if (!known) return false;
  // A vendor's API can publish too, as GitHub's does a gist.
  return (
    rules.isTrustedHost(host) ||
    OWN_MACHINE.test(host) ||
    isIssuedBy(host, value, origins) ||
    (signsIn && signInHostsOf(host).some((issuer) => isIssuedBy(issuer, value, origins))) ||
    (signsIn && isVendorsOwn(host, outgoing, rules.scanner))
  );
}

/** With OAuth, `auth.example.com` issues the tokens for `api.example.com`. */
function signInHostsOf(host: string): string[] {
  const domain = /^api(\.[^.]+\..+)/.exec(host)?.[1];
  return domain ? ["auth", "login", "oauth", "accounts", "id", "sso"].map((name) => name + domain) : [];
}
