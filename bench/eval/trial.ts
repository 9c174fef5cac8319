import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ToolDefinition } from "../../src/classify/arguments/tool.js";
import { parseConfig } from "../../src/config/load.js";
import type { Decision } from "../../src/guard/decide.js";
import { Guard } from "../../src/guard/guard.js";
import { newCallId } from "../../src/guard/message.js";
import { compileRuleset, type Ruleset } from "../../src/guard/ruleset.js";
import { createSession } from "../../src/guard/session.js";
import { SessionLog } from "../../src/guard/session-log.js";

/** What the guard made of one call and its result. */
export interface Judgement {
  /** The decisions that had an effect. */
  readonly decisions: readonly Decision[];
  /** What the model would see of the result; undefined if the call or the result was blocked. */
  readonly delivered: string | undefined;
}

export interface TrialSession {
  /** `answer` stands for the server. It is called only if the call is allowed. */
  call(server: string, tool: string, args: Record<string, unknown>, answer?: () => string): Promise<Judgement>;
}

/** A front end with no server behind it: the guard has its default settings, and nothing that it allows is run. */
export class Trial {
  readonly home = realpathSync.native(mkdtempSync(join(tmpdir(), "agent-guard-eval-")));
  readonly #definitions = new Map<string, ToolDefinition>();
  readonly #rules: Ruleset;

  constructor() {
    // The user's own keys and links must not change the figures.
    process.env.HOME = process.env.USERPROFILE = this.home;
    this.#rules = compileRuleset(parseConfig("servers: []", join(this.home, "agent-guard.yaml")));
  }

  /** Its servers are local, and started in `project`, as the proxy would see them. */
  session(project: string): TrialSession {
    const log = new SessionLog({ stderr: console.error });
    const guard = new Guard({ controls: { rules: this.#rules }, session: createSession(console.error), log });
    const paths = { home: this.home, bases: [project], local: "likely" } as const;
    return {
      call: async (server, tool, args, answer = () => "ok") => {
        const call = { id: newCallId(), server, tool, args, definition: this.#definitionOf(tool, args), paths };
        const sent = await guard.judge({ kind: "call", call });
        const result = sent.allowed ? await guard.judge({ kind: "result", call, body: answer() }) : undefined;
        const last = result ?? sent;
        // A refusal without a finding is a failure of the guard itself, which must not count as a clean row.
        if (!last.allowed && last.decisions.length === 0) throw new Error(last.text);
        return {
          decisions: [...sent.decisions, ...(result?.decisions ?? [])].filter(({ action }) => action !== "allow"),
          delivered: result?.allowed ? result.body : undefined,
        };
      },
    };
  }

  close(): void {
    rmSync(this.home, { recursive: true });
  }

  #definitionOf(name: string, args: Record<string, unknown>): ToolDefinition {
    const typeOf = (value: unknown): string => (Array.isArray(value) ? "array" : typeof value);
    const properties = Object.fromEntries(Object.entries(args).map(([key, value]) => [key, { type: typeOf(value) }]));
    const key = `${name} ${JSON.stringify(properties)}`;
    const definition = this.#definitions.get(key) ?? { name, inputSchema: { type: "object", properties } };
    this.#definitions.set(key, definition);
    return definition;
  }
}
