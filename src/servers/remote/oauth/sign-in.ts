import { exchangeAuthorization, startAuthorization } from "@modelcontextprotocol/sdk/client/auth.js";
import type { AuthorizationServerMetadata } from "@modelcontextprotocol/sdk/shared/auth.js";
import type { RemoteServerConfig } from "../../../config/servers.js";
import { readGrant, replaceGrant } from "../../../state/tokens.js";
import { attempt } from "../../../util/errors.js";
import { assertEncrypted, resolveEndpoint } from "../endpoint.js";
import { listenForCallback } from "./callback.js";
import { discoverAuthorizationServer } from "./discovery.js";
import { oauthFetch } from "./fetch.js";
import { withTokens } from "./grant.js";
import { identifyClient } from "./identity.js";

interface SignInOptions {
  /** Asked for on top of the usual scopes and those already granted. */
  readonly extraScope?: string | undefined;
  /** Takes the user to the authorization page. */
  readonly visit: (url: URL) => void;
}

/** Runs the authorization code flow with PKCE, and stores the tokens. */
export async function signIn(config: RemoteServerConfig, { extraScope, visit }: SignInOptions): Promise<void> {
  const endpoint = resolveEndpoint(config);
  if ("authorization" in endpoint.headers) throw new Error("its config already sets Authorization; remove that first");
  const { metadata, resource, scope: suggestedScope } = await discoverAuthorizationServer(endpoint);
  const { issuer, token_endpoint: tokenEndpoint } = metadata;
  assertEncrypted(new URL(metadata.authorization_endpoint), endpoint.allowHttp, "the login page's address");
  const configuredScope = config.oauth?.scope;
  // A damaged token file is about to be replaced.
  const previous = attempt(() => readGrant(endpoint.url));
  // Scopes add up from login to login. Changing `oauth.scope` is the way to ask for less.
  const keepsScopes = previous?.issuer === issuer && (previous.configuredScope === configuredScope || extraScope);
  const scope = joinScopes([configuredScope ?? suggestedScope, keepsScopes ? previous.scope : undefined, extraScope]);

  const callback = await listenForCallback(config.oauth?.callback_port);
  try {
    const { url: redirectUrl, state } = callback;
    const client = await identifyClient(config, { endpoint, metadata, redirectUrl, scope });
    const flow = { metadata, clientInformation: client, resource };
    const { authorizationUrl, codeVerifier } = await startAuthorization(issuer, { ...flow, redirectUrl, scope, state });
    visit(authorizationUrl);
    const tokens = await exchangeAuthorization(issuer, {
      ...flow,
      authorizationCode: readCode(await callback.received(), metadata),
      codeVerifier,
      redirectUri: redirectUrl,
      fetchFn: oauthFetch(endpoint),
    });
    await replaceGrant(endpoint.url, async () =>
      withTokens({ issuer, tokenEndpoint, client, resource, scope, configuredScope }, tokens),
    );
  } finally {
    callback.close();
  }
}

function joinScopes(scopes: (string | undefined)[]): string | undefined {
  return [...new Set(scopes.join(" ").match(/\S+/g))].join(" ") || undefined;
}

function readCode(params: URLSearchParams, metadata: AuthorizationServerMetadata): string {
  // RFC 9207: a code from one issuer must not be redeemed at another.
  const promisesIssuer = Reflect.get(metadata, "authorization_response_iss_parameter_supported") === true;
  if ((promisesIssuer || params.has("iss")) && params.get("iss") !== metadata.issuer) {
    throw new Error(`the answer did not come from ${metadata.issuer}`);
  }
  const code = params.get("code");
  if (code) return code;
  const explanation = [params.get("error") ?? "no code", params.get("error_description")].filter(Boolean);
  throw new Error(`the authorization server answered ${explanation.join(": ")}`);
}
