import * as z from "zod/mini";

export const text = z.string().check(z.minLength(1));
export const count = z.int().check(z.gte(1));
export const seconds = z.number().check(z.gt(0), z.lte(86_400));

/** One of a few words, in any letter case. */
export function oneOf<const Words extends readonly [string, ...string[]]>(words: Words) {
  return z.pipe(
    z.transform((value) => (typeof value === "string" ? value.toLowerCase() : value)),
    z.enum(words),
  );
}

/** Takes YAML 1.1's `yes`, `no`, `on` and `off` too, as Python's parser does. */
export function flag(fallback: boolean) {
  const read = (value: unknown): unknown =>
    typeof value === "string" && /^(?:true|yes|on|false|no|off)$/i.test(value)
      ? /^(?:true|yes|on)$/i.test(value)
      : value;
  return z._default(z.pipe(z.transform(read), z.boolean()), fallback);
}

export function list<Item extends z.ZodMiniType>(item: Item, fallback: z.output<Item>[] = []) {
  return z._default(orEmpty(z.array(item), fallback), () => [...fallback]);
}

/** A group of keys that may be left out whole. */
export function section<Shape extends z.core.$ZodShape>(shape: Shape) {
  return z.prefault(orEmpty(z.strictObject(shape), {}), {});
}

/** A key whose entries are all commented out is null in YAML. It counts as absent. */
export function orEmpty<Output>(schema: z.ZodMiniType<Output>, absent: unknown): z.ZodMiniType<Output> {
  return z.pipe(
    z.transform((value) => value ?? absent),
    schema,
  );
}

/** The description reaches editors through the JSON Schema. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}
