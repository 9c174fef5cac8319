import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { localServerSchema, remoteServerSchema } from "../../../src/config/servers.js";
import { Server } from "../../../src/servers/server.js";

/** Points this process at an empty home folder until the test ends. */
export function scratchHome() {
  const home = mkdtempSync(join(tmpdir(), "agent-guard-"));
  vi.stubEnv("HOME", home).stubEnv("USERPROFILE", home);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(home, { recursive: true, force: true });
  });
  return home;
}

/** Starts the real supervisor on a server named "notes", and keeps all that it reports. */
export async function supervise(
  config,
  { maxBytes = 2 ** 26, onReady = undefined, onRequest = undefined, capabilities = undefined } = {},
) {
  const heard = { notifications: [], lost: [], problems: [], noise: [] };
  const schema = "url" in config ? remoteServerSchema : localServerSchema;
  const server = new Server(schema.parse({ name: "notes", ...config }), {
    configFile: "agent-guard.yaml",
    maxMessageBytes: () => maxBytes,
    ready: () => onReady?.(server),
    lost: (reason) => heard.lost.push(reason),
    problem: (text) => heard.problems.push(text),
    stderr() {},
    request: onRequest ?? (() => ({ result: { action: "accept", content: { answer: "Blue" } } })),
    notification: (method, params) => heard.notifications.push({ method, params }),
    noise: (input) => heard.noise.push(input),
    screen: (reason) => reason,
  });
  onTestFinished(() => server.stop());
  await server.start({
    protocolVersion: "2025-11-25",
    capabilities: capabilities ?? { elicitation: { form: {} } },
    clientInfo: { name: "test", version: "1" },
  });
  const call = (name, args = {}, options?) => server.request("tools/call", { name, arguments: args }, options);
  const methodsHeard = () => heard.notifications.map(({ method }) => method);
  return { server, call, methodsHeard, ...heard };
}

export const said = (text) => ({ result: { content: [{ type: "text", text }] } });
