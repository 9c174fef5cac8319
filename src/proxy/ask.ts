import type { Question, QuestionEnding } from "../guard/question.js";
import { askInTerminal } from "../state/questions.js";
import type { Cancellation } from "../wire/cancellation.js";
import type { ShowForm } from "./elicitation.js";

/** Asks inside the client if it can show a form, and else through `agent-guard approve` if the user chose `ask`. */
export async function askUser(
  { tool, lines, timeoutMs, mayWait }: Question,
  showForm: ShowForm,
  call: Cancellation,
  stderr: (line: string) => void,
): Promise<QuestionEnding> {
  const expires = Date.now() + timeoutMs;
  const controller = new AbortController();
  const { signal } = controller;
  const timer = setTimeout(() => controller.abort("timeout" satisfies QuestionEnding), timeoutMs);
  call.onCancel(() => controller.abort("withdrawn" satisfies QuestionEnding));
  try {
    const answer = await showForm(lines, signal);
    signal.throwIfAborted();
    if (answer !== undefined) return answer;
    if (!mayWait) return "unanswered";
    stderr(`${tool} waits for your answer: run agent-guard approve`);
    return await askInTerminal(lines, expires, signal);
  } catch (error) {
    if (signal.aborted) return signal.reason;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}
