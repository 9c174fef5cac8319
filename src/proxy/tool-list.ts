import type { TrySave } from "../guard/pinning.js";
import type { Catalogue } from "./catalogue.js";
import type { ClientQuirks } from "./client-quirks.js";
import { includeLateTools } from "./late-tools.js";
import type { Definition } from "./lists.js";

/** The catalogue's tools, as one client needs them. */
export async function listTools(
  catalogue: Catalogue,
  quirks: ClientQuirks,
  trySave: TrySave,
): Promise<readonly Definition[]> {
  const { onlyListWaitMs, searchesByWord } = quirks;
  const deadline = performance.now() + (onlyListWaitMs ?? 0);
  const tools = await catalogue.list(
    "tools",
    onlyListWaitMs === undefined ? undefined : (backend) => includeLateTools(backend, deadline, trySave),
  );
  return searchesByWord ? tools.map((tool) => withOwnName(tool, catalogue)) : tools;
}

function withOwnName(tool: Definition, catalogue: Catalogue): Definition {
  const [listed] = catalogue.owners("tools", tool.name);
  if (!listed?.verdict.allowed || listed.id === tool.name) return tool;
  const naming = `This is ${listed.verdict.body.name} of the server ${listed.backend.name}.`;
  return { ...tool, description: tool.description ? `${tool.description}\n\n${naming}` : naming };
}
