import * as z from "zod/mini";

export const text = z.string().check(z.minLength(1));
export const count = z.int().check(z.gte(1));
export const seconds = z.number().check(z.gt(0), z.lte(86_400));

export function list<Item extends z.ZodMiniType>(item: Item, fallback: z.output<Item>[] = []) {
  return z._default(z.array(item), () => [...fallback]);
}

/** A group of keys that may be left out whole. */
export function section<Shape extends z.core.$ZodShape>(shape: Shape) {
  const object = z.strictObject(shape);
  return z.prefault(object, {} as z.input<typeof object>);
}

/** The description reaches editors through the JSON Schema. */
export function described<Schema extends z.ZodMiniType>(schema: Schema, description: string): Schema {
  z.globalRegistry.add(schema, { description });
  return schema;
}
