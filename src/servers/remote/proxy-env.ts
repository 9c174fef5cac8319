import { BlockList, isIP } from "node:net";
import { attempt } from "../../util/errors.js";
import { isLoopback } from "../../util/loopback.js";
import { RemoteFailure } from "./failure.js";

/** The HTTP proxy that the environment names for a URL. No proxy can reach this machine's loopback. */
export function proxyFor(url: URL): URL | undefined {
  const name = url.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const address = variable(name);
  if (address === "" || isLoopback(url.hostname)) return undefined;
  const exemptions = variable("NO_PROXY")
    .toLowerCase()
    .split(/[\s,]+/);
  if (exemptions.some((entry) => exempts(entry, url))) return undefined;
  const proxy = attempt(() => new URL(address.includes("://") ? address : `http://${address}`));
  if (proxy?.protocol === "http:" || proxy?.protocol === "https:") return proxy;
  // The value may hold a password.
  throw new RemoteFailure(
    `cannot be reached: ${name} is not an http or https URL. Correct it, or list the host in NO_PROXY`,
  );
}

function variable(name: string): string {
  return (process.env[name.toLowerCase()] || process.env[name] || "").trim();
}

/** An entry of `NO_PROXY` is `*`, an address, a range, or a domain with its subdomains. A port narrows it. */
function exempts(entry: string, { hostname, port, protocol }: URL): boolean {
  const [, name = entry, onlyPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (onlyPort !== undefined && onlyPort !== (port || (protocol === "https:" ? "443" : "80"))) return false;
  if (name === "*") return true;
  const host = withoutBrackets(hostname).replace(/\.$/, "");
  if (isIP(host)) return isInRange(host, withoutBrackets(name));
  return `.${host}`.endsWith(`.${name.replace(/^\*?\.|\.$/g, "")}`);
}

function isInRange(address: string, range: string): boolean {
  const [type, allBits] = isIP(address) === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const [network = "", bits] = range.split("/");
  const list = new BlockList();
  attempt(() => list.addSubnet(network, bits ? Number(bits) : allBits, type));
  return list.check(address, type);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, "");
}
