import type { ServerConfig } from "../config/servers.js";
import { headline } from "../guard/verdict.js";
import { recallInstructions, rememberInstructions } from "../state/instructions.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { fullToolName } from "../util/tool-name.js";
import { VERSION } from "../version.js";
import { settlesWithin } from "../wire/wait.js";
import type { Backend } from "./backend.js";

const REVISIONS: readonly unknown[] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
const GUARD_INFO = { name: "agent-guard", version: VERSION };

/** Instructions travel only in the handshake. A server that was never seen before gets this long to give its own. */
const FIRST_MEETING_MS = 700;
const MAX_INSTRUCTION_CHARS = 32_000;

/** All that we route and inspect. Which of it the servers offer is not known yet; a list that none offers is empty. */
const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
};

/** The params of our `initialize` to a server. It meets the client's own revision, name and abilities. */
export function helloFor(server: ServerConfig, clientHello: JsonObject): JsonObject {
  const { sampling, elicitation, roots } = isObject(clientHello.capabilities) ? clientHello.capabilities : {};
  return {
    protocolVersion: revisionFor(clientHello),
    capabilities: { sampling, elicitation, roots: server.roots ? roots : undefined },
    clientInfo: isObject(clientHello.clientInfo) ? clientHello.clientInfo : GUARD_INFO,
  };
}

/** The result of the client's `initialize`. */
export async function greet(clientHello: JsonObject, backends: readonly Backend[]): Promise<JsonObject> {
  const sections = (await Promise.all(backends.map(instructionsSection))).filter((section) => section !== "");
  return {
    protocolVersion: revisionFor(clientHello),
    capabilities: CAPABILITIES,
    serverInfo: GUARD_INFO,
    instructions: sections.length > 0 ? sections.join("\n\n") : undefined,
  };
}

export function keepInstructions(backend: Backend): void {
  backend.guard.keep(() => rememberInstructions(cacheKey(backend), currentInstructions(backend)));
}

function revisionFor({ protocolVersion }: JsonObject): unknown {
  return REVISIONS.includes(protocolVersion) ? protocolVersion : REVISIONS[0];
}

async function instructionsSection(backend: Backend): Promise<string> {
  const { name, prefix, config, guard, server } = backend;
  let text = recallInstructions(cacheKey(backend));
  if (text === undefined) {
    // A server that stays silent is noted too, so that it delays only one handshake.
    if (!(await settlesWithin(Promise.resolve(server.starting), FIRST_MEETING_MS))) keepInstructions(backend);
    text = currentInstructions(backend);
  }
  if (text === "") return "";

  const verdict = await guard.checkDefinition({ server: name, method: "instructions" }, text);
  if (!verdict.allowed) {
    backend.problem(`has its instructions hidden. ${headline(verdict)}`);
    return "";
  }
  const naming = config.prefix ? ` (its tools and prompts begin with ${fullToolName(prefix, "")})` : "";
  return `# Server ${name}${naming}\n\n${verdict.message.slice(0, MAX_INSTRUCTION_CHARS)}`;
}

function currentInstructions({ server }: Backend): string {
  const { instructions } = server.greeting;
  return typeof instructions === "string" ? instructions : "";
}

function cacheKey({ guard, config }: Backend): unknown {
  return [guard.config.file, config];
}
