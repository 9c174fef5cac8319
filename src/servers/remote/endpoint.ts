import { validateHeaderName, validateHeaderValue } from "node:http";
import { unescape as decode } from "node:querystring";
import type { RemoteServerConfig } from "../../config/servers.js";
import { expandValues, expandVariables } from "../../config/variables.js";
import { isLoopback } from "../../util/loopback.js";

/** A remote server's settings, expanded and checked. */
export interface Endpoint {
  readonly name: string;
  /** Holds no user name or password: those have become a header. */
  readonly url: URL;
  /** Names are in lower case. */
  readonly headers: Readonly<Record<string, string>>;
  readonly allowHttp: boolean;
  /** The parts of the URL and the headers that may be credentials. */
  readonly secrets: readonly string[];
}

// Anything shorter is a word such as "json" or "messages", and masking it would only garble errors.
const SHORTEST_SECRET = 6;
const SHORTEST_SECRET_IN_PATH = 12;

/** Errors name the key at fault and never its value, which may be a credential. */
export function resolveEndpoint(config: RemoteServerConfig): Endpoint {
  const address = expandVariables(config.url);
  if (!URL.canParse(address)) throw new Error("its url is not a full URL, such as https://mcp.example.com/mcp");
  const url = new URL(address);
  assertEncrypted(url, config.allow_http, "its url");
  const headers = { ...basicAuthorization(url), ...checkHeaders(expandValues(config.headers)) };
  const secrets = listSecrets(url, headers);
  url.username = url.password = url.hash = "";
  return { name: config.name, url, headers, allowHttp: config.allow_http, secrets };
}

export function assertEncrypted(url: URL, allowHttp: boolean, subject: string): void {
  if (url.protocol === "https:") return;
  if (url.protocol !== "http:") throw new Error(`${subject} must start with https://`);
  if (allowHttp || isLoopback(url.hostname)) return;
  throw new Error(`${subject} is plain http to ${url.host}; use https, or set allow_http: true for this server`);
}

function checkHeaders(headers: Record<string, string>): Record<string, string> {
  const entries = Object.entries(headers).map(([name, padded], index) => {
    // A token read from a file often keeps its line end.
    const value = padded.trim();
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new Error(`entry ${index + 1} of its headers has a character that HTTP does not allow`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(entries);
}

function basicAuthorization({ username, password }: URL): Record<string, string> {
  if (username === "" && password === "") return {};
  return { authorization: `Basic ${Buffer.from(decode(`${username}:${password}`)).toString("base64")}` };
}

function listSecrets(url: URL, headers: Record<string, string>): string[] {
  const inUrl = [
    url.username,
    url.password,
    ...url.search.split(/[?&]/).map((pair) => pair.slice(pair.indexOf("=") + 1)),
    ...url.pathname.split("/").filter((segment) => segment.length >= SHORTEST_SECRET_IN_PATH),
  ];
  // A server may quote a token without its scheme, or one cookie out of several.
  const inHeaders = Object.values(headers).flatMap((value) => [value, ...value.replace(/^\w+ /, "").split(/[;=] ?/)]);
  return [...inUrl, ...inUrl.map((part) => decode(part)), ...inHeaders].filter(
    (part) => part.length >= SHORTEST_SECRET,
  );
}
