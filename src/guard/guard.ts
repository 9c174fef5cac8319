import { randomUUID } from "node:crypto";
import type { AuditEntry, EventName } from "../audit/record.js";
import type { ConfigChange, LiveConfig } from "../config/live.js";
import type { Config } from "../config/schema.js";
import { KillFlag } from "../state/kill-flag.js";
import { Approvals, type AskClient } from "./approvals.js";
import {
  type CallShape,
  inspectAnswer,
  inspectCall,
  inspectDeadEnd,
  inspectNotice,
  inspectQuestion,
  inspectResult,
  type Params,
} from "./inspect.js";
import type { Cancellable, Occasion, Outcome } from "./occasion.js";
import { Pinning, pinOf, pinsStamp } from "./pinning.js";
import { type Passed, Pipeline } from "./pipeline.js";
import { type Log, Recorder } from "./recorder.js";
import { compileRuleset } from "./ruleset.js";
import type { Cause, Refused, Verdict } from "./verdict.js";

export interface GuardOptions {
  readonly config: LiveConfig;
  readonly log: Log;
  readonly runId?: string | undefined;
  /** For a look that must leave no trace, such as `check`: pins are compared but not written. */
  readonly readOnly?: boolean;
  /** Tells the user something outside the protocol. The line is masked, but not escaped. */
  say(line: string): void;
}

/** What the guard needs from whoever carries its messages. */
export interface GuardHost {
  readonly askClient: AskClient;
  /** The kill switch went on. */
  halted(): void;
  /** The config or a pin changed, so definitions may now be judged otherwise. */
  rulesChanged(): void;
}

/** A server and one of its tools, or a method such as `resources/read`. */
export type Address = { readonly server: string } & ({ readonly tool: string } | { readonly method: string });

const LINE_CHARS = 1000;
const NAME_CHARS = 200;
const MAX_REMEMBERED_NOTICES = 10_000;

/** The guard as the proxy sees it: one check for each kind of message, and the switches that govern them. */
export class Guard {
  readonly #options: GuardOptions;
  readonly #host: GuardHost;
  readonly #recorder: Recorder;
  readonly #pipeline: Pipeline;
  readonly #killFlag = new KillFlag();
  readonly #recordedNotices = new Set<string>();
  /** For each server with a tool that waits for `approve`: the stamp of its pins. */
  readonly #awaitedPins = new Map<string, string>();
  #halt: Cause | undefined;

