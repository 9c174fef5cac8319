import { once } from "node:events";
import { createServer } from "node:net";
import { onTestFinished } from "vitest";

/** Keeps an HTTP server on 127.0.0.1 until the test ends, or until `stop` cuts it off. */
export async function listen(server, port = 0) {
  await once(server.listen(port, "127.0.0.1"), "listening");
  const stop = () => new Promise((stopped) => server.close(stopped).closeAllConnections());
  onTestFinished(async () => void (await stop()));
  return { port: server.address().port, stop };
}

/**
 * A port for a server that goes down during its test. One that the system picks could go to another test meanwhile,
 * so this lies below those, and differs from worker to worker.
 */
export async function lastingPort(port = 20_000 + (process.pid % 10_000)) {
  const server = createServer();
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    if (error.code !== "EADDRINUSE") throw error;
    return lastingPort(port + 1);
  }
  await once(server.close(), "close");
  return port;
}
