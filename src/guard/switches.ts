import type { AuditEntry, EventName } from "../audit/record.js";
import type { ConfigChange, LiveConfig } from "../config/live.js";
import { KillFlag } from "../state/kill-flag.js";
import { pinsStamp } from "../state/pins.js";
import type { Cause } from "./verdict.js";

export interface SwitchListener {
  /** Tells the user, and the log. */
  report(event: EventName, text: string): void;
  record(event: EventName, text: string, details: AuditEntry["details"]): void;
  halted(): void;
  configChanged(): void;
  pinsChanged(): void;
}

/** Watches what the user can change under a running proxy: the config, the kill flag and approved pins. */
export class Switches {
  /** Why nothing may pass just now, if that is so. */
  halt: Cause | undefined;

  readonly #config: LiveConfig;
  readonly #listener: SwitchListener;
  readonly #killFlag = new KillFlag();
  /** For each server with a tool that waits for `approve`: the stamp of its pins. */
  readonly #awaitedPins = new Map<string, string>();

  constructor(config: LiveConfig, listener: SwitchListener) {
    this.#config = config;
    this.#listener = listener;
  }

  poll(): void {
    const change = this.#config.refresh();
    if (change) this.#takeConfig(change);
    this.#pollKillSwitch();
    for (const [server, stamp] of this.#awaitedPins) {
      if (pinsStamp(this.#config.current.file, server) === stamp) continue;
      this.#awaitedPins.delete(server);
      this.#listener.pinsChanged();
    }
  }

  awaitApproval(server: string): void {
    this.#awaitedPins.set(server, pinsStamp(this.#config.current.file, server));
  }

  #takeConfig(change: ConfigChange): void {
    const listener = this.#listener;
    if (change.kind === "rejected") {
      listener.report(
        "config_rejected",
        `the edited config has mistakes, so the last good one stays: ${change.reason}`,
      );
      return;
    }
    listener.record("config_applied", "the edited config is in force", { config_hash: this.#config.current.hash });
    if (change.needsRestart.length > 0) {
      listener.report(
        "config_needs_restart",
        `a restart is needed for the edit to ${change.needsRestart.join(" and ")}`,
      );
    }
    listener.configChanged();
  }

  #pollKillSwitch(): void {
    const rule = this.#killFlag.isSet ? "global" : this.#config.current.kill_switch ? "config" : undefined;
    const wasHalted = this.halt !== undefined;
    this.halt = rule && { type: "kill_switch", rule, why: "The user has halted all calls." };
    if (rule && !wasHalted) {
      this.#listener.report("kill_switch_on", `the kill switch is on (${rule}): every call is refused`);
      this.#listener.halted();
    } else if (!rule && wasHalted) this.#listener.report("kill_switch_off", "the kill switch is off");
  }
}
