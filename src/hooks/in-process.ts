import { AuditLog } from "../audit/writer.js";
import { type LiveGuard, openGuard, POLL_MS } from "../guard/open.js";
import { attempt } from "../util/errors.js";
import type { HookReply } from "./client.js";
import { openHookConfig } from "./config.js";
import { HookFrontEnd } from "./front-end.js";
import { hookClient } from "./table.js";

export interface HookOptions {
  /** As for `agent-guard hook`. */
  readonly client: string;
  readonly config?: string | undefined;
}

/** `agent-guard hook`, inside a client that loads plugins. */
export interface Hooks {
  /** Never rejects: whatever cannot be judged is refused. */
  answer(event: unknown): Promise<HookReply>;
  close(): Promise<void>;
}

/** Like a proxy, it follows edits to its config, and repairs a file to which another program writes a placeholder. */
export function openHooks({ client: id, config: file }: HookOptions): Hooks {
  const client = hookClient(id);
  let audit: AuditLog | undefined;
  let live: LiveGuard | undefined;
  const frontEnd = new HookFrontEnd(() => {
    const config = openHookConfig(client, file);
    audit = new AuditLog(config.current.audit);
    // The terminal is the client's.
    live = openGuard(config, { audit, runId: process.env.AGENT_GUARD_RUN_ID || undefined, stderr: () => {} });
    live.guard.log.nameClient(id);
    return live;
  });
  const timer = setInterval(() => attempt(() => live?.repairFiles(false)), POLL_MS).unref();
  return {
    // The client's own objects may be of any class, and it goes on changing them.
    answer: (event) =>
      frontEnd.answer(
        client,
        attempt(() => JSON.parse(JSON.stringify(event))),
      ),
    async close() {
      clearInterval(timer);
      live?.repairFiles(true);
      await audit?.close();
    },
  };
}
