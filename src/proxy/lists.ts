import * as z from "zod/mini";
import { isNumber, type JsonObject } from "../util/json-value.js";

/** A tool, prompt, resource or template, with every field that its server gave it. */
export type Definition = JsonObject & { readonly name: string };

/** Far more than any client shows. A name is repeated in every record of its tool. */
const MAX_NAME_CHARS = 1000;

// Clients reject a whole list for one entry that breaks these shapes, which would cost every server its entries.
const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const number = z.custom(isNumber);
const anyObject = z.looseObject({});

const common = {
  name: z.string().check(z.minLength(1), z.maxLength(MAX_NAME_CHARS)),
  title: text,
  description: text,
  icons: z.optional(
    z.array(
      z.looseObject({
        src: z.string(),
        mimeType: text,
        sizes: z.optional(z.array(z.string())),
        theme: z.optional(z.enum(["light", "dark"])),
      }),
    ),
  ),
  _meta: z.optional(anyObject),
};

export const objectSchemaShape = z.looseObject({
  type: z.literal("object"),
  properties: z.optional(z.record(z.string(), anyObject)),
  required: z.optional(z.array(z.string())),
});

const tool = z.looseObject({
  ...common,
  inputSchema: objectSchemaShape,
  annotations: z.optional(
    z.looseObject({
      title: text,
      readOnlyHint: flag,
      destructiveHint: flag,
      idempotentHint: flag,
      openWorldHint: flag,
    }),
  ),
  execution: z.optional(z.looseObject({ taskSupport: z.optional(z.enum(["required", "optional", "forbidden"])) })),
});

const prompt = z.looseObject({
  ...common,
  arguments: z.optional(z.array(z.looseObject({ name: z.string(), description: text, required: flag }))),
});

const annotations = z.looseObject({
  audience: z.optional(z.array(z.enum(["user", "assistant"]))),
  priority: z.optional(number.check(z.refine((value) => Number(value) >= 0 && Number(value) <= 1))),
  lastModified: z.optional(z.iso.datetime({ offset: true })),
});

const content = {
  ...common,
  name: z.string(),
  mimeType: text,
  size: z.optional(number),
  annotations: z.optional(annotations),
};

/** The four lists, by the key that holds each in its result. `id` is the field that tells entries apart. */
export const LISTS = {
  tools: { method: "tools/list", capability: "tools", id: "name", shape: tool },
  prompts: { method: "prompts/list", capability: "prompts", id: "name", shape: prompt },
  resources: {
    method: "resources/list",
    capability: "resources",
    id: "uri",
    shape: z.looseObject({ ...content, uri: z.string() }),
  },
  resourceTemplates: {
    method: "resources/templates/list",
    capability: "resources",
    id: "uriTemplate",
    shape: z.looseObject({ ...content, uriTemplate: z.string() }),
  },
} as const;

export type ListKind = keyof typeof LISTS;

export const LIST_KINDS = Object.keys(LISTS) as ListKind[];

export function changeNotification(kind: ListKind): string {
  return `notifications/${LISTS[kind].capability}/list_changed`;
}

/** Names the first field that clients would reject, if there is one. */
export function malformedField(kind: ListKind, item: unknown): string | undefined {
  const [issue] = z.safeParse(LISTS[kind].shape, item).error?.issues ?? [];
  return issue && (issue.path.join(".") || "form");
}
