import { AuditLog } from "./audit/writer.js";
import { LiveConfig } from "./config/live.js";
import { openGuard } from "./guard/open.js";
import { GuardProxy } from "./proxy/proxy.js";
import { linkedPair } from "./wire/linked-pair.js";
import { METHOD_NOT_FOUND } from "./wire/message.js";
import { Peer } from "./wire/peer.js";

export { type HookOptions, type Hooks, openHooks } from "./hooks/in-process.js";

export interface SessionOptions {
  /** The path of an `agent-guard.yaml`. */
  readonly config: string;
  /** Overrides the config's `audit.path`. */
  readonly log?: string;
  readonly runId?: string;
  /** Receives the guard's messages and the servers' stderr. By default they are dropped. */
  onMessage?(speaker: string, line: string): void;
}

export interface Tool {
  readonly name: string;
  readonly [field: string]: unknown;
}

export interface ToolResult {
  readonly content: readonly { readonly type: string; readonly text?: string }[];
  readonly isError?: boolean;
  readonly [field: string]: unknown;
}

/** The guard of `agent-guard run`, inside your own process. */
export interface Session {
  readonly logPath: string;
  listTools(): Promise<Tool[]>;
  /** A blocked call gives a result with `isError`. A protocol error, such as an unknown tool, rejects. */
  callTool(name: string, args?: Record<string, unknown>): Promise<ToolResult>;
  /** Stops the servers. */
  close(): Promise<void>;
}

/** Loads a config; its servers start with the first request. Throws if the config has mistakes. */
export function openSession({ config: file, log: logPath, runId, onMessage = () => {} }: SessionOptions): Session {
  const config = new LiveConfig(file, logPath);
  const log = new AuditLog(config.current.audit);
  const [near, far] = linkedPair();
  const live = openGuard(config, { audit: log, runId, stderr: (line) => onMessage("agent-guard", line) });
  const proxy = new GuardProxy({ ...live, client: far, serverOutput: onMessage });
  live.controls.onChange(proxy.obey);
  const peer = new Peer(near, {
    name: "The guard",
    request: () => METHOD_NOT_FOUND,
  });

  const request = async (method: string, params: Record<string, unknown>): Promise<Record<string, unknown>> => {
    const reply = await peer.request(method, params);
    if ("error" in reply) throw new Error(reply.error.message, { cause: reply.error });
    return reply.result;
  };
  return {
    logPath: config.current.audit.path,
    listTools: async () => (await request("tools/list", {})).tools as Tool[],
    callTool: async (name, args = {}) => (await request("tools/call", { name, arguments: args })) as ToolResult,
    close: () => proxy.stop().then(() => log.close()),
  };
}
