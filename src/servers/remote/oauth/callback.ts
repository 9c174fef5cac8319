import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const PATH = "/callback";
const WAIT_MINUTES = 5;

/** Where the browser is sent back to. */
interface Callback {
  readonly url: string;
  readonly state: string;
  /** The query of the first visit that carries `state`. Any other visit is refused, and the wait goes on. */
  received(): Promise<URLSearchParams>;
  close(): void;
}

export async function listenForCallback(port = 0): Promise<Callback> {
  const state = randomBytes(32).toString("base64url");
  const server = createServer((request, response) => {
    const [path, query] = (request.url ?? "").split(/\?(.*)/);
    const params = new URLSearchParams(query);
    const isOurs = path === PATH && params.get("state") === state;
    response.writeHead(isOurs ? 200 : 400, { "content-type": "text/plain; charset=utf-8", connection: "close" });
    if (!isOurs) response.end("This is not the login that Agent Guard is waiting for.\n");
    else response.end("You can close this page and return to the terminal.\n", () => server.emit("callback", params));
  });
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(`port ${port} cannot be used for the callback (${error.code})`);
  });
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`,
    state,
    async received() {
      const [params] = await once(server, "callback", { signal: AbortSignal.timeout(WAIT_MINUTES * 60_000) }).catch(
        () => {
          throw new Error(`the browser did not come back in ${WAIT_MINUTES} minutes`);
        },
      );
      return params;
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}
