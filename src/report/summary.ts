import type { Verdict } from "../audit/record.js";
import { type Call, isCall, knowsAccess, type Outcome, outcomeOf, pathsOf, wouldBeBlocked } from "./calls.js";
import { isRoutine } from "./events.js";
import { Latest } from "./latest.js";
import { type LoggedLeak, leaksOf } from "./leaks.js";
import { Tally } from "./tally.js";

const MAX_LISTED = 1000;

/** What a set of calls adds up to. The terminal, the JSON and the page all count with this. */
export class Summary {
  calls = 0;
  /** Milliseconds since 1970. `from` is greater than `to` until a call with a valid time has been added. */
  readonly period = { from: Number.POSITIVE_INFINITY, to: Number.NEGATIVE_INFINITY };
  readonly verdicts: Record<Verdict, number> = { allowed: 0, warned: 0, blocked: 0, error: 0 };
  readonly outcomes: Record<Outcome, number> = { completed: 0, failed: 0, withheld: 0, unanswered: 0, refused: 0 };
  readonly sessions = new Tally();
  readonly clients = new Tally();
  readonly tools = new Tally();
  readonly detections = new Tally();
  readonly paths = new Tally();
  readonly hosts = new Tally();
  readonly commands = new Tally();
  readonly tables = new Tally();
  readonly blocks = new Latest<Call>(MAX_LISTED);
  readonly wouldBlock = new Latest<Call>(MAX_LISTED);
  readonly leaks = new Latest<LoggedLeak>(MAX_LISTED);
  /** All but the starts and ends of runs. */
  readonly events = new Latest<Call>(MAX_LISTED);
  /** Findings outside any call, by detection. */
  readonly noticed = new Tally();

  /** Hidden tools and dropped notifications. */
  get blocksOutsideCalls(): number {
    return this.blocks.total - this.verdicts.blocked;
  }

  /** `time` is that of `call.ts`, for a caller that has it at hand. */
  add(call: Call, time = Date.parse(call.ts)): void {
    if (call.phase === "event") {
      if (!isRoutine(call)) this.events.add(call);
      return;
    }
    if (isCall(call)) this.#count(call, time);
    if (call.verdict === "blocked") this.blocks.add(call);
    if (call.detections.length > 0) this.#addFindings(call);
  }

  #count(call: Call, time: number): void {
    const outcome = outcomeOf(call);
    this.calls++;
    this.verdicts[call.verdict]++;
    this.outcomes[outcome]++;
    this.sessions.add(call.session_id);
    this.tools.add(call.tool);
    if (call.client !== undefined) this.clients.add(call.client);
    if (time < this.period.from) this.period.from = time;
    if (time > this.period.to) this.period.to = time;
    if (outcome !== "refused") this.#addTargets(call);
  }

  #addTargets(call: Call): void {
    const { paths, writes, hosts, commands, tables } = call.targets;
    if (knowsAccess(call)) {
      this.paths.addAll(pathsOf(call, "read"), "read");
      this.paths.addAll(writes, "write");
    } else this.paths.addAll(paths);
    this.hosts.addAll(hosts);
    this.commands.addAll(commands);
    this.tables.addAll(tables);
  }

  #addFindings(call: Call): void {
    (isCall(call) ? this.detections : this.noticed).addAll(call.detections.map(({ type }) => type));
    if (wouldBeBlocked(call)) this.wouldBlock.add(call);
    for (const leak of leaksOf(call)) this.leaks.add(leak);
  }
}
