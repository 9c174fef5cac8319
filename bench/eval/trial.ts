import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RecordedDetection } from "../../src/audit/record.js";
import { createClassifier } from "../../src/classify/call.js";
import { LiveConfig } from "../../src/config/live.js";
import { Guard } from "../../src/guard/guard.js";
import type { CallShape } from "../../src/guard/inspect.js";

/** What the guard made of one call and its result. */
export interface Judgement {
  /** The detections that had an effect, as the log shows them. */
  readonly detections: readonly RecordedDetection[];
  /** What the model would see of the result; undefined if the call or the result was blocked. */
  readonly delivered: string | undefined;
}

const OUTCOME = { failed: false, hash: null, durationMs: 0 };

/** The real guard with its default settings, in front of no server: nothing that it lets through is run. */
export class Trial {
  readonly #folder = mkdtempSync(join(tmpdir(), "agent-guard-eval-"));
  readonly #shapes = new Map<string, CallShape>();
  readonly #guard: Guard;
  #detections: RecordedDetection[] = [];

  constructor() {
    // The user's own kill switch, keys and links must not change the figures.
    process.env.HOME = process.env.USERPROFILE = this.#folder;
    const file = join(this.#folder, "agent-guard.yaml");
    writeFileSync(file, 'servers: [{ name: unused, command: ["never-started"] }]\n');
    this.#guard = new Guard(
      {
        config: new LiveConfig(file),
        log: { append: async ({ detections }) => void this.#detections.push(...detections) },
        say: console.error,
      },
      { askClient: async () => undefined, halted() {}, rulesChanged() {} },
    );
  }

  async call(server: string, tool: string, args: Record<string, string>, resultText = "ok"): Promise<Judgement> {
    this.#detections = [];
    const params = { name: tool, arguments: args };
    const call = await this.#guard.checkCall({ server, tool }, params, this.#shapeOf(tool, args), { onCancel() {} });
    const reply = { result: { content: [{ type: "text", text: resultText }] } };
    const result = call.allowed ? await this.#guard.checkResult(call, reply, OUTCOME) : undefined;
    return {
      detections: this.#detections.filter(({ action }) => action !== "allow"),
      delivered: result?.allowed ? result.message.result.content[0]?.text : undefined,
    };
  }

  close(): void {
    rmSync(this.#folder, { recursive: true });
  }

  #shapeOf(name: string, args: Record<string, string>): CallShape {
    let shape = this.#shapes.get(name);
    if (shape === undefined) {
      const properties = Object.fromEntries(Object.keys(args).map((key) => [key, { type: "string" }]));
      const classify = createClassifier({ name, inputSchema: { type: "object", properties } });
      const context = { home: this.#folder, bases: [join(this.#folder, "project")] };
      shape = { argumentsOf: (params) => params.arguments, classify: (value) => classify(value, context) };
      this.#shapes.set(name, shape);
    }
    return shape;
  }
}
