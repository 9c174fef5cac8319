import type { LiveConfig } from "../config/live.js";
import { ControlWatcher } from "./controls.js";
import { Guard } from "./guard.js";
import { repairMaskedFiles } from "./secret-files.js";
import { createSession } from "./session.js";
import { SessionLog, type SessionLogOptions } from "./session-log.js";

/** A guard whose rules follow a config file. Its front end polls `controls` and `repairFiles`. */
export interface LiveGuard {
  readonly guard: Guard;
  readonly controls: ControlWatcher;
  /** Puts back any key whose placeholder has reached its file. Called every so often, and a last time on exit. */
  repairFiles(isLast: boolean): void;
}

/** Assembles the usual guard: a new session, and rules that follow the config. */
export function openGuard(config: LiveConfig, logOptions: SessionLogOptions): LiveGuard {
  const controls = new ControlWatcher(config);
  const log = new SessionLog(logOptions);
  const session = createSession((summary) => log.warn({ event: "state_damaged", summary }));
  const guard = new Guard({ controls, session, log });
  controls.onChange((change) => {
    if (change.event === "config_applied") guard.log.event(change);
    else guard.warn(change.event, change.summary);
  });
  const repairFiles = (isLast: boolean): void => {
    for (const event of repairMaskedFiles({ rules: controls.rules, session }, isLast)) {
      log.warn({ ...event, summary: guard.scrub(event.summary) });
    }
  };
  return { guard, controls, repairFiles };
}
