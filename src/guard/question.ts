import { hash } from "node:crypto";
import { summarise } from "./audit-fields.js";
import type { Decision } from "./decide.js";
import type { Evaluation, Inspected } from "./evaluation.js";
import { subjectsOf } from "./inspection.js";
import { fullNameOf, loggedNameOf, type Message } from "./message.js";
import { type Scrub, scrubFor } from "./scrub.js";
import type { SessionState } from "./session.js";
import { spanText } from "./text-findings.js";

const ARGUMENT_CHARS = 2000;
/** More than a person would read before answering. An answer never covers what was not shown, so this is a block. */
const MAX_QUESTION_CHARS = 8000;

/** What the user is asked. Its text is masked, but not escaped. */
export interface Question {
  readonly tool: string;
  readonly lines: readonly string[];
  readonly timeoutMs: number;
  /** What an answer of `run` allows for the rest of the session. */
  readonly approvals: readonly string[];
}

export type QuestionEnding = NonNullable<Decision["answer"]>;

/** A front end's way to put a question to the user. */
export type Ask = (question: Question) => Promise<QuestionEnding>;

/** Gives the message its one action. Findings that the user has allowed for the session are not asked about again. */
export function openQuestion<Sent extends Message>(
  inspected: Inspected<Sent>,
  session: SessionState,
): Evaluation<Sent> {
  const isBlocked = inspected.decisions.some(({ action }) => action === "block");
  if (!inspected.decisions.some(isOpen)) return { ...inspected, action: isBlocked ? "block" : "allow" };

  const argumentsHash = hashOf(inspected.inspection.context.args);
  const keyOf = (decision: Decision): string => approvalKey(decision, inspected, argumentsHash);
  const decisions = inspected.decisions.map((decision) =>
    isOpen(decision) && session.approvals.has(keyOf(decision)) ? answered(decision, "run") : decision,
  );
  const open = decisions.filter(isOpen);
  if (!isBlocked && open.length === 0) return { ...inspected, decisions, action: "allow" };

  const scrub = scrubFor(inspected.inspection, session.taint, inspected.inspection.tainted);
  const described = open.map((decision) => describeFinding(decision, inspected, scrub));
  const findings = [...new Map(described.map((lines) => [lines.join(), lines])).values()].flat();
  // There is no point in asking about a message that is stopped anyway.
  if (isBlocked || findings.join().length > MAX_QUESTION_CHARS) {
    return { ...inspected, decisions: settle(decisions, undefined), action: "block" };
  }
  const question = { ...phrase(findings, inspected, scrub), approvals: open.map(keyOf) };
  return { ...inspected, decisions, action: "ask", question };
}

/** Turns each `ask` into `allow` or `block`, and remembers an answer that is for the whole session. */
export function applyAnswer(
  evaluation: Inspected & { readonly question?: Question },
  answer: QuestionEnding | undefined,
  session: SessionState,
): readonly Decision[] {
  const { decisions, question } = evaluation;
  if (answer === "run") for (const key of question?.approvals ?? []) session.approvals.add(key);
  return decisions.some(isOpen) ? settle(decisions, question && answer) : decisions;
}

function settle(decisions: readonly Decision[], answer: QuestionEnding | undefined): Decision[] {
  return decisions.map((decision) => (isOpen(decision) ? answered(decision, answer) : decision));
}

function answered(decision: Decision, answer: QuestionEnding | undefined): Decision {
  if (answer === "client") return { ...decision, action: "warn", answer };
  return { ...decision, action: answer === "once" || answer === "run" ? "allow" : "block", answer };
}

function isOpen({ action }: Decision): boolean {
  return action === "ask";
}

/** Covers exactly what the user is shown, and what masking hides of it. */
function approvalKey({ finding }: Decision, { message, inspection }: Inspected, argumentsHash: string): string {
  const subjects = subjectsOf(finding, inspection.context.call);
  // A path or a host is the same wherever it stands. What `rm -rf *` does depends on the rest of the call.
  const standsAlone = subjects.length > 0 && subjects.every(({ kind }) => kind === "path" || kind === "host");
  const { detection, rule } = finding;
  return hashOf([fullNameOf(message.call), detection, rule, spanText(finding), subjects, standsAlone || argumentsHash]);
}

function describeFinding({ finding }: Decision, { inspection }: Inspected, scrub: Scrub): string[] {
  const { detection, rule, why, source } = finding;
  const details = [
    ...subjectsOf(finding, inspection.context.call).map(({ text }) => text),
    ...(detection === "prompt_injection_marker" ? [spanText(finding) ?? ""] : []),
    ...(finding.loss ? [`would take ${finding.loss}`] : []),
    ...(source ? [`read from ${source.label}`] : []),
  ];
  return [`${detection} (${rule}): ${why}`, ...details.map((text) => `    ${scrub(text, MAX_QUESTION_CHARS)}`)];
}

function phrase(
  findings: readonly string[],
  { message: { kind, call }, inspection, rules }: Inspected,
  scrub: Scrub,
): Omit<Question, "approvals"> {
  const tool = scrub(loggedNameOf(call), ARGUMENT_CHARS);
  const lines = [
    `Agent Guard: allow ${kind === "result" ? "this result of" : "this call to"} ${tool} (server ${call.server})?`,
    ...findings,
    `Arguments: ${summarise(inspection.context.args, scrub, ARGUMENT_CHARS)}`,
  ];
  return { tool, lines, timeoutMs: rules.config.limits.ask_timeout_seconds * 1000 };
}

function hashOf(value: unknown): string {
  return hash("sha256", JSON.stringify(value));
}
