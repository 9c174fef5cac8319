import {
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type OAuthServerInfo,
} from "@modelcontextprotocol/sdk/client/auth.js";
import type { AuthorizationServerMetadata } from "@modelcontextprotocol/sdk/shared/auth.js";
import { checkResourceAllowed } from "@modelcontextprotocol/sdk/shared/auth-utils.js";
import type { Endpoint } from "../endpoint.js";
import { describeNetworkError } from "../failure.js";
import { sendHttp } from "../http.js";
import { oauthFetch } from "./fetch.js";

const PROBE_TIMEOUT_MS = 20_000;

/** Who issues tokens for a server, and what to ask for. */
interface Discovery {
  readonly metadata: AuthorizationServerMetadata;
  readonly resource: string;
  readonly scope: string | undefined;
}

export async function discoverAuthorizationServer(endpoint: Endpoint): Promise<Discovery> {
  const { resourceMetadataUrl, scope } = await readChallenge(endpoint);
  // The query may hold a key.
  const serverUrl = new URL(endpoint.url.pathname, endpoint.url.origin);
  const found = await discoverOAuthServerInfo(serverUrl, { resourceMetadataUrl, fetchFn: oauthFetch(endpoint) });
  const resource = found.resourceMetadata?.resource;
  if (resource !== undefined && !checkResourceAllowed({ requestedResource: serverUrl, configuredResource: resource })) {
    throw new Error("it asks for a token that is meant for another server");
  }
  return {
    metadata: checkMetadata(found),
    // RFC 8707: a token is always asked for one server, even if that server publishes no metadata.
    resource: resource ?? withoutFinalSlash(serverUrl),
    scope: scope ?? found.resourceMetadata?.scopes_supported?.join(" "),
  };
}

/** Servers of the older SSE transport challenge only a GET. */
async function readChallenge({ url, headers }: Endpoint): Promise<{ resourceMetadataUrl?: URL; scope?: string }> {
  for (const body of ['{"jsonrpc":"2.0","id":0,"method":"ping"}', undefined]) {
    const response = await sendHttp(url, {
      method: body === undefined ? "GET" : "POST",
      headers: { ...headers, accept: "application/json, text/event-stream", "content-type": "application/json" },
      body,
      signal: AbortSignal.timeout(PROBE_TIMEOUT_MS),
    }).catch((error: unknown) => {
      throw new Error(`it ${describeNetworkError(error, url)}`);
    });
    const challenge = response.destroy().headers["www-authenticate"];
    if (challenge) {
      return extractWWWAuthenticateParams(new Response(null, { headers: { "www-authenticate": challenge } }));
    }
  }
  return {};
}

function checkMetadata(found: OAuthServerInfo): AuthorizationServerMetadata {
  const metadata = found.authorizationServerMetadata;
  if (metadata === undefined) throw new Error("it offers no OAuth login. If it takes a key, put that under headers");
  // RFC 8414, section 3.3. The path counts, since it tells a provider's tenants apart.
  const asked = new URL(found.authorizationServerUrl);
  if (!URL.canParse(metadata.issuer) || withoutFinalSlash(new URL(metadata.issuer)) !== withoutFinalSlash(asked)) {
    throw new Error(`the authorization server at ${withoutFinalSlash(asked)} claims to be another issuer`);
  }
  if (!metadata.code_challenge_methods_supported?.includes("S256")) {
    throw new Error("its authorization server does not declare PKCE with S256, without which MCP forbids a login");
  }
  return metadata;
}

function withoutFinalSlash({ href }: URL): string {
  return href.replace(/\/$/, "");
}
