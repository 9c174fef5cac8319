import { isScalar } from "../../util/json-value.js";

export type Schema = Readonly<Record<string, unknown>>;

/** Every schema that may describe a value, with references and `anyOf`, `oneOf` and `allOf` opened up. */
export function alternativesOf(schemas: readonly unknown[], root: unknown): Schema[] {
  const found = new Set<Schema>();
  const pending = [...schemas];
  for (const schema of pending) {
    if (!hasMembers(schema) || found.has(schema)) continue;
    found.add(schema);
    if (typeof schema.$ref === "string") pending.push(follow(schema.$ref, root));
    for (const inner of [schema.anyOf, schema.oneOf, schema.allOf].flat()) pending.push(inner);
  }
  return [...found];
}

export function propertyNames(schemas: readonly Schema[]): string[] {
  return [...new Set(schemas.flatMap(({ properties }) => (hasMembers(properties) ? Object.keys(properties) : [])))];
}

export function propertySchemas(schemas: readonly Schema[], key: string): unknown[] {
  return schemas.map((schema) => member(schema.properties, key) ?? schema.additionalProperties);
}

export function itemSchemas(schemas: readonly Schema[]): unknown[] {
  return schemas.flatMap((schema) => [schema.items, schema.prefixItems].flat());
}

/** The strings that `enum` and `const` list. */
export function choicesOf(schemas: readonly Schema[]): Set<unknown> {
  const choices = schemas.flatMap((schema) => [schema.enum, schema.const].flat());
  return new Set(choices.filter((choice) => typeof choice === "string"));
}

/** The first value of a keyword among the alternatives, preferring those that take any string. */
export function keywordOf(schemas: readonly Schema[], keyword: "description" | "format"): string {
  return (
    [...schemas.filter(takesAnyString), ...schemas]
      .map((schema) => schema[keyword])
      .find((value) => typeof value === "string") ?? ""
  );
}

/** True if the schema lets in strings other than its listed choices. */
export function takesAnyString(schema: Schema): boolean {
  return [schema.type].flat().includes("string") && schema.enum === undefined && schema.const === undefined;
}

function follow(reference: string, root: unknown): unknown {
  const keys = reference.split("/").map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  return keys[0] === "#" ? keys.slice(1).reduce(member, root) : undefined;
}

function member(holder: unknown, key: string): unknown {
  return hasMembers(holder) && Object.hasOwn(holder, key) ? holder[key] : undefined;
}

/** Lists count too: a `$ref` may lead through one, as in `#/anyOf/0`. */
function hasMembers(value: unknown): value is Schema {
  return !isScalar(value);
}