  constructor(options: GuardOptions, host: GuardHost) {
    this.#options = options;
    this.#host = host;
    this.#recorder = new Recorder(options.log, options.runId);
    this.#pipeline = new Pipeline(compileRuleset(this.config), {
      recorder: this.#recorder,
      approvals: new Approvals(host.askClient, options.say),
      halt: () => this.#halt,
      // Lists are fetched again and again, and a server may repeat itself without end. Neither may flood the log.
      isNews: ({ scope }, { detections }) => {
        if (detections.length === 0) return false;
        if (this.#recordedNotices.size > MAX_REMEMBERED_NOTICES) this.#recordedNotices.clear();
        return this.#recordedNotices.size < this.#recordedNotices.add(scope + JSON.stringify(detections)).size;
      },
    });
  }

  get config(): Config {
    return this.#options.config.current;
  }

  checkCall(
    address: Address,
    params: Params,
    shape: CallShape,
    cancellation: Cancellable,
  ): Promise<Passed<Params> | Refused> {
    this.poll();
    const occasion = occasionOf("call", address, cancellation);
    return this.#pipeline.judge(occasion, (senses) => inspectCall(params, shape, occasion, senses));
  }

  checkResult<Reply>(call: Passed<Params>, reply: Reply, outcome: Outcome): Promise<Verdict<Reply>> {
    return this.#pipeline.judge({ ...call.occasion, phase: "result", outcome }, (senses) =>
      inspectResult(reply, call.inspection, senses),
    );
  }

  /**
   * Records a request that reaches no server. If its tool is `hidden`, it is refused for the same findings.
   * Otherwise it has simply failed, and the answer is undefined.
   */
  async turnAway(address: Address, params: Params, hidden: Refused | undefined): Promise<Refused | undefined> {
    this.poll();
    if (hidden?.decisions.length === 0) return hidden;
    const outcome = hidden ? undefined : { failed: true, hash: null, durationMs: 0 };
    const named = "tool" in address ? { ...address, tool: this.scrub(address.tool, NAME_CHARS) } : address;
    const occasion = { ...occasionOf("call", named), outcome };
    const findings = hidden?.decisions
      .filter(({ action }) => action === "block")
      .map(({ finding }) => ({ ...finding, argument: undefined }));
    const verdict = await this.#pipeline.judge(occasion, (senses) =>
      inspectDeadEnd(params, findings ?? [], occasion, senses),
    );
    return verdict.allowed ? hidden : verdict;
  }

  /** Sampling or elicitation. */
  checkQuestion(address: Address, params: Params): Promise<Passed<Params> | Refused> {
    this.poll();
    const occasion = occasionOf("call", address);
    return this.#pipeline.judge(occasion, (senses) => inspectQuestion(params, occasion, senses));
  }

  checkAnswer<Reply>(question: Passed<Params>, reply: Reply, outcome: Outcome): Promise<Verdict<Reply>> {
    const occasion: Occasion = { ...question.occasion, phase: "result", outcome };
    return this.#pipeline.judge(occasion, (senses) => inspectAnswer(reply, question.inspection, occasion, senses));
  }

  checkNotification<Message>(address: Address, message: Message): Promise<Verdict<Message>> {
    const occasion = occasionOf("notice", address);
    return this.#pipeline.judge(occasion, (senses) =>
      inspectNotice(message, "prompt_injection_marker", occasion, senses),
    );
  }

  /** A prompt, a resource or a server's instructions. */
  checkDefinition<Message>(address: Address, definition: Message): Promise<Verdict<Message>> {
    const occasion = occasionOf("notice", address);
    return this.#pipeline.judge(occasion, (senses) => inspectNotice(definition, "tool_poisoning", occasion, senses));
  }

  /** Like `checkDefinition`, and each tool is also compared with its pin. Rejects if the pins cannot be read. */
  async checkTools<Tool extends { name: string }>(server: string, tools: readonly Tool[]): Promise<Verdict<Tool>[]> {
    const pinning = new Pinning(this.config.file, server);
    const verdicts = await Promise.all(
      tools.map(async (tool) => {
        const occasion = occasionOf("notice", { server, tool: tool.name });
        const pin = pinOf(tool);
        const verdict = await this.#pipeline.judge(occasion, (senses) => {
          const inspection = inspectNotice(tool, "tool_poisoning", occasion, senses);
          return { ...inspection, findings: [...inspection.findings, ...pinning.changes(tool.name, pin)] };
        });
        pinning.note(tool.name, pin, verdict);
        return verdict;
      }),
    );
    this.keep(() => pinning.save());
    if (pinning.isHolding) this.#awaitedPins.set(server, pinsStamp(this.config.file, server));
    return verdicts;
  }

  isSinkTool(fullName: string): boolean {
    return this.#pipeline.senses.taint.isSinkTool(fullName);
  }

  scrub(text: string, limit = LINE_CHARS): string {
    return this.#pipeline.scrub(text, limit);
  }

  /** Runs a write to the state folder. Its failure is worth a line, but no server's tools. */
  keep(write: () => void): void {
    try {
      if (!this.#options.readOnly) write();
    } catch (error) {
      this.#options.say(`cannot save state: ${(error as Error).message}`);
    }
  }

  record(event: EventName, summary: string, details?: AuditEntry["details"], server?: string): void {
    this.#recorder.event(event, summary, server, details).catch((error: Error) => this.#options.say(error.message));
  }

  /** Says a line and records it. */
  report(event: EventName, text: string, server?: string): void {
    const line = this.scrub(text);
    this.#options.say(line);
    this.record(event, line, undefined, server);
  }

  /** Takes in edits to the config, the kill flag and approved pins. Runs before every call, and on a timer. */
  poll(): void {
    const change = this.#options.config.refresh();
    if (change) this.#takeConfig(change);

    const rule = this.#killFlag.isSet ? "global" : this.config.kill_switch ? "config" : undefined;
    const wasHalted = this.#halt !== undefined;
    this.#halt = rule && { type: "kill_switch", rule, why: "The user has halted all calls." };
    if (rule && !wasHalted) {
      this.report("kill_switch_on", `the kill switch is on (${rule}): every call is refused`);
      this.#host.halted();
    } else if (!rule && wasHalted) this.report("kill_switch_off", "the kill switch is off");

    for (const [server, stamp] of this.#awaitedPins) {
      if (pinsStamp(this.config.file, server) !== stamp && this.#awaitedPins.delete(server)) this.#host.rulesChanged();
    }
  }

  #takeConfig(change: ConfigChange): void {
    if (change.kind === "rejected") {
      this.report("config_rejected", `the edited config has mistakes, so the last good one stays: ${change.reason}`);
      return;
    }
    this.#pipeline.adopt(compileRuleset(this.config));
    this.record("config_applied", "the edited config is in force", { config_hash: this.config.hash });
    if (change.needsRestart.length > 0) {
      this.report("config_needs_restart", `a restart is needed for the edit to ${change.needsRestart.join(" and ")}`);
    }
    this.#host.rulesChanged();
  }
}

function occasionOf(phase: Occasion["phase"], address: Address, cancellation?: Cancellable): Occasion {
  const { server } = address;
  const scope = `${server}__${"tool" in address ? address.tool : address.method}`;
  const callId = randomUUID().replace("-", "").slice(0, 12);
  return { phase, server, tool: "tool" in address ? scope : address.method, scope, callId, cancellation };
}
