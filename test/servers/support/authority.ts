import { createHash, randomUUID } from "node:crypto";
import { sendJson, serve } from "./http.js";

/**
 * An authorization server that approves every login at once. Its refresh tokens rotate,
 * and using one twice revokes them all. Tests change `settings` to make it misbehave.
 */
export async function serveAuthority(overrides = {}) {
  const settings = { metadata: {}, answer: {}, lifetime: 3600, isDown: false, clientSecret: undefined, ...overrides };
  const [logins, accessTokens, refreshTokens] = [new Map(), new Set(), new Set()];
  const counts = { refreshes: 0 };

  function issue(response) {
    const tokens = { access_token: randomUUID(), refresh_token: randomUUID() };
    accessTokens.add(tokens.access_token);
    refreshTokens.add(tokens.refresh_token);
    sendJson(response, 200, { ...tokens, token_type: "Bearer", expires_in: settings.lifetime });
  }

  const routes = {
    "/.well-known/oauth-authorization-server": (response) =>
      sendJson(response, 200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
        authorization_response_iss_parameter_supported: true,
        ...settings.metadata,
      }),
    "/register": (response, { json }) => sendJson(response, 201, { ...json, client_id: randomUUID() }),
    "/authorize": (response, { url }) => {
      const asked = Object.fromEntries(new URL(url, origin).searchParams);
      const code = randomUUID();
      logins.set(code, asked);
      const answer = Object.entries({ code, state: asked.state, iss: origin, ...settings.answer });
      const query = new URLSearchParams(answer.filter(([, value]) => value !== undefined));
      response.writeHead(302, { location: `${asked.redirect_uri}?${query}` }).end();
    },
    "/token": async (response, { body, headers }) => {
      const form = Object.fromEntries(new URLSearchParams(body));
      if (settings.isDown) return sendJson(response, 503, `Cannot handle ${body}`);
      const secret = headers.authorization && atob(headers.authorization.slice("Basic ".length)).split(":")[1];
      if (secret !== settings.clientSecret) return sendJson(response, 401, { error: "invalid_client" });
      if (form.grant_type === "refresh_token") {
        counts.refreshes++;
        // Long enough for a second refresh to overlap, if nothing prevents it.
        await new Promise((resolve) => setTimeout(resolve, 50));
        if (refreshTokens.delete(form.refresh_token)) return issue(response);
        refreshTokens.clear();
        accessTokens.clear();
      } else {
        const asked = logins.get(form.code);
        const challenge = createHash("sha256").update(form.code_verifier).digest("base64url");
        if (asked?.code_challenge === challenge && asked.redirect_uri === form.redirect_uri) return issue(response);
      }
      sendJson(response, 400, { error: "invalid_grant" });
    },
  };
  const { origin, requests } = await serve((_request, response, seen) => {
    const route = routes[seen.url.split("?")[0]];
    return route ? route(response, seen) : response.writeHead(404).end();
  });
  return { origin, requests, settings, logins, accessTokens, refreshTokens, counts };
}

/** Serves an MCP handler only to holders of a token from `authority`. */
export async function serveProtected(handler, authority) {
  const metadata = { authorization_servers: [authority.origin] };
  const remote = await serve((request, response, seen) => {
    if (request.url === "/about") return sendJson(response, 200, { resource: remote.url, ...metadata });
    if (authority.accessTokens.has(request.headers.authorization?.slice("Bearer ".length))) {
      return handler(request, response, seen);
    }
    response.writeHead(401, {
      "www-authenticate": `Bearer resource_metadata="${remote.origin}/about", scope="notes:read"`,
    });
    response.end();
  });
  return { ...remote, metadata };
}
