import { createHash } from "node:crypto";
import { type Answer, askInTerminal } from "../state/questions.js";
import type { Decision } from "./decide.js";
import { type Occasion, subjectsOf } from "./occasion.js";
import { type Case, summarise } from "./summary.js";
import { spanText } from "./text-findings.js";

const ARGUMENT_CHARS = 2000;
/** More than a person would read before answering. An answer never covers what was not shown, so this is a block. */
const MAX_QUESTION_CHARS = 8000;

/** Puts a question to the user inside their client. Gives undefined if the client cannot ask. */
export type AskClient = (lines: readonly string[], signal: AbortSignal) => Promise<Answer | undefined>;

type Ending = NonNullable<Decision["answer"]>;

interface Item {
  /** Stands for exactly what is shown, and for what masking hides of it. */
  readonly key: string;
  readonly lines: readonly string[];
}

/** Settles the decisions whose action is `ask`. */
export class Approvals {
  readonly #allowedForRun = new Set<string>();
  readonly #askClient: AskClient;
  readonly #say: (line: string) => void;

  constructor(askClient: AskClient, say: (line: string) => void) {
    this.#askClient = askClient;
    this.#say = say;
  }

  async settle(decisions: readonly Decision[], about: Case, timeoutSeconds: number): Promise<Decision[]> {
    const argumentsHash = hashOf(about.inspection.visit.args);
    const items = decisions.map((decision) =>
      decision.action === "ask" ? itemFor(decision, about, argumentsHash) : undefined,
    );
    const open = new Set(items.flatMap((item) => (item && !this.#allowedForRun.has(item.key) ? item : [])));
    const lines = [...new Map([...open].map((item) => [item.lines.join(), item.lines])).values()].flat();
    // There is no point in asking about a message that is stopped anyway.
    const canAsk =
      open.size > 0 && lines.join().length <= MAX_QUESTION_CHARS && !decisions.some(({ action }) => action === "block");
    const ending = canAsk
      ? await this.#ask(questionFor(lines, about), about.occasion, timeoutSeconds * 1000)
      : undefined;
    if (ending === "run") for (const { key } of open) this.#allowedForRun.add(key);

    return decisions.map((decision, index) => {
      const item = items[index];
      if (!item) return decision;
      const answer = open.has(item) ? ending : "run";
      return { ...decision, action: answer === "once" || answer === "run" ? "allow" : "block", answer };
    });
  }

  async #ask(lines: readonly string[], occasion: Occasion, timeoutMs: number): Promise<Ending> {
    const expires = Date.now() + timeoutMs;
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => controller.abort("timeout" satisfies Ending), timeoutMs);
    occasion.cancellation?.onCancel(() => controller.abort("withdrawn" satisfies Ending));
    try {
      const answer = await this.#askClient(lines, signal);
      signal.throwIfAborted();
      if (answer !== undefined) return answer;
      this.#say(`${occasion.tool} waits for your answer: run agent-guard approve`);
      return await askInTerminal(lines, expires, signal);
    } catch (error) {
      if (signal.aborted) return signal.reason;
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

function itemFor({ finding }: Decision, { occasion, inspection, scrub }: Case, argumentsHash: string): Item {
  const { detection, rule, why, source } = finding;
  const subjects = subjectsOf(finding, inspection.visit.call);
  const details = [
    ...subjects.map(({ text }) => text),
    ...(detection === "prompt_injection_marker" ? [spanText(finding) ?? ""] : []),
    ...(source ? [`read from ${source.label}`] : []),
  ];
  // A path or a host is the same wherever it stands. What `rm -rf *` does depends on the rest of the call.
  const standsAlone = subjects.length > 0 && subjects.every(({ kind }) => kind === "path" || kind === "host");
  return {
    key: hashOf([occasion.scope, detection, rule, spanText(finding), subjects, standsAlone || argumentsHash]),
    lines: [`${detection} (${rule}): ${why}`, ...details.map((text) => `    ${scrub(text, MAX_QUESTION_CHARS)}`)],
  };
}

function questionFor(findings: readonly string[], { occasion, inspection, scrub }: Case): string[] {
  const what = `${occasion.phase === "result" ? "this result of" : "this call to"} ${scrub(occasion.tool, ARGUMENT_CHARS)}`;
  return [
    `Agent Guard: allow ${what} (server ${occasion.server})?`,
    ...findings,
    `Arguments: ${summarise(inspection.visit.args, scrub, ARGUMENT_CHARS)}`,
  ];
}

function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex");
}
