import { homedir } from "node:os";
import { type Call, newCallId } from "../guard/message.js";
import { callsOf } from "../hooks/calls.js";
import { HOOK_CLIENTS } from "../hooks/table.js";
import { splitToolName } from "../util/tool-name.js";

/** What a hook would make of a call to a client's own tool, such as `claude-code__Bash`. Undefined for any other tool. */
export function builtInCalls(name: string, args: unknown, cwd: string): Call[] | undefined {
  const { server, tool } = splitToolName(name);
  const client = HOOK_CLIENTS.find(({ id }) => id === server);
  const event = { phase: "call", sessionId: undefined, cwd, tool, input: args } as const;
  return client && callsOf(client, event, { id: newCallId(), startedAt: Date.now(), cwd, server: undefined });
}

/** A call to a server that is not running. With no schema, its arguments are classified by their names and values. */
export function serverCall(name: string, args: unknown, cwd: string): Call {
  const { server, tool } = splitToolName(name);
  const paths = { home: homedir(), bases: [cwd], local: "likely" } as const;
  return { id: newCallId(), server, tool, args, definition: { name: tool }, paths };
}
