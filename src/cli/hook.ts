import { AuditLog } from "../audit/writer.js";
import { ControlWatcher } from "../guard/controls.js";
import { Guard } from "../guard/guard.js";
import { createSession } from "../guard/session.js";
import { SessionLog } from "../guard/session-log.js";
import { hasParsedConfig, parseConfigOnce } from "../hooks/cached-config.js";
import { failureOf, type HookClient, type HookReply } from "../hooks/client.js";
import { openHookConfig } from "../hooks/config.js";
import { HookFrontEnd } from "../hooks/front-end.js";
import { breakdownText } from "../hooks/notes.js";
import type { GuardOfProcess } from "../hooks/session.js";
import { hookClient, senderOf } from "../hooks/table.js";
import { attempt } from "../util/errors.js";
import { isObject } from "../util/json-value.js";
import { parseJson, stringifyJson } from "../wire/json.js";
import { readInput, writeLine } from "./hook-io.js";

/**
 * Answers the one event on stdin. Most clients run a call whose hook crashes, so every failure is a refusal.
 * True if this run was like most, so that what V8 has compiled for it is worth keeping.
 */
export async function hook(args: string[]): Promise<boolean> {
  let client: HookClient | undefined;
  let audit: AuditLog | undefined;
  let reply: HookReply;
  try {
    client = hookClient(args[0] ?? "");
    const file = configIn(args.slice(1));
    const text = readInput()
      .toString()
      .replace(/^\ufeff/, "");
    const event = attempt(() => parseJson(text));
    const sender = isObject(event) ? senderOf(event, client) : client;
    const open = (): GuardOfProcess => {
      const config = openHookConfig(sender as HookClient, file, parseConfigOnce);
      audit = new AuditLog(config.current.audit);
      return guardForOneEvent(new ControlWatcher(config), audit);
    };
    reply = sender ? await new HookFrontEnd(open).answer(sender, event) : { json: {} };
    await audit?.close({ flush: false });
  } catch (error) {
    reply = client ? failureOf(client, breakdownText(error)) : { stderr: breakdownText(error), status: 2 };
  }
  if (reply.json) writeLine(1, stringifyJson(reply.json));
  if (reply.stderr) writeLine(2, reply.stderr);
  process.exitCode = reply.status;
  return audit !== undefined && !hasParsedConfig();
}

function configIn(args: readonly string[]): string | undefined {
  const [option, file, ...rest] = args.flatMap((word) =>
    word.startsWith("--config=") ? ["--config", word.slice("--config=".length)] : word,
  );
  if (option === undefined || (option === "--config" && file !== undefined && rest.length === 0)) return file;
  throw new Error(`A hook takes only --config FILE after its client, not ${args.join(" ")}.`);
}

/** It logs no change of the controls, since to a new process everything is one. A client may take stderr for an answer. */
function guardForOneEvent(controls: ControlWatcher, audit: AuditLog): GuardOfProcess {
  const log = new SessionLog({ audit, runId: process.env.AGENT_GUARD_RUN_ID || undefined, stderr: () => {} });
  const session = createSession((summary) => log.warn({ event: "state_damaged", summary }));
  session.memory.loadsOnDemand = true;
  return { controls, session, guard: new Guard({ controls, session, log }) };
}
