import type { HostUse } from "../../classify/types.js";
import type { Finding } from "../finding.js";
import { compileHostPatterns } from "../match/host.js";
import { entryFinder } from "./entry.js";
import type { DenyReason } from "./paths.js";

export interface HostSettings {
  readonly allow?: readonly string[];
  readonly deny: readonly string[];
}

const DENIED: DenyReason = { id: "host_deny_list", why: "The host is on the deny list." };
const NOT_ALLOWED: DenyReason = {
  id: "host_allow_list",
  why: "The host is not on the allow list.",
  setting: "policy.hosts.allow",
};
const UNKNOWN: DenyReason = {
  id: "host_unknown",
  why: "Only listed hosts are allowed, and this call does not spell its host out.",
  setting: "policy.hosts.allow",
};

export function compileHostPolicy({ allow, deny }: HostSettings): (use: HostUse) => Finding[] {
  const isDenied = compileHostPatterns(deny);
  const entryFor = entryFinder("policy.hosts.deny", deny, compileHostPatterns);
  const isAllowed = allow && compileHostPatterns(allow);
  const allowsAny = allow === undefined || allow.includes("*");
  const reasonFor = ({ host, known }: HostUse): DenyReason | undefined => {
    if (isDenied(host)) return { ...DENIED, setting: entryFor(host) };
    if (allowsAny) return undefined;
    if (!known) return UNKNOWN;
    return isAllowed?.(host) ? undefined : NOT_ALLOWED;
  };
  return (use) => {
    const reason = reasonFor(use);
    if (reason === undefined) return [];
    const subject = { kind: "host", text: use.host } as const;
    const { id: rule, why, setting } = reason;
    return [{ detection: "host_denied", rule, why, setting, argument: use.argument, subject }];
  };
}
