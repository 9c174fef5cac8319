import {
  exchangeAuthorization,
  registerClient,
  selectClientAuthMethod,
  startAuthorization,
} from "@modelcontextprotocol/sdk/client/auth.js";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import type { RemoteServerConfig } from "../../../config/servers.js";
import { expandVariables } from "../../../config/variables.js";
import { type Grant, grantFile, readGrant, replaceGrant } from "../../../state/tokens.js";
import { assertEncrypted, type Endpoint, resolveEndpoint } from "../endpoint.js";
import { listenForCallback } from "./callback.js";
import { discoverAuthorizationServer } from "./discovery.js";
import { oauthFetch } from "./fetch.js";
import { withTokens } from "./grant.js";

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
  const extras = extraScope === undefined ? [] : [readGrant(endpoint.url)?.scope, extraScope];
  const scope = joinScopes([config.oauth?.scope ?? suggestedScope, ...extras]);

  const callback = await listenForCallback(config.oauth?.callback_port);
  try {
    const { url: redirectUrl, state } = callback;
    const identity =
      configuredClient(config, endpoint, issuer) ?? (await register(endpoint, metadata, redirectUrl, scope));
    const client = withAuthMethod(identity, metadata);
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
      withTokens({ issuer, tokenEndpoint, client, resource, scope }, tokens),
    );
  } finally {
    callback.close();
  }
}

function joinScopes(scopes: (string | undefined)[]): string | undefined {
  return [...new Set(scopes.join(" ").match(/\S+/g))].join(" ") || undefined;
}

function configuredClient(
  { oauth }: RemoteServerConfig,
  { url }: Endpoint,
  issuer: string,
): OAuthClientInformationMixed | undefined {
  if (oauth?.client_id === undefined) return undefined;
  const client_id = expandVariables(oauth.client_id);
  const previous = readGrant(url);
  // The MCP server names the issuer, and must not be able to send the client's secret somewhere new.
  if (previous?.client.client_id === client_id && previous.issuer !== issuer) {
    throw new Error(
      `its oauth.client_id belongs to ${previous.issuer}, but it now names ${issuer}. If that is expected, delete ${grantFile(url)}`,
    );
  }
  return { client_id, client_secret: oauth.client_secret && expandVariables(oauth.client_secret) };
}

/** Each login registers anew, because the callback's port is part of the registration. */
function register(
  endpoint: Endpoint,
  metadata: AuthorizationServerMetadata,
  redirectUrl: string,
  scope: string | undefined,
): Promise<OAuthClientInformationMixed> {
  if (metadata.registration_endpoint === undefined) {
    throw new Error("it does not register clients by itself. Register one with its provider, and set oauth.client_id");
  }
  const methods = metadata.token_endpoint_auth_methods_supported ?? ["none"];
  const clientMetadata = {
    client_name: "Agent Guard",
    application_type: "native",
    redirect_uris: [redirectUrl],
    grant_types: ["authorization_code", "refresh_token"],
    response_types: ["code"],
    token_endpoint_auth_method: ["none", "client_secret_post"].find((method) => methods.includes(method)),
  };
  return registerClient(metadata.issuer, { metadata, clientMetadata, scope, fetchFn: oauthFetch(endpoint) });
}

/** The method is chosen at login and stored, so that a refresh needs no metadata. */
function withAuthMethod(client: OAuthClientInformationMixed, metadata: AuthorizationServerMetadata): Grant["client"] {
  return {
    client_id: client.client_id,
    client_secret: client.client_secret,
    token_endpoint_auth_method: selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []),
  };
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
