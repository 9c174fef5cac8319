import { summarise } from "./audit-fields.js";
import { type Decision, isBlocked } from "./decide.js";
import type { Evaluation, Inspected } from "./evaluation.js";
import { subjectsOf } from "./inspection.js";
import { loggedNameOf, type Message } from "./message.js";
import { type Scrub, scrubFor } from "./scrub.js";
import type { SessionState } from "./session.js";
import { spanText } from "./text-findings.js";

const ADDRESS = /^(?:[\w.+'-]{1,64}@[\w.-]{1,253}|\+?[\d ().-]{7,20})$/;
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
  /** True if the user chose `ask`, and so knows to look for a question that the client cannot show. */
  readonly mayWait: boolean;
}

export type QuestionEnding = NonNullable<Decision["answer"]>;

/** A front end's way to put a question to the user. */
export type AskUser = (question: Question) => Promise<QuestionEnding>;

/** Gives the message its one action. Findings that the user has allowed for the session are not asked about again. */
export function openQuestion<Sent extends Message>(
  inspected: Inspected<Sent>,
  session: SessionState,
): Evaluation<Sent> {
  const isStopped = isBlocked(inspected.decisions);
  if (!inspected.decisions.some(isOpen)) return { action: isStopped ? "block" : "allow", ...inspected };

  const keyOf = ({ finding }: Decision): string => inspected.identity.ofFinding(finding);
  const decisions = inspected.decisions.map((decision) =>
    isOpen(decision) && session.approvals.has(keyOf(decision)) ? answered(decision, "run") : decision,
  );
  const open = decisions.filter(isOpen);
  if (!isStopped && open.length === 0) return { ...inspected, decisions, action: "allow" };

  const masking = scrubFor(inspected.inspection, session.taint, inspected.inspection.tainted);
  const distinct = [...new Map(open.map((decision) => [keyOf(decision), decision])).values()];
  const scrub = showingRecipients(masking, distinct, inspected, session);
  const described = distinct.map((decision) => describeFinding(decision, inspected, scrub));
  const findings = [...new Map(described.map((lines) => [lines.join(), lines])).values()].flat();
  // There is no point in asking about a message that is stopped anyway.
  if (isStopped || findings.join().length > MAX_QUESTION_CHARS) {
    return { ...inspected, decisions: settle(decisions, undefined), action: "block" };
  }
  const mayWait = open.some(({ isDefaultAsk }) => !isDefaultAsk);
  const question = { ...phrase(findings, inspected, scrub), approvals: distinct.map(keyOf), mayWait };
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

function describeFinding({ finding, basis }: Decision, { inspection }: Inspected, scrub: Scrub): string[] {
  const { detection, rule, why, subject, destination, variable, source } = finding;
  const subjects = destination && !subject ? [] : subjectsOf(finding, inspection.context.call);
  const shown = (text: string): string => scrub(text, MAX_QUESTION_CHARS);
  const value = [variable && shown(variable), source && `read from ${shown(source.label)}`].filter(Boolean).join(", ");
  const details = [
    ...subjects.map(({ text }) => shown(text)),
    detection === "prompt_injection_marker" && shown(spanText(finding) ?? ""),
    finding.loss && `would take ${shown(finding.loss)}`,
    value,
    destination?.length && `going to ${destination.map(({ name }) => shown(name)).join(", ")}`,
  ];
  const reason = basis === undefined ? why : `${why} ${shown(basis)}`;
  return [`${detection} (${rule}): ${reason}`, ...details.flatMap((text) => (text ? `    ${text}` : []))];
}

/** The user must see who gets the value, even if that address was read from a sensitive source. A credential stays masked. */
function showingRecipients(
  scrub: Scrub,
  open: readonly Decision[],
  { rules }: Inspected,
  session: SessionState,
): Scrub {
  const destinations = open.flatMap(({ finding }) => finding.destination ?? []);
  const recipients = new Set(destinations.filter(({ kind }) => kind === "recipient").map(({ name }) => name));
  const holdsCredential = (name: string): boolean => {
    const { secrets, credentials } = rules.scanner.scan(name);
    const isKnown = session.memory.store.find(name).some(({ stored }) => stored.isCredential);
    return isKnown || secrets.length + credentials.length > 0;
  };
  return (text, limit, key) =>
    recipients.has(text) && ADDRESS.test(text) && !holdsCredential(text) ? text : scrub(text, limit, key);
}

function phrase(
  findings: readonly string[],
  { message: { kind, call }, inspection, rules }: Inspected,
  scrub: Scrub,
): Omit<Question, "approvals" | "mayWait"> {
  const tool = scrub(loggedNameOf(call), ARGUMENT_CHARS);
  const lines = [
    `Agent Guard: allow ${kind === "result" ? "this result of" : "this call to"} ${tool} (server ${call.server})?`,
    ...findings,
    `Arguments: ${summarise(inspection.context.args, scrub, ARGUMENT_CHARS)}`,
  ];
  return { tool, lines, timeoutMs: rules.config.limits.ask_timeout_seconds * 1000 };
}
