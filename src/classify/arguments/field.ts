import { wordsOf } from "../words.js";
import type { Role } from "./nouns.js";
import { roleOf } from "./role.js";
import {
  alternativesOf,
  choicesOf,
  itemSchemas,
  keywordOf,
  propertyNames,
  propertySchemas,
  type Schema,
} from "./schema.js";
import { type ToolDefinition, type ToolTraits, traitsOf } from "./tool.js";

/** Agents may invent keys without end; only this many are remembered for a tool. */
const MAX_FIELDS = 2000;

const BASE_NAME =
  /\b(?:cwd|pwd|workdir|working|repo|repository|project|root|base|workspace)\b|^(?:dir|directory|folder)\b/;
const BASE_DESCRIPTION = /^path to the (?:git )?repository\b|^(?:the )?working directory\b/i;
const DESTINATION_NAME = /\b(?:destination|dest|dst|to|output|out|new|save)\b/;
const KEY_NAME = /key|identity/;
/** Maps whose keys are data: `env.PATH` is not a path argument, and `headers.Host` is not a destination. */
const FREE_KEYS = /^(?:env|environment|headers|labels|annotations)$/i;

interface Tool {
  readonly traits: ToolTraits;
  readonly schema: unknown;
  fields: number;
}

/** What a field learns from the array or object that holds it. */
interface Inherited {
  readonly role?: Role;
  readonly description?: string;
  readonly isDeclared?: boolean;
}

/** One position in a tool's arguments, such as `edits[].path`. Its role is worked out once and cached. */
export class Field {
  readonly key: string;
  readonly role: Role;
  readonly schemas: readonly Schema[];
  readonly choices: ReadonlySet<unknown>;
  /** False for a key that the schema leaves out. The server may ignore it, so it must never make a call look safer. */
  readonly isDeclared: boolean;
  /** For a path: `base` is where the call's other paths start, and `identity` is a key that only signs in. */
  readonly purpose: "base" | "destination" | "identity" | undefined;
  readonly #tool: Tool;
  readonly #description: string;
  #properties: Map<string, Field> | undefined;
  #item: Field | undefined;

  static root(tool: ToolDefinition): Field {
    return new Field("", [tool.inputSchema], { traits: traitsOf(tool), schema: tool.inputSchema, fields: 0 }, {});
  }

  private constructor(key: string, schemas: readonly unknown[], tool: Tool, inherited: Inherited) {
    this.key = key;
    this.#tool = tool;
    this.schemas = alternativesOf(schemas, tool.schema);
    this.choices = choicesOf(this.schemas);
    this.isDeclared = inherited.isDeclared ?? true;
    const description = keywordOf(this.schemas, "description") || (inherited.description ?? "");
    this.#description = description;
    this.role = inherited.role ?? roleOf({ key, description, format: keywordOf(this.schemas, "format") }, tool.traits);
    this.purpose = this.role === "path" && this.isDeclared ? purposeOf(key, description, tool.traits) : undefined;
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

  /** The items of an array take the array's role, unless that is vague. */
  item(): Field {
    const role = this.role === "unknown" || this.role === "label" ? undefined : this.role;
    const inherited = { role, description: this.#description, isDeclared: this.isDeclared };
    this.#item ??= new Field(this.key, itemSchemas(this.schemas), this.#tool, inherited);
    return this.#item;
  }

  /** True if a key of this map names a file, as in `files: { "src/a.sql": "…" }`. */
  namesFile(key: string): boolean {
    return this.role === "path" && /[./\\]/.test(key);
  }

  #newProperty(key: string): Field {
    const schemas = propertySchemas(this.schemas, key);
    const isDeclared = this.isDeclared && (schemas.some(Boolean) || propertyNames(this.schemas).length === 0);
    const create = (role?: Role): Field => new Field(key, schemas, this.#tool, { role, isDeclared });
    if (FREE_KEYS.test(this.key) || this.namesFile(key)) return create("text");
    const own = create();
    return own.role === "unknown" && this.role === "text" && this.key !== "" ? create("text") : own;
  }
}

function purposeOf(key: string, description: string, tool: ToolTraits): Field["purpose"] {
  const name = wordsOf(key).join(" ");
  if (tool.connects && KEY_NAME.test(name)) return "identity";
  if (DESTINATION_NAME.test(name) && !/. to /.test(name)) return "destination";
  return (BASE_NAME.test(name) && !name.includes("file")) || BASE_DESCRIPTION.test(description) ? "base" : undefined;
}
