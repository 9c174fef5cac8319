import type { FetchLike } from "@modelcontextprotocol/sdk/shared/transport.js";
import { isLoopback } from "../../../util/loopback.js";
import { assertEncrypted, type Endpoint } from "../endpoint.js";
import { describeNetworkError } from "../failure.js";
import { readBody, sendHttp } from "../http.js";

const TIMEOUT_MS = 20_000;
const MAX_BYTES = 1024 * 1024;

/** How the SDK's OAuth functions reach the network. It never adds the headers meant for the MCP server. */
export function oauthFetch({ url: server, allowHttp }: Endpoint): FetchLike {
  return async (target, init = {}) => {
    const url = new URL(target);
    assertEncrypted(url, allowHttp, "the authorization server's address");
    // The server chooses these addresses, so a remote one must not be able to point them at local services (SSRF).
    if (isLoopback(url.hostname) && !isLoopback(server.hostname) && !allowHttp) {
      throw new Error(`it points the login at ${url.host}, on this machine`);
    }
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    try {
      const headers = Object.fromEntries(new Headers(init.headers));
      const response = await sendHttp(url, {
        method: init.method ?? "GET",
        headers,
        body: init.body?.toString(),
        signal,
      });
      const body = await readBody(response, MAX_BYTES);
      const { location } = response.headers;
      return new Response(body.length > 0 ? body : null, {
        status: response.statusCode,
        headers: location === undefined ? {} : { location },
      });
    } catch (error) {
      const reason = signal.aborted ? `did not answer in ${TIMEOUT_MS / 1000} s` : describeNetworkError(error, url);
      throw new Error(`the authorization server ${reason}`);
    }
  };
}
