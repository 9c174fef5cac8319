import type { ServerConfig } from "../config/servers.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import type { Guard } from "../guard/guard.js";
import { headline, type Verdict } from "../guard/verdict.js";
import { isObject } from "../util/json-value.js";
import { fullToolName } from "../util/tool-name.js";
import { type Definition, LISTS, type ListKind, malformedField } from "./lists.js";
import { isUsableOutputSchema } from "./output-schema.js";

/** One definition, and whether the client may see it. */
export interface Entry {
  /** Its name, URI or template on its own server. */
  readonly id: string;
  readonly verdict: Verdict<Definition>;
}

export interface Vetter {
  readonly config: ServerConfig;
  readonly guard: Guard;
  /** `text` completes "the server ...". */
  problem(text: string): void;
}

/** Drops, one by one, what is malformed, repeated or filtered out, and puts the rest before the guard. */
export async function vet(kind: ListKind, items: readonly unknown[], vetter: Vetter): Promise<Entry[]> {
  const { config, guard } = vetter;
  const { id, method } = LISTS[kind];
  const sound = wellFormed(kind, items, vetter);
  const definitions =
    kind === "tools"
      ? await Promise.all(offeredTools(sound, config).map((tool) => withUsableOutput(tool, vetter)))
      : sound;
  const verdicts =
    kind === "tools"
      ? await guard.checkTools(config.name, definitions)
      : await Promise.all(
          definitions.map((definition) => guard.checkDefinition({ server: config.name, method }, definition)),
        );
  return verdicts.map((verdict, index) => {
    const entry = { id: String(definitions[index]?.[id]), verdict };
    if (!verdict.allowed) vetter.problem(`has "${entry.id}" hidden from ${method}. ${headline(verdict)}`);
    return entry;
  });
}

function wellFormed(kind: ListKind, items: readonly unknown[], { problem }: Vetter): Definition[] {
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

async function withUsableOutput(tool: Definition, { problem }: Vetter): Promise<Definition> {
  const { outputSchema, ...rest } = tool;
  if (outputSchema === undefined || (await isUsableOutputSchema(outputSchema))) return tool;
  problem(`gave "${tool.name}" an outputSchema that clients cannot use, so the tool is listed without it`);
  return rest;
}
