import type { ServerConfig } from "../config/servers.js";
import { newCallId } from "../guard/message.js";
import type { TrySave } from "../guard/pinning.js";
import { headline } from "../guard/verdict.js";
import { FOR_MODERN_CLIENT, type ProxyInitializeParams } from "../servers/modern/revision.js";
import { savedInstructions } from "../state/server-cache.js";
import { fieldsOf, isObject, type JsonObject } from "../util/json-value.js";
import { settlesWithin } from "../util/time.js";
import { fullToolName } from "../util/tool-name.js";
import { VERSION } from "../version.js";
import type { Backend } from "./backend.js";
import type { ClientConnection } from "./client.js";
import type { Section } from "./instructions.js";

export const HANDSHAKE_REVISIONS: readonly unknown[] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
export const GUARD_INFO = { name: "agent-guard", version: VERSION };

/** Instructions travel only in the handshake. A server that was never seen before gets this long to give its own. */
const FIRST_START_WAIT_MS = 700;
const MAX_INSTRUCTION_CHARS = 32_000;

/** All that we route and inspect. Which of it the servers offer is not known yet; a list that none offers is empty. */
export const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
};

/** The params of our `initialize` to a server. They pass on the client's own revision, name and capabilities. */
export function initializeParamsFor(server: ServerConfig, clientParams: JsonObject): JsonObject {
  const { sampling, elicitation, roots } = fieldsOf(clientParams.capabilities);
  return {
    protocolVersion: revisionFor(clientParams),
    capabilities: { sampling, elicitation, roots: server.roots ? roots : undefined },
    clientInfo: isObject(clientParams.clientInfo) ? clientParams.clientInfo : GUARD_INFO,
  };
}

/** The same, with what a client of revision 2026-07-28 needs besides. */
export function openingFor(server: ServerConfig, client: ClientConnection): ProxyInitializeParams {
  const params = initializeParamsFor(server, client.initializeParams);
  if (!client.isModern) return params;
  const capabilities = params.capabilities as JsonObject;
  // We tell of changed roots in its place.
  const roots = capabilities.roots && !client.isShared ? { listChanged: true } : capabilities.roots;
  // Only in that revision does a shared server say whose question it asks. A local one might exit on the probe.
  const discoversFirst = client.isShared && "url" in server && server.transport !== "sse";
  return { ...params, capabilities: { ...capabilities, roots }, [FOR_MODERN_CLIENT]: { discoversFirst } };
}

/** The result of the client's `initialize`. */
export function initializeResult(clientParams: JsonObject, instructions: string | undefined): JsonObject {
  return {
    protocolVersion: revisionFor(clientParams),
    capabilities: CAPABILITIES,
    serverInfo: GUARD_INFO,
    instructions,
  };
}

export async function instructionSections(backends: readonly Backend[], trySave: TrySave): Promise<Section[]> {
  const sections = await Promise.all(backends.map((backend) => instructionsSection(backend, trySave)));
  return sections.filter((section) => section !== undefined);
}

export function hasBeenStarted(backend: Backend): boolean {
  return savedInstructions.read(backend.cacheKey) !== undefined;
}

/** Without their secrets, which never reach the disk. */
export function saveInstructions(backend: Backend): void {
  savedInstructions.write(backend.cacheKey, backend.guard.scrub(currentInstructions(backend), MAX_INSTRUCTION_CHARS));
}

function revisionFor({ protocolVersion }: JsonObject): unknown {
  return HANDSHAKE_REVISIONS.includes(protocolVersion) ? protocolVersion : HANDSHAKE_REVISIONS[0];
}

async function instructionsSection(backend: Backend, trySave: TrySave): Promise<Section | undefined> {
  const { name, prefix, config, guard, server } = backend;
  let text = savedInstructions.read(backend.cacheKey);
  if (text === undefined) {
    // A server that stays silent is noted too, so that it delays only one handshake.
    if (!(await settlesWithin(Promise.resolve(server.starting), FIRST_START_WAIT_MS))) {
      trySave(() => saveInstructions(backend));
    }
    text = currentInstructions(backend);
  }
  if (text === "") return undefined;

  const call = { id: newCallId(), server: name, method: "instructions" };
  const verdict = await guard.judge({ kind: "definition", call, body: text });
  if (!verdict.allowed) {
    backend.problem(`has its instructions hidden. ${headline(verdict)}`);
    return undefined;
  }
  const naming = config.prefix ? ` (its tools and prompts begin with ${fullToolName(prefix, "")})` : "";
  return { prefix, heading: `# Server ${name}${naming}`, text: verdict.body.slice(0, MAX_INSTRUCTION_CHARS) };
}

function currentInstructions({ server }: Backend): string {
  const { instructions } = server.initializeResult;
  return typeof instructions === "string" ? instructions : "";
}
