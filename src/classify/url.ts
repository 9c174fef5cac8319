import { attempt } from "../util/errors.js";
import type { HostUse } from "./types.js";

export type Host = Omit<HostUse, "argument">;

const WEB_SCHEMES = "https?|wss?|ftps?";
const OTHER_SCHEMES =
  "ssh|sftp|scp|git|svn|rsync|smb|nfs|tcp|udp|tls|telnet|tftp|gopher|dict|ldaps?|smtps?|imaps?|pop3s?|socks[45][ah]?|" +
  "grpcs?|postgres(?:ql)?|mysql|mariadb|mssql|sqlserver|clickhouse|mongodb|rediss?|amqps?|mqtts?|nats|rtsp|rtmp|s3|gs";
// A browser takes `https:host` and `https:\host` for `https://host`.
const NETWORK_URL = new RegExp(
  String.raw`^(?:view-source:|jdbc:|blob:|[a-z]{1,10}\+)?(?:(?:${WEB_SCHEMES}):[\\/]*|(?:${OTHER_SCHEMES})(?:\+\w+)?://)`,
  "i",
);
const SCP_ADDRESS = /^(?:[^\s/]*@)?(\[[^\]@]*\]|[^\s/:@]{2,}):(?!\/\/)/;
/** A scheme, unlike `host:8080`, `host.test:path` or `user:password@host`. */
const LOCAL_SCHEME = /^(?:data:|javascript:|mailto:|[a-z][a-z\d+-]*:(?!\d+(?:[/?#]|$)|[^/]*@|[\da-f]*:[\da-f:]*$))/i;
const BARE_IPV6 = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i;
const WITHOUT_PORT = /^\[[^\]]*\]|^[^:]*/;
const VARIABLE = /[$`{}*]/;

/** True for a URL that is fetched from another machine, unlike `file:`, `data:` or a server's own scheme. */
export function isNetworkUrl(text: string): boolean {
  // Most commands have no colon, and are spared compiling the pattern.
  return text.includes(":") && NETWORK_URL.test(text);
}

/** The hosts in the value of a URL or host argument. None for a route, or for a scheme that stays on this machine. */
export function hostsOfAddress(value: string): Host[] {
  const address = withoutBlanks(value);
  if (isNetworkUrl(address) || /^[\\/]{2}/.test(address)) return hostsOf(address);
  if (address === "" || /^[/?#]/.test(address) || LOCAL_SCHEME.test(address)) return [];
  // A list of hosts, or a search phrase typed where a URL belongs.
  return address.split(/[\s,]+/).flatMap((item) => {
    const remote = isNetworkUrl(item) || BARE_IPV6.test(item) ? undefined : parseScpAddress(item);
    return remote && !remote.path.includes("@") ? [remote.host] : hostsOf(item);
  });
}

/** The hosts that a URL or a bare `user@host:port/path` may lead to: two, where parsers disagree. */
export function hostsOf(address: string): Host[] {
  const rest = withoutBlanks(address)
    .replace(NETWORK_URL, "")
    .replace(/^[\\/]+/, "");
  const authority = rest.split(/[/?#]/, 1)[0] as string;
  if (!authority.includes("\\")) return [parseAuthority(authority)];
  // Browsers end the host at a backslash; curl and Python read on, to the host after an `@`.
  const inBrowser = parseAuthority(authority.split("\\", 1)[0] as string);
  return authority.includes("@") ? [inBrowser, parseAuthority(authority.replaceAll("\\", "%5C"))] : [inBrowser];
}

/** Splits `user@host:path`, the form that scp, rsync and git accept. */
export function parseScpAddress(text: string): { host: Host; path: string } | undefined {
  const match = SCP_ADDRESS.exec(text);
  return match ? { host: parseAuthority(match[1] as string), path: text.slice(match[0].length) } : undefined;
}

/** Drops what URL parsers ignore. */
export function withoutBlanks(url: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: the URL standard strips these
  return url.replace(/^[\x00-\x20]+|[\t\n\r]/g, "").trim();
}

function parseAuthority(authority: string): Host {
  const hostAndPort = authority.slice(authority.lastIndexOf("@") + 1);
  const host = BARE_IPV6.test(hostAndPort) ? `[${hostAndPort}]` : (WITHOUT_PORT.exec(hostAndPort)?.[0] ?? "");
  const canonical = VARIABLE.test(host) ? undefined : canonicalHost(host);
  return { host: canonical ?? host.toLowerCase(), known: canonical !== undefined };
}

/** Under `http:` every spelling of a name or address comes out the same, whatever the URL's own scheme was. */
function canonicalHost(host: string): string | undefined {
  return attempt(() => unmapIpv4(new URL(`http://${host}`).hostname.replace(/\.$|^\[|\]$/g, "")));
}

/** `::ffff:c000:201` reaches 192.0.2.1. */
function unmapIpv4(host: string): string {
  const mapped = /^::ffff:([\da-f]{1,4}):([\da-f]{1,4})$/.exec(host);
  if (mapped === null) return host;
  const halves = mapped.slice(1).map((half) => Number.parseInt(half, 16));
  return halves.flatMap((half) => [half >> 8, half & 255]).join(".");
}
