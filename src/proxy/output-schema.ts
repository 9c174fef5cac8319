import * as z from "zod/mini";
import { isObject } from "../util/json-value.js";
import { stringifyJson } from "../wire/json.js";
import { type Definition, objectSchemaShape } from "./lists.js";
import { withinTimeLimit } from "./time-limit.js";

const TYPES = new Set<unknown>(["string", "number", "integer", "boolean", "object", "array", "null"]);

const isText = (value: unknown): boolean => typeof value === "string";
const isNumber = (value: unknown): boolean => typeof value === "number";
const isListOf = (isItem: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.length > 0 && value.every(isItem);

/** Keywords that every validator takes, as long as their values pass these tests. */
const PLAIN_KEYWORDS = new Map<string, (value: unknown) => boolean>(
  Object.entries({
    $schema: isText,
    title: isText,
    description: isText,
    default: () => true,
    const: () => true,
    enum: isListOf(() => true),
    type: (value) => TYPES.has(value) || isListOf((type) => TYPES.has(type))(value),
    minimum: isNumber,
    maximum: isNumber,
    required: (value) => Array.isArray(value) && value.every(isText),
    properties: (value) => isObject(value) && Object.values(value).every(isPlain),
    additionalProperties: isPlain,
    items: isPlain,
    anyOf: isListOf(isPlain),
    oneOf: isListOf(isPlain),
  }),
);

/** The SDK's client compiles each output schema as it lists tools, and loses the whole list if one fails. */
export async function isUsableOutputSchema(schema: unknown): Promise<boolean> {
  if (!z.safeParse(objectSchemaShape, schema).success) return false;
  return isPlain(schema) || (await compile(schema)) !== undefined;
}

/** A placeholder can break a `format`, `pattern` or length. A client would then throw away the result. */
export async function fitsOutputSchema(schema: unknown, structuredContent: unknown): Promise<boolean> {
  if (isPlain(schema) && !/"(?:enum|const|number|integer)"/.test(JSON.stringify(schema))) return true;
  const validate = await compile(schema);
  return withinTimeLimit(() => validate?.(asClientReads(structuredContent)).valid) === true;
}

// Spares nearly every session the cost of loading a validator.
function isPlain(schema: unknown): boolean {
  if (typeof schema === "boolean") return true;
  return isObject(schema) && Object.entries(schema).every(([keyword, value]) => PLAIN_KEYWORDS.get(keyword)?.(value));
}

async function compile(schema: unknown): Promise<((value: unknown) => { valid: boolean }) | undefined> {
  const { AjvJsonSchemaValidator } = await import("@modelcontextprotocol/sdk/validation/ajv");
  return withinTimeLimit(() => new AjvJsonSchemaValidator().getValidator(asClientReads(schema)));
}

function asClientReads(value: unknown): Record<string, never> {
  return JSON.parse(stringifyJson(value));
}

/** A client compiles all output schemas together, and fails if two of them give one `$id` different meanings. */
export function withoutClashingIds(tools: readonly Definition[]): Definition[] {
  const meanings = new Map<string, string>();
  return tools.map((tool) => {
    const { outputSchema, ...rest } = tool;
    const text = outputSchema === undefined ? "" : stringifyJson(outputSchema);
    const ids = text.match(/"\$id":"[^"]*"/g) ?? [];
    if (ids.some((id) => (meanings.get(id) ?? text) !== text)) return rest;
    for (const id of ids) meanings.set(id, text);
    return tool;
  });
}
