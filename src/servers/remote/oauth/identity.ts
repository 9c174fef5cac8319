import { registerClient, selectClientAuthMethod } from "@modelcontextprotocol/sdk/client/auth.js";
import type {
  AuthorizationServerMetadata,
  OAuthClientInformationMixed,
} from "@modelcontextprotocol/sdk/shared/auth.js";
import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { RemoteServerConfig } from "../../../config/servers.js";
import { expandVariables } from "../../../config/variables.js";
import { type Grant, grantFile, readGrant } from "../../../state/tokens.js";
import type { Endpoint } from "../endpoint.js";
import { oauthFetch } from "./fetch.js";

const NOT_ADMITTED_STATUSES = [401, 403];

interface Login {
  readonly endpoint: Endpoint;
  readonly metadata: AuthorizationServerMetadata;
  readonly redirectUrl: string;
  readonly scope: string | undefined;
}

/** Who we are to the authorization server, in the spec's order: a registered client, a metadata document, a new client. */
export async function identifyClient(config: RemoteServerConfig, login: Login): Promise<Grant["client"]> {
  const { endpoint, metadata } = login;
  const client =
    configuredClient(config, endpoint, metadata.issuer) ??
    documentedClient(config, metadata) ??
    (await register(login));
  return withAuthMethod(client, metadata);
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

/** The address of a client ID metadata document is itself the client's id. */
function documentedClient(
  { oauth }: RemoteServerConfig,
  metadata: AuthorizationServerMetadata,
): OAuthClientInformationMixed | undefined {
  if (oauth?.client_metadata_url === undefined) return undefined;
  const client_id = expandVariables(oauth.client_metadata_url);
  const url = URL.canParse(client_id) ? new URL(client_id) : undefined;
  if (url?.protocol !== "https:" || url.pathname === "/") {
    throw new Error("its oauth.client_metadata_url must start with https:// and have a path");
  }
  return metadata.client_id_metadata_document_supported === true ? { client_id } : undefined;
}

/** Each login registers anew, because the callback's port is part of the registration. */
function register({ endpoint, metadata, redirectUrl, scope }: Login): Promise<OAuthClientInformationMixed> {
  if (metadata.registration_endpoint === undefined) {
    const or = metadata.client_id_metadata_document_supported ? ", or set oauth.client_metadata_url" : "";
    throw new Error(
      `it does not register clients by itself. Register one with its provider, and set oauth.client_id${or}`,
    );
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
  return registerClient(metadata.issuer, { metadata, clientMetadata, scope, fetchFn: registrationFetch(endpoint) });
}

/** The SDK would call a refusal that is not in OAuth's format a `server_error`. */
function registrationFetch(endpoint: Endpoint): FetchLike {
  return async (url, init) => {
    const response = await oauthFetch(endpoint)(url, init);
    if (!NOT_ADMITTED_STATUSES.includes(response.status)) return response;
    throw new Error(
      `it refused to register Agent Guard (HTTP ${response.status}), so it probably admits only clients on its provider's list. ` +
        "If the provider gives you a client, set oauth.client_id. Otherwise keep this server in your MCP client's own config",
    );
  };
}

/** The method is chosen at login and stored, so that a refresh needs no metadata. */
function withAuthMethod(client: OAuthClientInformationMixed, metadata: AuthorizationServerMetadata): Grant["client"] {
  return {
    client_id: client.client_id,
    client_secret: client.client_secret,
    token_endpoint_auth_method: selectClientAuthMethod(client, metadata.token_endpoint_auth_methods_supported ?? []),
  };
}
