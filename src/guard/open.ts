import type { LiveConfig } from "../config/live.js";
import { type ControlChange, ControlWatcher } from "./controls.js";
import type { Guard } from "./guard.js";
import { JoinedGuard } from "./joined-guard.js";
import { repairMaskedFiles } from "./masked-files.js";
import { createSession, type SessionState } from "./session.js";
import { SessionLog, type SessionLogOptions } from "./session-log.js";

/** How often a front end polls its guard. */
export const POLL_MS = 200;
const MAX_LOOSENED_LISTED = 50;

/** A guard whose rules follow a config file. Its front end polls `controls` and `repairFiles`. */
export interface LiveGuard {
  readonly guard: Guard;
  readonly controls: ControlWatcher;
  readonly session: SessionState;
  /** Puts back any key whose placeholder has reached its file. Called every so often, and a last time on exit. */
  repairFiles(isLast: boolean): void;
}

/** Assembles the usual guard: a new session, and rules that follow the config. */
export function openGuard(config: LiveConfig, logOptions: SessionLogOptions): LiveGuard {
  const controls = new ControlWatcher(config);
  const log = new SessionLog(logOptions);
  const session = createSession((summary) => log.warn({ event: "state_damaged", summary }));
  const guard = new JoinedGuard({ controls, session, log });
  controls.onChange((change) => logChange(change, guard));
  const repairFiles = (isLast: boolean): void => {
    for (const event of repairMaskedFiles({ rules: controls.rules, session }, isLast)) {
      log.warn({ ...event, summary: guard.scrub(event.summary) });
    }
  };
  return { guard, controls, session, repairFiles };
}

function logChange({ event, summary, loosened }: ControlChange, guard: Guard): void {
  if (loosened === undefined) guard.warn(event, summary);
  else if (loosened.length === 0) guard.log.event({ event, summary, details: { config_hash: guard.config.hash } });
  else {
    const listed = loosened.slice(0, MAX_LOOSENED_LISTED).map((sentence) => guard.scrub(sentence));
    if (loosened.length > listed.length) listed.push(`and ${loosened.length - listed.length} more`);
    guard.log.warn({
      event,
      summary: guard.scrub(`${summary}, and is looser: ${listed.join("; ")}`),
      details: { config_hash: guard.config.hash, loosened: listed },
      isWarning: true,
    });
  }
}
