import { type Role, roleOf } from "./role.js";
import { alternativesOf, choicesOf, itemSchemas, keywordOf, propertySchemas, type Schema } from "./schema.js";
import { type ToolDefinition, type ToolTraits, traitsOf } from "./tool.js";
import { wordsOf } from "./words.js";

/** Agents may invent keys without end; only this many are remembered for a tool. */
const MAX_FIELDS = 2000;

const BASE_NAME =
  /\b(?:cwd|pwd|workdir|working|repo|repository|project|root|base|workspace)\b|^(?:dir|directory|folder)\b/;
const BASE_DESCRIPTION = /^path to the (?:git )?repository\b|^(?:the )?working directory\b/i;
const DESTINATION_NAME = /\b(?:destination|dest|dst|to|output|out|new|save)\b/;
const KEY_NAME = /key|identity/;
/** Maps whose keys are data: `env.PATH` is no path, and `headers.Host` is where no request goes. */
const FREE_KEYS = /^(?:env|environment|headers|labels|annotations)$/i;

interface Tool {
  readonly traits: ToolTraits;
  readonly schema: unknown;
  fields: number;
}

/** One position in a tool's arguments, judged once and remembered. */
export class Field {
  readonly key: string;
  readonly role: Role;
  readonly schemas: readonly Schema[];
  readonly choices: ReadonlySet<unknown>;
  /** For a path: `base` is where the call's other paths start, and `identity` is a key that only signs in. */
  readonly purpose: "base" | "destination" | "identity" | undefined;
  readonly #tool: Tool;
  readonly #description: string;
  #properties: Map<string, Field> | undefined;
  #item: Field | undefined;

  static root(tool: ToolDefinition): Field {
    return new Field("", [tool.inputSchema], { traits: traitsOf(tool), schema: tool.inputSchema, fields: 0 });
  }

  private constructor(key: string, schemas: readonly unknown[], tool: Tool, role?: Role, description = "") {
    this.key = key;
    this.#tool = tool;
    this.schemas = alternativesOf(schemas, tool.schema);
    this.choices = choicesOf(this.schemas);
    this.#description = keywordOf(this.schemas, "description") || description;
    const clues = { key, description: this.#description, format: keywordOf(this.schemas, "format") };
    this.role = role ?? roleOf(clues, tool.traits);
    this.purpose = this.role === "path" ? purposeOf(key, this.#description, tool.traits) : undefined;
  }

  get traits(): ToolTraits {
    return this.#tool.traits;
  }

  property(key: string): Field {
    this.#properties ??= new Map();
    const known = this.#properties.get(key);
    if (known) return known;
    const field = this.#newProperty(key);
    if (this.#tool.fields++ < MAX_FIELDS) this.#properties.set(key, field);
    return field;
  }

  /** The items of an array are what the array is, unless their own schema says more. */
  item(): Field {
    if (this.#item) return this.#item;
    const schemas = itemSchemas(this.schemas);
    const own = new Field(this.key, schemas, this.#tool, undefined, this.#description);
    const inherits = own.role === "unknown" || (this.role !== "unknown" && this.role !== "label");
    this.#item = inherits ? new Field(this.key, schemas, this.#tool, this.role, this.#description) : own;
    return this.#item;
  }

  /** True if a key of this map names a file, as in `files: { "src/a.sql": "…" }`. */
  namesFile(key: string): boolean {
    return this.role === "path" && /[./\\]/.test(key);
  }

  #newProperty(key: string): Field {
    const schemas = propertySchemas(this.schemas, key);
    if (FREE_KEYS.test(this.key) || this.namesFile(key)) return new Field(key, schemas, this.#tool, "text");
    const own = new Field(key, schemas, this.#tool);
    const isContent = this.role === "text" && this.key !== "" && own.role === "unknown";
    return isContent ? new Field(key, schemas, this.#tool, "text") : own;
  }
}

function purposeOf(key: string, description: string, tool: ToolTraits): Field["purpose"] {
  const name = wordsOf(key).join(" ");
  if (tool.connects && KEY_NAME.test(name)) return "identity";
  if (DESTINATION_NAME.test(name) && !/. to /.test(name)) return "destination";
  return BASE_NAME.test(name) || BASE_DESCRIPTION.test(description) ? "base" : undefined;
}
