import { randomUUID } from "node:crypto";
import type { AuditEntry, EventName } from "../audit/record.js";
import type { LiveConfig } from "../config/live.js";
import type { Config } from "../config/schema.js";
import { Approvals, type AskClient } from "./approvals.js";
import { FloodGate } from "./flood-gate.js";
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
import { Pinning } from "./pinning.js";
import { type Passed, Pipeline } from "./pipeline.js";
import { type Log, Recorder } from "./recorder.js";
import { compileRuleset } from "./ruleset.js";
import { Switches } from "./switches.js";
import { type Refused, refusedFor, type Verdict } from "./verdict.js";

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
const NEVER_SENT: Outcome = { failed: true, hash: null, durationMs: 0 };

/** The guard as the proxy sees it: one check for each kind of message. */
export class Guard {
  readonly #options: GuardOptions;
  readonly #recorder: Recorder;
  readonly #pipeline: Pipeline;
  readonly #switches: Switches;
  readonly #floodGate = new FloodGate((text, server) => this.report("server_problem", text, server));

  constructor(options: GuardOptions, host: GuardHost) {
    this.#options = options;
    this.#recorder = new Recorder(options.log, options.runId);
    this.#switches = new Switches(options.config, {
      report: (event, text) => this.report(event, text),
      record: (event, text, details) => this.record(event, text, details),
      halted: host.halted,
      pinsChanged: host.rulesChanged,
      configChanged: () => {
        this.#pipeline.adopt(compileRuleset(this.config));
        host.rulesChanged();
      },
    });
    this.#pipeline = new Pipeline(compileRuleset(this.config), {
      recorder: this.#recorder,
      approvals: new Approvals(host.askClient, (line) => options.say(this.scrub(line))),
      switches: this.#switches,
      floodGate: this.#floodGate,
    });
  }

  get config(): Config {
    return this.#options.config.current;
  }

  /** Runs before every call, so that the very next one obeys an edit or the kill switch, and on a timer. */
  poll(): void {
    this.#switches.poll();
  }

  checkCall(
    address: Address,
    params: Params,
    shape: CallShape,
    cancellation: Cancellable,
  ): Promise<Passed<Params> | Refused> {
    this.poll();
    return this.#pipeline.judge(occasionOf("call", address, cancellation), inspectCall(params, shape));
  }

  checkResult<Reply>(
    { occasion, inspection }: Passed<Params>,
    reply: Reply,
    outcome: Outcome,
  ): Promise<Verdict<Reply>> {
    return this.#pipeline.judge({ ...occasion, phase: "result", outcome }, inspectResult(reply, inspection.visit));
  }

  /**
   * Records a request that reaches no server. If its tool is `hidden`, it is refused for the same findings.
   * Otherwise it has simply failed, and the answer is undefined.
   */
  async turnAway(address: Address, params: Params, hidden: Refused | undefined): Promise<Refused | undefined> {
    this.poll();
    const causes = hidden?.decisions.filter(({ action }) => action === "block") ?? [];
    const occasion = { ...occasionOf("call", address), outcome: causes.length > 0 ? undefined : NEVER_SENT };
    const findings = causes.map(({ finding }) => ({ ...finding, argument: undefined }));
    const verdict = await this.#pipeline.judge(occasion, inspectDeadEnd(params, findings));
    return verdict.allowed ? hidden : verdict;
  }

  /** Sampling or elicitation. */
  async checkQuestion(address: Address, params: Params): Promise<Passed<Params> | Refused> {
    this.poll();
    const occasion = occasionOf("call", address);
    if (!this.#floodGate.admits(address.server)) {
      return refusedFor([{ type: "too_many_requests", rule: "fail_closed" }], occasion.callId);
    }
    return this.#pipeline.judge(occasion, inspectQuestion(params));
  }

  checkAnswer<Reply>(
    { occasion, inspection }: Passed<Params>,
    reply: Reply,
    outcome: Outcome,
  ): Promise<Verdict<Reply>> {
    return this.#pipeline.judge({ ...occasion, phase: "result", outcome }, inspectAnswer(reply, inspection));
  }

  checkNotification<Message>(address: Address, message: Message): Promise<Verdict<Message>> {
    return this.#pipeline.judge(occasionOf("notice", address), inspectNotice(message, "notification"));
  }

  /** A prompt, a resource or a server's instructions. */
  checkDefinition<Message>(address: Address, definition: Message): Promise<Verdict<Message>> {
    return this.#pipeline.judge(occasionOf("notice", address), inspectNotice(definition, "definition"));
  }

  /** Like `checkDefinition`, and each tool is also compared with its pin. Rejects if the pins cannot be read. */
  async checkTools<Tool extends { name: string }>(server: string, tools: readonly Tool[]): Promise<Verdict<Tool>[]> {
    const pinning = new Pinning(this.config.file, server);
    const check = async (tool: Tool): Promise<Verdict<Tool>> => {
      const occasion = occasionOf("notice", { server, tool: tool.name });
      const verdict = await this.#pipeline.judge(occasion, pinning.inspect(tool));
      pinning.note(tool.name, verdict);
      return verdict;
    };
    const verdicts = await Promise.all(tools.map(check));
    this.keep(() => pinning.save());
    if (pinning.isHolding) this.#switches.awaitApproval(server);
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
}

function occasionOf(phase: Occasion["phase"], address: Address, cancellation?: Cancellable): Occasion {
  const { server } = address;
  const scope = `${server}__${"tool" in address ? address.tool : address.method}`;
  const callId = randomUUID().slice(-12);
  return {
    phase,
    server,
    tool: "tool" in address ? scope : address.method,
    scope,
    callId,
    cancellation,
    outcome: undefined,
  };
}
