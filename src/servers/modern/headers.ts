import { fieldsOf, isNumber, isObject, type JsonObject } from "../../util/json-value.js";
import type { Reply, Request } from "../../wire/message.js";
import { MODERN_VERSION } from "./revision.js";

const ANNOTATION = "x-mcp-header";
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN_VALUE = /^(?!=\?base64\?.*\?=$)(?! )[ -~]+(?<! )$/;
const ENCODED_VALUE = /^=\?base64\?(.*)\?=$/;
const MIRRORED_TYPES: unknown[] = ["string", "integer", "boolean", "null"];
const NAME_PARAMETERS: Record<string, string> = {
  "tools/call": "name",
  "prompts/get": "name",
  "resources/read": "uri",
};

/** By the names of their headers, and not yet encoded. */
type HeaderValues = Record<string, string | number>;

interface MirroredArgument {
  readonly header: string;
  readonly path: readonly string[];
}

/** Over HTTP, parts of a request are repeated in headers. They are taken from the body as it is finally sent. */
export class MirroredHeaders {
  readonly #argumentsByTool = new Map<unknown, MirroredArgument[]>();

  headersFor(request: Request): Record<string, string> {
    const { method, params = {} } = request;
    const mirrored = (method === "tools/call" && this.#argumentsByTool.get(params.name)) || [];
    const values = Object.entries({ ...standardHeadersOf(request), ...valuesOf(mirrored, params.arguments) });
    const encoded = values.map(([header, value]) => [header, encode(String(value))]);
    return { "mcp-protocol-version": MODERN_VERSION, ...Object.fromEntries(encoded) };
  }

  /** Notes which arguments each listed tool wants mirrored. As the spec requires, drops a tool with an invalid annotation. */
  learn({ method }: Request, reply: Reply): Reply {
    if (method !== "tools/list" || "error" in reply || !Array.isArray(reply.result.tools)) return reply;
    const tools = reply.result.tools.filter((tool) => !isObject(tool) || this.#learnTool(tool));
    return { result: { ...reply.result, tools } };
  }

  #learnTool({ name, inputSchema }: JsonObject): boolean {
    const mirrored = findMirrored(inputSchema, []);
    this.#argumentsByTool.set(name, mirrored);
    return new Set(mirrored.map(({ header }) => header)).size === countAnnotations(inputSchema);
  }
}

export function standardHeadersOf({ method, params = {} }: Request): HeaderValues {
  const name = params[NAME_PARAMETERS[method] as string];
  return typeof name === "string" ? { "mcp-method": method, "mcp-name": name } : { "mcp-method": method };
}

export function argumentHeadersOf(inputSchema: unknown, args: unknown): HeaderValues {
  return valuesOf(findMirrored(inputSchema, []), args);
}

/** The first of the expected headers that a client has left out, or given another value. */
export function differingHeader(expected: HeaderValues, received: Readonly<JsonObject>): string | undefined {
  return Object.keys(expected).find((header) => {
    const [wanted, sent] = [expected[header], received[header]];
    const text = typeof sent === "string" ? decode(sent) : undefined;
    return typeof wanted === "number" ? !text || Number(text) !== wanted : text !== wanted;
  });
}

/** Only valid annotations, which are reached through `properties` alone. */
function findMirrored(schema: unknown, path: string[]): MirroredArgument[] {
  if (!isObject(schema)) return [];
  const { [ANNOTATION]: header, type, properties } = schema;
  const isPrimitive = [type].flat().every((name) => MIRRORED_TYPES.includes(name));
  if (typeof header === "string" && TOKEN.test(header) && isPrimitive) return [{ header: header.toLowerCase(), path }];
  return Object.entries(fieldsOf(properties)).flatMap(([key, child]) => findMirrored(child, [...path, key]));
}

/** Counts valid and invalid annotations alike. An object under that key is no annotation, but a property so named. */
function countAnnotations(node: unknown): number {
  if (!isObject(node) && !Array.isArray(node)) return 0;
  const own = isObject(node) && ANNOTATION in node && !isObject(node[ANNOTATION]) ? 1 : 0;
  return Object.values(node).reduce((sum: number, child) => sum + countAnnotations(child), own);
}

function valuesOf(mirrored: readonly MirroredArgument[], args: unknown): HeaderValues {
  const values: HeaderValues = {};
  for (const { header, path } of mirrored) {
    const value = path.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), args);
    if (isNumber(value)) values[`mcp-param-${header}`] = value.valueOf();
    else if (typeof value === "string" || typeof value === "boolean") values[`mcp-param-${header}`] = String(value);
  }
  return values;
}

function decode(text: string): string | undefined {
  const encoded = ENCODED_VALUE.exec(text)?.[1];
  if (encoded === undefined) return text;
  const bytes = Buffer.from(encoded, "base64");
  // Node skips what is not base64, where a gateway in front might not.
  return bytes.toString("base64") === encoded ? bytes.toString() : undefined;
}

function encode(text: string): string {
  return PLAIN_VALUE.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
