import type { RecordedDetection, Verdict } from "../audit/record.js";
import { type Call, wasRefused, wouldBeBlocked } from "./calls.js";
import { Latest } from "./latest.js";
import { Tally } from "./tally.js";

const MAX_LISTED = 1000;

export interface Leak {
  readonly call: Call;
  readonly detection: RecordedDetection;
}

/** What a set of calls adds up to. */
export class Summary {
  calls = 0;
  /** Milliseconds since 1970. `from` is greater than `to` until a call with a valid time has been added. */
  readonly period = { from: Number.POSITIVE_INFINITY, to: Number.NEGATIVE_INFINITY };
  readonly verdicts: Record<Verdict, number> = { allowed: 0, warned: 0, blocked: 0, error: 0 };
  readonly times: Record<Verdict, number[]> = { allowed: [], warned: [], blocked: [], error: [] };
  readonly sessions = new Tally();
  readonly tools = new Tally();
  readonly detections = new Tally();
  readonly paths = new Tally();
  readonly hosts = new Tally();
  readonly commands = new Tally();
  readonly tables = new Tally();
  readonly blocks = new Latest<Call>(MAX_LISTED);
  readonly wouldBlock = new Latest<Call>(MAX_LISTED);
  readonly leaks = new Latest<Leak>(MAX_LISTED);
  /** Findings outside any call, by detection. */
  readonly noticed = new Tally();

  add(call: Call): void {
    if (call.phase !== "notice") this.#count(call);
    if (call.verdict === "blocked") this.blocks.add(call);
    else if (wouldBeBlocked(call)) this.wouldBlock.add(call);
    if (call.detections.length > 0) this.#addFindings(call);
  }

  #count(call: Call): void {
    this.calls++;
    this.verdicts[call.verdict]++;
    this.sessions.add(call.session_id);
    this.tools.add(call.tool);
    const time = Date.parse(call.ts);
    if (!Number.isNaN(time)) this.times[call.verdict].push(time);
    if (time < this.period.from) this.period.from = time;
    if (time > this.period.to) this.period.to = time;
    if (wasRefused(call)) return;
    this.paths.addAll(call.targets.paths);
    this.hosts.addAll(call.targets.hosts);
    this.commands.addAll(call.targets.commands);
    this.tables.addAll(call.targets.tables);
  }

  #addFindings(call: Call): void {
    (call.phase === "notice" ? this.noticed : this.detections).addAll(call.detections.map(({ type }) => type));
    // Several values from one source make one path.
    const sources = new Set<string>();
    for (const detection of call.detections) {
      if (detection.matched_source === undefined || sources.has(detection.matched_source)) continue;
      sources.add(detection.matched_source);
      this.leaks.add({ call, detection });
    }
  }
}
