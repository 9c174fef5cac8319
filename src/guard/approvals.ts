import { createHash } from "node:crypto";
import { type Answer, askInTerminal } from "../state/questions.js";
import type { Decision } from "./decide.js";
import { type Inspection, type Occasion, subjectsOf } from "./occasion.js";
import type { Scrub } from "./scrub.js";
import { summarise } from "./summary.js";

const SHOWN_CHARS = 2000;
/** More than a person would read before answering. */
const MAX_ITEMS = 20;

/** Puts a question to the user inside their client. Gives undefined if the client cannot ask. */
export type AskClient = (lines: readonly string[], signal: AbortSignal) => Promise<Answer | undefined>;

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

  async settle(
    decisions: readonly Decision[],
    occasion: Occasion,
    inspection: Inspection<unknown>,
    scrub: Scrub,
    timeoutMs: number,
  ): Promise<Decision[]> {
    const asked = decisions.filter(({ action }) => action === "ask");
    const items = new Map(asked.map((decision) => [decision, itemFor(decision, occasion, inspection, scrub)]));
    const open = new Map(
      [...items.values()].filter(({ key }) => !this.#allowedForRun.has(key)).map((item) => [item.key, item]),
    );
    // There is no point in asking about a message that is stopped anyway, nor about more than can be shown.
    const canAsk = open.size > 0 && open.size <= MAX_ITEMS && !decisions.some(({ action }) => action === "block");
    const answer = canAsk
      ? await this.#ask(questionFor([...open.values()], occasion, inspection, scrub), occasion, timeoutMs)
      : undefined;
    if (answer === "run") for (const key of open.keys()) this.#allowedForRun.add(key);

    return decisions.map((decision) => {
      const item = items.get(decision);
      if (!item) return decision;
      const given = open.has(item.key) ? answer : "run";
      return { ...decision, action: given === "once" || given === "run" ? "allow" : "block", answer: given };
    });
  }

  async #ask(lines: readonly string[], occasion: Occasion, timeoutMs: number): Promise<Answer | "timeout"> {
    const expires = Date.now() + timeoutMs;
    const controller = new AbortController();
    const { signal } = controller;
    const timer = setTimeout(() => controller.abort(), timeoutMs);
    occasion.cancellation?.onCancel(() => controller.abort());
    try {
      const answer = await this.#askClient(lines, signal);
      signal.throwIfAborted();
      if (answer !== undefined) return answer;
      this.#say(`${occasion.tool} waits for your answer: run agent-guard approve`);
      return await askInTerminal(lines, expires, signal);
    } catch (error) {
      if (signal.aborted) return "timeout";
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

function itemFor({ finding }: Decision, occasion: Occasion, { visit }: Inspection<unknown>, scrub: Scrub): Item {
  const { detection, rule, why, span, source } = finding;
  const subjects = subjectsOf(finding, visit.call).map(({ text }) => text);
  const spanText = span?.text.slice(span.start, span.end);
  const isInstruction = spanText !== undefined && detection === "prompt_injection_marker";
  const details = [...subjects, ...(isInstruction ? [spanText] : []), ...(source ? [`read from ${source.label}`] : [])];
  // Without a subject, only the arguments say where the call goes, so the answer is for those arguments alone.
  const identity = [occasion.scope, detection, rule, spanText, subjects.length > 0 ? subjects : visit.args];
  return {
    key: createHash("sha256").update(JSON.stringify(identity)).digest("hex"),
    lines: [`${detection} (${rule}): ${why}`, ...details.map((text) => `    ${scrub(text, SHOWN_CHARS)}`)],
  };
}

function questionFor(
  items: readonly Item[],
  { phase, tool, server }: Occasion,
  { visit }: Inspection<unknown>,
  scrub: Scrub,
): string[] {
  const what = phase === "result" ? `this result of ${tool}` : `this call to ${tool}`;
  return [
    `Agent Guard: allow ${what} (server ${server})?`,
    ...items.flatMap(({ lines }) => lines),
    `Arguments: ${summarise(visit.args, scrub)}`,
  ];
}
