import type { ArgumentKind } from "../types.js";
import { Field } from "./field.js";
import type { Role } from "./nouns.js";
import { itemSchemas, propertyNames, type Schema, takesAnyString } from "./schema.js";
import type { ToolDefinition } from "./tool.js";

interface DescribedArgument {
  readonly name: string;
  readonly kind: ArgumentKind;
}

/** References let a small schema describe endlessly many arguments. */
const MAX_FIELDS = 2000;
const ANY_KEY = "*";

const KIND_BY_ROLE: Readonly<Record<Role, ArgumentKind>> = {
  path: "path",
  command: "command",
  argv: "command",
  sql: "sql",
  url: "url",
  address: "url",
  query: "text",
  label: "text",
  text: "text",
  code: "unclassified",
  unknown: "unclassified",
};

/** The class of each string argument, as far as the schema alone tells. */
export function describeArguments(tool: ToolDefinition): DescribedArgument[] {
  const described: DescribedArgument[] = [];
  let fields = 0;
  const visit = (field: Field, name: string, above: readonly Schema[]): void => {
    if (fields++ > MAX_FIELDS || field.schemas.some((schema) => above.includes(schema))) return;
    if (field.schemas.some(takesAnyString)) described.push({ name, kind: KIND_BY_ROLE[field.role] });
    else if (field.choices.size > 0) described.push({ name, kind: "text" });

    const here = [...above, ...field.schemas];
    const isMap = field.schemas.some((schema) => typeof schema.additionalProperties === "object");
    for (const key of [...propertyNames(field.schemas), ...(isMap ? [ANY_KEY] : [])]) {
      visit(field.property(key), name === "" ? key : `${name}.${key}`, here);
    }
    if (itemSchemas(field.schemas).some(Boolean)) visit(field.item(), `${name}[]`, here);
  };
  visit(Field.root(tool), "", []);
  return described;
}
