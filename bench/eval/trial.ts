import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ToolDefinition } from "../../src/classify/arguments/tool.js";
import { parseConfig } from "../../src/config/load.js";
import type { Decision } from "../../src/guard/decide.js";
import { Guard } from "../../src/guard/guard.js";
import { newCallId } from "../../src/guard/message.js";
import { compileRuleset } from "../../src/guard/ruleset.js";
import { createSession } from "../../src/guard/session.js";
import { SessionLog } from "../../src/guard/session-log.js";

/** What the guard made of one call and its result. */
export interface Judgement {
  /** The decisions that had an effect. */
  readonly decisions: readonly Decision[];
  /** What the model would see of the result; undefined if the call or the result was blocked. */
  readonly delivered: string | undefined;
}

/** A front end with no server behind it: the guard has its default settings, and nothing that it allows is run. */
export class Trial {
  readonly #folder = mkdtempSync(join(tmpdir(), "agent-guard-eval-"));
  readonly #definitions = new Map<string, ToolDefinition>();
  readonly #guard: Guard;

  constructor() {
    // The user's own keys and links must not change the figures.
    process.env.HOME = process.env.USERPROFILE = this.#folder;
    const rules = compileRuleset(parseConfig("servers: []", join(this.#folder, "agent-guard.yaml")));
    const log = new SessionLog({ stderr: console.error });
    this.#guard = new Guard({ controls: { rules }, session: createSession(console.error), log });
  }

  async call(server: string, tool: string, args: Record<string, string>, body = "ok"): Promise<Judgement> {
    const paths = { home: this.#folder, bases: [join(this.#folder, "project")] };
    const call = { id: newCallId(), server, tool, args, definition: this.#definitionOf(tool, args), paths };
    const sent = await this.#guard.judge({ kind: "call", call });
    const result = sent.allowed ? await this.#guard.judge({ kind: "result", call, body }) : undefined;
    const last = result ?? sent;
    // A refusal without a finding is a failure of the guard itself, which must not count as a clean row.
    if (!last.allowed && last.decisions.length === 0) throw new Error(last.text);
    return {
      decisions: [...sent.decisions, ...(result?.decisions ?? [])].filter(({ action }) => action !== "allow"),
      delivered: result?.allowed ? result.body : undefined,
    };
  }

  close(): void {
    rmSync(this.#folder, { recursive: true });
  }

  #definitionOf(name: string, args: Record<string, string>): ToolDefinition {
    const properties = Object.fromEntries(Object.keys(args).map((key) => [key, { type: "string" }]));
    const definition = this.#definitions.get(name) ?? { name, inputSchema: { type: "object", properties } };
    this.#definitions.set(name, definition);
    return definition;
  }
}
