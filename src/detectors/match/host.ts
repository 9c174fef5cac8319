import { BlockList, isIP } from "node:net";
import { domainToASCII } from "node:url";
import { hasWildcard } from "../../classify/glob.js";
import { hostsOf } from "../../classify/url.js";
import { compiledAtFirstUse } from "../../util/lazy.js";
import { compileWildcards } from "./wildcard.js";

const ADDRESS_RANGE = /^([\d.]+|[\da-f]*:[\da-f:.]*)\/(\d+)$/i;
const ADDRESS_WILDCARD = /^\d+\.[\d.*]*$/;

/** Matches hosts against names, wildcards (`*.example.com`), addresses and ranges (`192.0.2.0/24`). */
export function compileHostPatterns(patterns: readonly string[]): (host: string) => boolean {
  return compiledAtFirstUse(() => compile(patterns));
}

function compile(patterns: readonly string[]): (host: string) => boolean {
  const inRange = compileRanges(patterns);
  const wildcards = patterns.filter((pattern) => !ADDRESS_RANGE.test(pattern)).map(normaliseHostPattern);
  // `10.*` is about addresses, and must not let `10.example.test` in.
  const matchesName = compileWildcards(wildcards.filter((pattern) => !ADDRESS_WILDCARD.test(pattern)));
  const matchesAddress = compileWildcards(wildcards);
  return (host) => (isIP(host) ? matchesAddress(host) || inRange(host) : matchesName(host));
}

/** True for a pattern such as `192.0.2.0/33`, which the config refuses. */
export function isBrokenRange(pattern: string): boolean {
  const [, address, bits] = ADDRESS_RANGE.exec(pattern) ?? [];
  return address !== undefined && (isIP(address) === 0 || Number(bits) > (isIP(address) === 4 ? 32 : 128));
}

/** People paste whole URLs, and write international names as they read. */
function normaliseHostPattern(pattern: string): string {
  const host = hostsOf(pattern)[0]?.host ?? pattern;
  const labels = host.replace(/\.$/, "").split(".");
  return labels.map((label) => (/^[ -~]*$/.test(label) || hasWildcard(label) ? label : domainToASCII(label))).join(".");
}

function compileRanges(patterns: readonly string[]): (address: string) => boolean {
  const ranges = new BlockList();
  for (const pattern of patterns) {
    const [, address, bits] = ADDRESS_RANGE.exec(pattern) ?? [];
    if (address !== undefined && !isBrokenRange(pattern)) ranges.addSubnet(address, Number(bits), familyOf(address));
  }
  return (address) => ranges.check(address, familyOf(address));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return address.includes(":") ? "ipv6" : "ipv4";
}
