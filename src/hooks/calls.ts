import { hash } from "node:crypto";
import { homedir } from "node:os";
import type { Call } from "../guard/message.js";
import type { HookClient, ToolEvent } from "./client.js";
import type { OpenCall } from "./session.js";
import { type BuiltIn, oneStep, TEXT } from "./tools.js";

/** An MCP tool is classified by its name and those of its arguments, since no event carries its schema. */
export function toolOf({ tools }: HookClient, { tool, mcp }: ToolEvent): BuiltIn {
  if (mcp?.tool !== undefined) return oneStep({ name: mcp.tool });
  return (Object.hasOwn(tools, String(tool)) && tools[String(tool)]) || TEXT;
}

/** The event's call as the guard takes it: one, or for a patch one for each file. */
export function callsOf(
  client: HookClient,
  event: ToolEvent,
  { id, cwd, server, isLocal }: Omit<OpenCall, "key">,
): Call[] {
  const tool = toolOf(client, event);
  const mcpTool = event.mcp?.tool;
  const here = tool.keepsFolder || cwd === undefined ? "likely" : "certain";
  const local = mcpTool === undefined ? (event.isRemote ? undefined : here) : isLocal ? "likely" : undefined;
  return tool.stepsOf(event.input).map(({ definition, args }, index) => ({
    id: index === 0 ? id : hash("sha256", `${id} ${index}`).slice(0, id.length),
    server: mcpTool === undefined ? client.id : (server ?? "mcp"),
    tool: mcpTool ?? String(event.tool),
    args,
    definition,
    paths: { home: homedir(), bases: [cwd ?? process.cwd()], local },
    // A server that is not known to be local may well be remote.
    isSink: tool.isSink || local === undefined,
  }));
}
