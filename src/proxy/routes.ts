import { type Address, type Call, type CallBody, type CallMessage, newCallId } from "../guard/message.js";
import type { Refused } from "../guard/verdict.js";
import { remoteHostOf } from "../servers/connect.js";
import { fieldsOf, isObject, type JsonObject } from "../util/json-value.js";
import { splitToolName } from "../util/tool-name.js";
import { ErrorCode, failure, type Reply } from "../wire/message.js";
import type { Backend } from "./backend.js";
import type { Catalogue, NamedKind } from "./catalogue.js";
import type { Definition } from "./lists.js";
import type { Owner, ResourceOwners } from "./resources.js";

/** Where a request goes, in the names that its server knows. */
export interface Route {
  readonly backend: Backend;
  readonly message: CallMessage;
  /** The request's params, from what the guard has allowed. */
  paramsOf(body: CallBody): JsonObject;
  readonly tool?: Definition;
  /** The URI that the client asked for, if that named the server. */
  readonly qualifiedUri?: string | undefined;
}

/** A request that reaches no server. */
export interface Unroutable {
  readonly address: Address;
  readonly outcome: Reply | Refused;
}

export interface Directory {
  readonly catalogue: Catalogue;
  readonly resources: ResourceOwners;
}

type Router = (method: string, params: JsonObject, directory: Directory) => Promise<Route | Unroutable>;

/** The requests that belong to one server. */
export const ROUTERS: ReadonlyMap<string, Router> = new Map([
  ["tools/call", routeTool],
  ["prompts/get", routePrompt],
  ["resources/read", routeResource],
  ["resources/subscribe", routeResource],
  ["resources/unsubscribe", routeResource],
  ["completion/complete", routeCompletion],
]);

const URI_ARGUMENT: Definition = {
  name: "resource",
  inputSchema: { properties: { uri: { type: "string", format: "uri" } } },
};

export function toolRoute(backend: Backend, definition: Definition, id: string, params: JsonObject): Route {
  // Tasks are not relayed, and a server that is not asked for one runs the call as usual.
  const envelope = "task" in params ? { ...params, name: id, task: undefined } : { ...params, name: id };
  const call = { tool: id, args: params.arguments, definition, ...newCallTo(backend) };
  return {
    backend,
    message: { kind: "call", call, envelope },
    paramsOf: asItIs,
    tool: definition,
  };
}

async function routeTool(method: string, params: JsonObject, { catalogue }: Directory): Promise<Route | Unroutable> {
  const found = await lookUp("tools", method, params.name, catalogue);
  return "outcome" in found ? found : toolRoute(found.backend, found.definition, found.id, params);
}

async function routePrompt(method: string, params: JsonObject, { catalogue }: Directory): Promise<Route | Unroutable> {
  const found = await lookUp("prompts", method, params.name, catalogue);
  if ("outcome" in found) return found;
  const { backend, id } = found;
  const definition = { inputSchema: promptSchema(found.definition), ...found.definition };
  const call = {
    ...newCallTo(backend),
    method,
    args: params.arguments,
    definition,
  };
  const { _meta, ...shown } = { ...params, name: id } as JsonObject;
  return { backend, message: { kind: "call", call, envelope: { ...params, name: id }, shown }, paramsOf: asItIs };
}

async function routeResource(
  method: string,
  params: JsonObject,
  { resources }: Directory,
): Promise<Route | Unroutable> {
  const owner = await ownerOf(params.uri, resources);
  if (!("backend" in owner)) return { address: { server: "", method }, outcome: owner };
  const { backend, issuedUri } = owner;
  const { _meta, ...args } = { ...params, uri: issuedUri ?? owner.uri } as JsonObject;
  const uri = method === "resources/read" ? String(args.uri) : undefined;
  const call = {
    ...newCallTo(backend),
    method,
    args,
    definition: URI_ARGUMENT,
    uri,
  };
  return {
    backend,
    message: { kind: "call", call, envelope: { _meta }, issuedByServer: issuedUri },
    paramsOf: flattened,
    qualifiedUri: owner.uri === params.uri ? undefined : String(params.uri),
  };
}

async function routeCompletion(
  method: string,
  params: JsonObject,
  { catalogue, resources }: Directory,
): Promise<Route | Unroutable> {
  const ref = fieldsOf(params.ref);
  const prompt = ref.type === "ref/prompt" ? await lookUp("prompts", method, ref.name, catalogue) : undefined;
  if (prompt && "outcome" in prompt) return prompt;
  const owner = prompt ?? (await ownerOf(ref.uri, resources));
  if (!("backend" in owner)) return { address: { server: "", method }, outcome: owner };
  const { backend } = owner;

  const ownName = "uri" in owner ? { uri: owner.uri } : { name: owner.id };
  const { _meta, ...args } = { ...params, ref: { ...ref, ...ownName } } as JsonObject;
  // No definition, because half-typed text is neither a path nor a command. It is still scanned.
  const call = { ...newCallTo(backend), method, args };
  return { backend, message: { kind: "call", call, envelope: { _meta } }, paramsOf: flattened };
}

async function lookUp(
  kind: NamedKind,
  method: string,
  name: unknown,
  catalogue: Catalogue,
): Promise<{ backend: Backend; id: string; definition: Definition } | Unroutable> {
  const noun = kind === "tools" ? "tool" : "prompt";
  if (typeof name !== "string") {
    return {
      address: { server: "", method },
      outcome: failure(ErrorCode.invalidParams, `The request names no ${noun}.`),
    };
  }
  const listed = await catalogue.find(kind, name);
  if (listed?.verdict.allowed) return { backend: listed.backend, id: listed.id, definition: listed.verdict.body };

  const backend = listed?.backend ?? catalogue.candidateOwners(name)[0];
  const tool = listed?.id ?? splitToolName(name).tool;
  const address =
    backend && kind === "tools" ? { server: backend.name, tool } : { server: backend?.name ?? "", method };
  if (listed && !listed.verdict.allowed) return { address, outcome: listed.verdict };
  return {
    address,
    outcome:
      backend?.server.isReady === false
        ? backend.server.unavailable()
        : failure(ErrorCode.invalidParams, `Unknown ${noun}: ${name}`),
  };
}

function ownerOf(uri: unknown, resources: ResourceOwners): Promise<Owner | Reply> | Reply {
  return typeof uri === "string"
    ? resources.ownerOf(uri)
    : failure(ErrorCode.invalidParams, "The request names no resource.");
}

/** A prompt lists its arguments where a tool has a schema. */
function promptSchema({ arguments: listed }: Definition): JsonObject {
  const named = Array.isArray(listed) ? listed.filter(isObject) : [];
  return {
    properties: Object.fromEntries(named.map(({ name, description }) => [name, { type: "string", description }])),
  };
}

function newCallTo({ name, paths, config }: Backend): Pick<Call, "id" | "server" | "paths" | "serverHost"> {
  return { id: newCallId(), server: name, paths, serverHost: remoteHostOf(config) };
}

function asItIs(body: CallBody): JsonObject {
  return body;
}

/** For a method whose params are themselves the arguments. */
function flattened({ arguments: args, ...envelope }: CallBody): JsonObject {
  return { ...(args as JsonObject), ...envelope };
}
