import type { ServerConfig } from "../config/servers.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import type { Guard } from "../guard/guard.js";
import { newCallId } from "../guard/message.js";
import type { ToolPinning } from "../guard/pinning.js";
import { headline, type Verdict } from "../guard/verdict.js";
import { isObject } from "../util/json-value.js";
import { fullToolName } from "../util/tool-name.js";
import { MCP_LAYOUT } from "./layout.js";
import { type Definition, LISTS, type ListKind, malformedField } from "./lists.js";
import { isUsableOutputSchema } from "./output-schema.js";

/** One definition, and whether the client may see it. */
export interface JudgedDefinition {
  /** Its name, URI or template on its own server. */
  readonly id: string;
  readonly verdict: Verdict<Definition>;
}

export interface ListSource {
  readonly config: ServerConfig;
  readonly guard: Guard;
  readonly pinning: ToolPinning;
  /** `text` completes "the server ...". */
  problem(text: string): void;
}

/** Drops, one by one, what is malformed, repeated or filtered out, and puts the rest before the guard. */
export async function validate(
  kind: ListKind,
  items: readonly unknown[],
  source: ListSource,
): Promise<JudgedDefinition[]> {
  const { config, guard, pinning } = source;
  const { id, method } = LISTS[kind];
  const sound = wellFormed(kind, kind === "tools" ? items.map(withObjectProperties) : items, source);
  const definitions =
    kind === "tools"
      ? await Promise.all(offeredTools(sound, config).map((tool) => withUsableOutput(tool, source)))
      : sound;
  const judgeDefinition = (body: Definition): Promise<Verdict<Definition>> =>
    guard.judge({
      kind: "definition",
      call: { id: newCallId(), server: config.name, method },
      body,
      layout: MCP_LAYOUT,
    });
  const verdicts =
    kind === "tools"
      ? await pinning.judge(config.name, definitions, MCP_LAYOUT)
      : await Promise.all(definitions.map(judgeDefinition));
  return verdicts.map((verdict, index) => {
    const entry = { id: String(definitions[index]?.[id]), verdict };
    if (!verdict.allowed) source.problem(`has "${entry.id}" hidden from ${method}. ${headline(verdict)}`);
    return entry;
  });
}

/** JSON Schema allows `true` and `false` as a property's schema, but clients reject a list for them. These mean the same. */
function withObjectProperties(tool: unknown): unknown {
  if (!isObject(tool)) return tool;
  const rewritten = { ...tool };
  for (const key of ["inputSchema", "outputSchema"]) {
    const schema = tool[key];
    if (!isObject(schema) || !isObject(schema.properties)) continue;
    const properties = Object.entries(schema.properties).map(([name, value]) => [
      name,
      value === true ? {} : value === false ? { not: {} } : value,
    ]);
    rewritten[key] = { ...schema, properties: Object.fromEntries(properties) };
  }
  return rewritten;
}

function wellFormed(kind: ListKind, items: readonly unknown[], { problem }: ListSource): Definition[] {
  const { id, method } = LISTS[kind];
  const byId = new Map<unknown, Definition>();
  for (const item of items) {
    const field = malformedField(kind, item);
    const identity = isObject(item) && typeof item[id] === "string" ? item[id] : "";
    if (field) problem(`gave "${identity}" a malformed ${field} in ${method}, so it is left out`);
    else if (!byId.has(identity)) byId.set(identity, item as Definition);
  }
  return [...byId.values()];
}

function offeredTools(tools: readonly Definition[], { name: server, tools: filter }: ServerConfig): Definition[] {
  const matcher = (patterns: readonly string[]): ((name: string) => boolean) => {
    const matches = compileWildcards(patterns);
    return (name) => matches(name) || matches(fullToolName(server, name));
  };
  const [isIncluded, isExcluded] = [matcher(filter.include ?? ["*"]), matcher(filter.exclude)];
  // Tasks are not relayed, so a tool that runs only as a task could never be called.
  const needsTasks = ({ execution }: Definition): boolean =>
    isObject(execution) && execution.taskSupport === "required";
  return tools.filter((tool) => isIncluded(tool.name) && !isExcluded(tool.name) && !needsTasks(tool));
}

async function withUsableOutput(tool: Definition, { problem }: ListSource): Promise<Definition> {
  const { outputSchema, ...rest } = tool;
  if (outputSchema === undefined || (await isUsableOutputSchema(outputSchema))) return tool;
  problem(`gave "${tool.name}" an outputSchema that clients cannot use, so the tool is listed without it`);
  return rest;
}
