import type { LiveConfig } from "../config/live.js";
import { ControlWatcher } from "./controls.js";
import { Guard } from "./guard.js";
import { createSession } from "./session.js";
import { SessionLog, type SessionLogOptions } from "./session-log.js";

/** A guard whose rules follow a config file. Its front end polls `controls`. */
export interface LiveGuard {
  readonly guard: Guard;
  readonly controls: ControlWatcher;
}

/** Assembles the usual guard: a new session, and rules that follow the config. */
export function openGuard(config: LiveConfig, logOptions: SessionLogOptions): LiveGuard {
  const controls = new ControlWatcher(config);
  const guard = new Guard({ controls, session: createSession(), log: new SessionLog(logOptions) });
  controls.onChange((change) => {
    if (change.event === "config_applied") guard.log.event(change);
    else guard.warn(change.event, change.summary);
  });
  return { guard, controls };
}
