import type { EventFacts } from "../audit/event.js";
import type { LiveConfig } from "../config/live.js";
import { loosenedBy } from "../config/loosened.js";
import type { Config } from "../config/schema.js";
import { KillFlag } from "../state/kill-flag.js";
import { dropOldest, touch } from "../taint/recent.js";
import { attempt } from "../util/errors.js";
import type { LayerFile } from "./layers/files.js";
import { FolderControls } from "./layers/folder-controls.js";
import type { LiveLayer } from "./layers/live-layer.js";
import type { Message } from "./message.js";
import type { Ruleset } from "./ruleset.js";
import type { Cause } from "./verdict.js";

const MAX_FOLDERS = 32;

/** What the user, their organisation and their project have set. */
export interface Controls {
  readonly rules: Ruleset;
  /** Set while the kill switch is on, or a layer cannot be used. */
  readonly halt?: Cause | undefined;
  /** For a front end whose messages come from several projects. */
  for?(message: Message): Controls;
}

/** A change, as the event that records it. Its text is not masked yet. */
export interface ControlChange extends EventFacts {
  /** For an edit of the config: how it lets more through. */
  readonly loosened?: readonly string[];
}

/** Keeps the controls in step with every layer's file and the kill flag, for a guard that keeps running. */
export class ControlWatcher implements Controls {
  readonly #config: LiveConfig;
  readonly #killFlag = new KillFlag();
  readonly #listeners = new Set<(change: ControlChange) => void>();
  readonly #folder: string;
  readonly #here: FolderControls;
  readonly #elsewhere = new Map<string, FolderControls>();
  #killed: Cause | undefined;
  #isSwitchOn = false;
  /** What was found before anyone could listen. */
  #unreported: ControlChange[];

  /** `folder` says which project it is in. */
  constructor(config: LiveConfig, folder = attempt(() => process.cwd()) ?? "/") {
    this.#config = config;
    this.#folder = folder;
    this.#here = new FolderControls(folder, config);
    this.#unreported = [...warningsOf(config.current), ...this.#here.refresh()];
  }

  get rules(): Ruleset {
    return this.#here.rules;
  }

  get halt(): Cause | undefined {
    return this.#killed ?? this.#here.halt;
  }

  get layers(): readonly LiveLayer[] {
    return this.#here.layers;
  }

  /** The controls in another folder as they are now, with those of a project that the session was in `earlier`. */
  in(folder = this.#folder, earlier?: LayerFile): Controls {
    const hasEarlier = !earlier || this.layers.some(({ file }) => file.path === earlier.path);
    if (folder === this.#folder && hasEarlier) return this;
    const key = JSON.stringify([folder, earlier?.path]);
    const there = this.#elsewhere.get(key) ?? new FolderControls(folder, this.#config, earlier);
    touch(this.#elsewhere, key, there);
    dropOldest(this.#elsewhere, () => this.#elsewhere.size > MAX_FOLDERS);
    for (const change of there.refresh()) this.#emit(change);
    return { rules: there.rules, halt: this.#killed ?? there.halt };
  }

  onChange(listener: (change: ControlChange) => void): void {
    this.#listeners.add(listener);
  }

  /** Cheap enough to run before every call, so that the very next one obeys an edit or the kill switch. */
  poll(): void {
    const changes = [...this.#unreported, ...this.#refreshConfig(), ...this.#here.refresh(), ...this.#refreshSwitch()];
    this.#unreported = [];
    for (const change of changes) this.#emit(change);
  }

  #refreshConfig(): ControlChange[] {
    const before = this.#config.current;
    const change = this.#config.refresh();
    if (change?.kind === "rejected") {
      const summary = `the edited config has mistakes, so the last good one stays: ${change.reason}`;
      return [{ event: "config_rejected", summary }];
    }
    if (change?.kind !== "applied") return [];
    const { current, needsRestart } = this.#config;
    const changes: ControlChange[] = [
      { event: "config_applied", summary: "the edited config is in force", loosened: loosenedBy(before, current) },
      ...warningsOf(current),
    ];
    const summary = `a restart is needed for the edit to ${needsRestart.join(" and ")}`;
    return needsRestart.length > 0 ? [...changes, { event: "config_needs_restart", summary }] : changes;
  }

  #refreshSwitch(): ControlChange[] {
    const rule = this.#killFlag.isSet ? "global" : this.#config.current.kill_switch ? "config" : undefined;
    this.#killed = rule && { type: "kill_switch", rule, why: "The user has halted all calls." };
    const by = rule ?? this.rules.floors.find(({ config }) => config.kill_switch)?.config.layer;
    if ((by !== undefined) === this.#isSwitchOn) return [];
    this.#isSwitchOn = by !== undefined;
    return by
      ? [{ event: "kill_switch_on", summary: `the kill switch is on (${by}): every call is refused` }]
      : [{ event: "kill_switch_off", summary: "the kill switch is off" }];
  }

  #emit(change: ControlChange): void {
    for (const listener of this.#listeners) listener(change);
  }
}

function warningsOf({ warnings }: Config): ControlChange[] {
  return warnings.map((summary) => ({ event: "config_applied", summary }));
}
