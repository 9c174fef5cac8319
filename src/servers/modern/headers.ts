import { isNumber, isObject, type JsonObject } from "../../util/json-value.js";
import type { Reply, Request } from "../../wire/message.js";
import { MODERN_VERSION } from "./revision.js";

const ANNOTATION = "x-mcp-header";
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const PLAIN_VALUE = /^(?!=\?base64\?.*\?=$)(?! )[ -~]+(?<! )$/;
const MIRRORED_TYPES: unknown[] = ["string", "integer", "boolean", "null"];
const NAME_PARAMETERS: Record<string, string> = {
  "tools/call": "name",
  "prompts/get": "name",
  "resources/read": "uri",
};

interface MirroredArgument {
  readonly header: string;
  readonly path: readonly string[];
}

/** Over HTTP, parts of a request are repeated in headers. They are taken from the body as it is finally sent. */
export class MirroredHeaders {
  readonly #argumentsByTool = new Map<unknown, MirroredArgument[]>();

  headersFor({ method, params = {} }: Request): Record<string, string> {
    const headers: Record<string, string> = { "mcp-protocol-version": MODERN_VERSION, "mcp-method": method };
    const name = params[NAME_PARAMETERS[method] as string];
    if (typeof name === "string") headers["mcp-name"] = encode(name);
    if (method !== "tools/call") return headers;
    for (const { header, path } of this.#argumentsByTool.get(name) ?? []) {
      const value = path.reduce((parent, key) => (isObject(parent) ? parent[key] : undefined), params.arguments);
      const text = toText(value);
      if (text !== undefined) headers[`mcp-param-${header}`] = encode(text);
    }
    return headers;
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

/** Only valid annotations, which are reached through `properties` alone. */
function findMirrored(schema: unknown, path: string[]): MirroredArgument[] {
  if (!isObject(schema)) return [];
  const { [ANNOTATION]: header, type, properties } = schema;
  const isPrimitive = [type].flat().every((name) => MIRRORED_TYPES.includes(name));
  if (typeof header === "string" && TOKEN.test(header) && isPrimitive) return [{ header: header.toLowerCase(), path }];
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([key, child]) =>
    findMirrored(child, [...path, key]),
  );
}

/** Counts valid and invalid annotations alike. An object under that key is no annotation, but a property so named. */
function countAnnotations(node: unknown): number {
  if (!isObject(node) && !Array.isArray(node)) return 0;
  const own = isObject(node) && ANNOTATION in node && !isObject(node[ANNOTATION]) ? 1 : 0;
  return Object.values(node).reduce((sum: number, child) => sum + countAnnotations(child), own);
}

function toText(value: unknown): string | undefined {
  if (isNumber(value)) return String(value.valueOf());
  return ["string", "boolean"].includes(typeof value) ? String(value) : undefined;
}

function encode(text: string): string {
  return PLAIN_VALUE.test(text) ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
