import { refreshAuthorization } from "@modelcontextprotocol/sdk/client/auth.js";
import { OAuthError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import type { OAuthMetadata, OAuthTokens } from "@modelcontextprotocol/sdk/shared/auth.js";
import type { Grant } from "../../../state/tokens.js";
import type { Endpoint } from "../endpoint.js";
import { oauthFetch } from "./fetch.js";

const REFRESH_MARGIN_SECONDS = 60;
const FINAL_REFUSALS = ["invalid_grant", "invalid_client", "unauthorized_client"];

type Registration = Omit<Grant, "accessToken">;

export function withTokens(registration: Registration, tokens: OAuthTokens): Grant {
  const lifetime = tokens.expires_in;
  return {
    ...registration,
    scope: tokens.scope ?? registration.scope,
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    refreshAt: lifetime ? Date.now() + 1000 * Math.max(lifetime - REFRESH_MARGIN_SECONDS, lifetime / 2) : undefined,
  };
}

/**
 * Asks the issuer that was recorded at login, whichever one the MCP server names today.
 * A refresh token that is refused for good is dropped, so that it is not tried on every call.
 */
export async function refreshGrant(grant: Grant, refreshToken: string, endpoint: Endpoint): Promise<Grant> {
  try {
    const tokens = await refreshAuthorization(grant.issuer, {
      metadata: { token_endpoint: grant.tokenEndpoint } as OAuthMetadata,
      clientInformation: grant.client,
      refreshToken,
      resource: grant.resource,
      fetchFn: oauthFetch(endpoint),
    });
    return withTokens(grant, tokens);
  } catch (error) {
    if (!(error instanceof OAuthError && FINAL_REFUSALS.includes(error.errorCode))) throw error;
    return { ...grant, refreshToken: undefined, refreshAt: undefined };
  }
}

/** The SDK's message can hold the authorization server's whole response, and so a token. */
export function describeOAuthError(error: unknown): string {
  if (error instanceof OAuthError) return `the authorization server answered ${error.errorCode}`;
  const isMalformed = error instanceof SyntaxError || (error as Error).name === "ZodError";
  return isMalformed ? "the authorization server's answer is not valid OAuth" : (error as Error).message;
}
