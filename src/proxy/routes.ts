import { type Classifier, createClassifier } from "../classify/call.js";
import type { Address } from "../guard/guard.js";
import type { CallShape } from "../guard/inspect.js";
import { NO_ARGUMENTS } from "../guard/occasion.js";
import type { Refused } from "../guard/verdict.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { splitToolName } from "../util/tool-name.js";
import { ErrorCode, failure, type Reply } from "../wire/message.js";
import type { Backend } from "./backend.js";
import type { Catalogue, NamedKind } from "./catalogue.js";
import type { Definition } from "./lists.js";
import type { Owner, ResourceOwners } from "./resources.js";

/** Where a request goes, in the names that its server knows. */
export interface Route {
  readonly backend: Backend;
  readonly address: Address;
  readonly params: JsonObject;
  readonly shape: CallShape;
  readonly outputSchema?: unknown;
}

/** A request that reaches no server. */
export interface DeadEnd {
  readonly address: Address;
  readonly outcome: Reply | Refused;
}

export interface Directory {
  readonly catalogue: Catalogue;
  readonly resources: ResourceOwners;
}

type Router = (method: string, params: JsonObject, directory: Directory) => Promise<Route | DeadEnd>;

/** The requests that belong to one server. */
export const ROUTERS: ReadonlyMap<string, Router> = new Map([
  ["tools/call", routeTool],
  ["prompts/get", routePrompt],
  ["resources/read", routeResource],
  ["resources/subscribe", routeResource],
  ["resources/unsubscribe", routeResource],
  ["completion/complete", routeCompletion],
]);

const classifiers = new WeakMap<Definition, Classifier>();
const URI_ARGUMENT: Definition = {
  name: "resource",
  inputSchema: { properties: { uri: { type: "string", format: "uri" } } },
};

export function toolRoute(backend: Backend, definition: Definition, id: string, params: JsonObject): Route {
  // Tasks are not relayed, and a server that is not asked for one runs the call as usual.
  const sent = "task" in params ? { ...params, task: undefined } : params;
  return {
    backend,
    address: { server: backend.name, tool: id },
    params: { ...sent, name: id },
    shape: shapeOf(definition, backend, argumentsIn),
    outputSchema: definition.outputSchema,
  };
}

async function routeTool(method: string, params: JsonObject, { catalogue }: Directory): Promise<Route | DeadEnd> {
  const found = await lookUp("tools", method, params.name, catalogue);
  return "outcome" in found ? found : toolRoute(found.backend, found.definition, found.id, params);
}

async function routePrompt(method: string, params: JsonObject, { catalogue }: Directory): Promise<Route | DeadEnd> {
  const found = await lookUp("prompts", method, params.name, catalogue);
  if ("outcome" in found) return found;
  const { backend, id, definition } = found;
  const shape = { ...shapeOf(definition, backend, argumentsIn), shown: withoutMeta };
  return { backend, address: { server: backend.name, method }, params: { ...params, name: id }, shape };
}

async function routeResource(method: string, params: JsonObject, { resources }: Directory): Promise<Route | DeadEnd> {
  const owner = await ownerOf(params.uri, resources);
  if (!("backend" in owner)) return { address: { server: "", method }, outcome: owner };
  const { backend, given } = owner;
  const shape = { ...shapeOf(URI_ARGUMENT, backend, withoutMeta), given };
  return { backend, address: { server: backend.name, method }, params: { ...params, uri: given ?? params.uri }, shape };
}

async function routeCompletion(
  method: string,
  params: JsonObject,
  { catalogue, resources }: Directory,
): Promise<Route | DeadEnd> {
  const ref = isObject(params.ref) ? params.ref : {};
  const prompt = ref.type === "ref/prompt" ? await lookUp("prompts", method, ref.name, catalogue) : undefined;
  if (prompt && "outcome" in prompt) return prompt;
  const owner = prompt ?? (await ownerOf(ref.uri, resources));
  if (!("backend" in owner)) return { address: { server: "", method }, outcome: owner };
  const { backend } = owner;

  // Half-typed text is neither a path nor a command. It is still scanned.
  const shape: CallShape = { argumentsOf: withoutMeta, classify: () => NO_ARGUMENTS };
  return {
    backend,
    address: { server: backend.name, method },
    params: prompt ? { ...params, ref: { ...ref, name: prompt.id } } : params,
    shape,
  };
}

async function lookUp(
  kind: NamedKind,
  method: string,
  name: unknown,
  catalogue: Catalogue,
): Promise<{ backend: Backend; id: string; definition: Definition } | DeadEnd> {
  const noun = kind === "tools" ? "tool" : "prompt";
  if (typeof name !== "string") {
    return {
      address: { server: "", method },
      outcome: failure(ErrorCode.invalidParams, `The request names no ${noun}.`),
    };
  }
  const listed = await catalogue.find(kind, name);
  if (listed?.verdict.allowed) return { backend: listed.backend, id: listed.id, definition: listed.verdict.message };

  const backend = listed?.backend ?? catalogue.suspects(name)[0];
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

function shapeOf(definition: Definition, backend: Backend, argumentsOf: CallShape["argumentsOf"]): CallShape {
  const classify =
    classifiers.get(definition) ?? createClassifier({ inputSchema: promptSchema(definition), ...definition });
  classifiers.set(definition, classify);
  return { argumentsOf, classify: (args) => classify(args, backend.paths) };
}

/** A prompt lists its arguments where a tool has a schema. */
function promptSchema({ arguments: listed }: Definition): JsonObject {
  const named = Array.isArray(listed) ? listed.filter(isObject) : [];
  return {
    properties: Object.fromEntries(named.map(({ name, description }) => [name, { type: "string", description }])),
  };
}

function argumentsIn(params: JsonObject): unknown {
  return params.arguments;
}

function withoutMeta({ _meta, ...rest }: JsonObject): JsonObject {
  return rest;
}
