import { CLI } from "./guard.js";

export const META = "io.modelcontextprotocol/";
export const FORMS = { capabilities: { elicitation: {} } };

/** Params as a client of revision 2026-07-28 sends them. */
export function enveloped(
  params = {},
  { capabilities = {}, name = "test", version = "2026-07-28", logLevel = undefined } = {},
) {
  const _meta = {
    [`${META}protocolVersion`]: version,
    [`${META}clientCapabilities`]: capabilities,
    [`${META}clientInfo`]: { name, version: "1" },
    [`${META}logLevel`]: logLevel,
    ...params._meta,
  };
  return { ...params, _meta };
}

/** What a retry adds, to give the one question of a result this answer. */
export function answering({ inputRequests, requestState }, answer) {
  return { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: answer } };
}

export const accepting = (result, content) => answering(result, { action: "accept", content });

/** Launches `agent-guard run`, with no handshake. `ask` sends a request in its envelope. */
export function launchModern(box, config, hello = {}) {
  box.configure(config);
  const client = box.launch([process.execPath, CLI, "run", "--config", box.configFile]);
  const ask = (method, params?, own = {}, id?) => client.request(method, enveloped(params, { ...hello, ...own }), id);
  return { client, ask };
}
