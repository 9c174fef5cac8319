import type { EventFacts } from "../audit/event.js";
import type { LiveConfig } from "../config/live.js";
import { loosenedBy } from "../config/loosened.js";
import type { FileChange } from "../config/watched-file.js";
import { KillFlag } from "../state/kill-flag.js";
import { compileRuleset, type Ruleset } from "./ruleset.js";
import type { Cause } from "./verdict.js";

/** What the user has set. */
export interface Controls {
  readonly rules: Ruleset;
  /** Set while the kill switch is on. */
  readonly halt?: Cause | undefined;
}

/** A change, as the event that records it. Its text is not masked yet. */
export interface ControlChange extends EventFacts {
  /** For an edit of the config: how it lets more through. */
  readonly loosened?: readonly string[];
}

/** Keeps the controls in step with the config file and the kill flag, for a guard that keeps running. */
export class ControlWatcher implements Controls {
  rules: Ruleset;
  halt: Cause | undefined;

  readonly #config: LiveConfig;
  readonly #killFlag = new KillFlag();
  readonly #listeners = new Set<(change: ControlChange) => void>();

  constructor(config: LiveConfig) {
    this.#config = config;
    this.rules = compileRuleset(config.current);
  }

  onChange(listener: (change: ControlChange) => void): void {
    this.#listeners.add(listener);
  }

  /** Cheap enough to run before every call, so that the very next one obeys an edit or the kill switch. */
  poll(): void {
    const change = this.#config.refresh();
    if (change) this.#takeConfig(change);
    this.#pollKillSwitch();
  }

  #takeConfig(change: FileChange): void {
    const config = this.#config.current;
    const before = this.rules.config;
    // The file may have become a link, whose target must be protected too.
    this.rules = compileRuleset(config);
    if (change.kind === "touched") return;
    if (change.kind === "rejected") {
      const summary = `the edited config has mistakes, so the last good one stays: ${change.reason}`;
      this.#emit({ event: "config_rejected", summary });
      return;
    }
    const loosened = loosenedBy(before, config);
    const { needsRestart } = this.#config;
    this.#emit({ event: "config_applied", summary: "the edited config is in force", loosened });
    if (needsRestart.length > 0) {
      const summary = `a restart is needed for the edit to ${needsRestart.join(" and ")}`;
      this.#emit({ event: "config_needs_restart", summary });
    }
  }

  #pollKillSwitch(): void {
    const rule = this.#killFlag.isSet ? "global" : this.#config.current.kill_switch ? "config" : undefined;
    const wasHalted = this.halt !== undefined;
    this.halt = rule && { type: "kill_switch", rule, why: "The user has halted all calls." };
    if (rule && !wasHalted) {
      this.#emit({ event: "kill_switch_on", summary: `the kill switch is on (${rule}): every call is refused` });
    } else if (!rule && wasHalted) this.#emit({ event: "kill_switch_off", summary: "the kill switch is off" });
  }

  #emit(change: ControlChange): void {
    for (const listener of this.#listeners) listener(change);
  }
}
