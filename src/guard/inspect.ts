import type { ClassifiedCall } from "../classify/types.js";
import { detectDangerousCommands } from "../detectors/commands/detect.js";
import { detectPhishing } from "../detectors/elicitation.js";
import type { Detection, Finding } from "../detectors/finding.js";
import { detectTripwires } from "../detectors/tripwires/detect.js";
import type { Placeholders } from "../taint/placeholders.js";
import type { TaintTracker } from "../taint/tracker.js";
import type { Visit } from "../taint/visit.js";
import { type Inspection, NO_ARGUMENTS, type Occasion } from "./occasion.js";
import { Reading, type ReadText } from "./reading.js";
import { restorePlaceholders } from "./restore.js";
import type { Ruleset } from "./ruleset.js";

export type Params = Record<string, unknown>;

/** The rules in force, and what the session has seen. */
export interface Senses {
  readonly rules: Ruleset;
  readonly taint: TaintTracker;
  readonly placeholders: Placeholders;
}

/** How to read the params of one request. */
export interface CallShape {
  argumentsOf(params: Params): unknown;
  classify(args: unknown): ClassifiedCall;
  /** What the record shows, if not just the arguments. */
  shown?(params: Params): unknown;
}

/** Words that the protocol puts around content. They are scanned, but are not what was read. */
const PROTOCOL_FIELD =
  /^result\.(?:content|contents|messages)\[\d+\]\.(?:(?:content|resource)\.)*(?:type|mimeType|role|uri)$/;
/** A shorter secret, out of its context, is as likely an ordinary word. */
const SHORTEST_ECHO = 12;

const CUT: Finding = {
  detection: "scan_incomplete",
  rule: "size_limit",
  why: "The message is longer than the scan limit, and the rest of it was not checked.",
  subject: { kind: "text", text: "limits.max_scan_bytes" },
};

/** A request from the client: classify, restore placeholders, detect. */
export function inspectCall(
  written: Params,
  shape: CallShape,
  occasion: Occasion,
  { rules, taint, placeholders }: Senses,
): Inspection<Params> {
  const asWritten = visitOf(occasion, written, shape);
  const { params, values, findings: misplaced } = restorePlaceholders(written, asWritten, placeholders);
  const visit = params === written ? asWritten : visitOf(occasion, params, shape);
  const reading = new Reading(params, rules.scanner);
  const restored = new Set(values);
  const findings = [
    ...detectDangerousCommands(visit.call),
    ...misplaced,
    ...matches(reading, "secrets", "secret_in_args").filter((finding) => !restored.has(spanText(finding))),
    ...taint.detectLeaks(visit, reading.texts),
    ...rules.policy(visit.call),
    ...detectTripwires(visit.call),
  ];
  return {
    message: params,
    reading,
    findings,
    visit,
    restored: values,
    shown: shape.shown?.(written) ?? asWritten.args,
  };
}

/** A request that goes nowhere is read only so that its record holds no secret. */
export function inspectDeadEnd(
  params: Params,
  findings: readonly Finding[],
  occasion: Occasion,
  { rules }: Senses,
): Inspection<Params> {
  return {
    message: params,
    reading: new Reading(params, rules.scanner),
    findings,
    visit: visitOf(occasion, {}),
    shown: params,
  };
}

/** A server's reply to a call. What it holds is remembered whether or not it is delivered. */
export function inspectResult<Reply>(
  reply: Reply,
  { visit, restored = [] }: Inspection<Params>,
  senses: Senses,
): Inspection<Reply> {
  const { taint, placeholders } = senses;
  const reading = readFromServer(reply, senses);
  for (const { text } of reading.texts) placeholders.noteLiterals(text, visit);
  taint.learn(
    visit,
    reading.texts.filter(({ isKey, name }) => !isKey && !PROTOCOL_FIELD.test(name)),
  );
  const secrets = matches(reading, "secrets", "secret_in_output");
  const findings = [
    ...secrets,
    ...echoes(reading, secrets, restored, taint),
    ...markers(reading, "prompt_injection_marker"),
  ];
  return { message: reply, reading, findings, visit, restored, shown: "[output]" };
}

/** A notification or a definition. In a definition, injection is `tool_poisoning`. */
export function inspectNotice<Message>(
  message: Message,
  injection: Detection,
  occasion: Occasion,
  senses: Senses,
): Inspection<Message> {
  const reading = readFromServer(message, senses);
  const findings = [...matches(reading, "secrets", "secret_in_output"), ...markers(reading, injection)];
  return {
    message,
    reading,
    findings,
    visit: visitOf(occasion, {}),
    shown: injection === "tool_poisoning" ? "[definition]" : "[notification]",
  };
}

/** A server's request to the model or the user. */
export function inspectQuestion(params: Params, occasion: Occasion, senses: Senses): Inspection<Params> {
  const reading = readFromServer(params, senses);
  const particular = isSampling(occasion)
    ? samplingLeaks(reading, senses.taint)
    : [...detectPhishing(params), ...matches(reading, "secrets", "secret_in_output")];
  const findings = [...particular, ...markers(reading, "prompt_injection_marker")];
  return { message: params, reading, findings, visit: { ...visitOf(occasion, {}), args: params }, shown: params };
}

/** The model's or the user's answer, on its way to the server that asked. */
export function inspectAnswer<Reply>(
  reply: Reply,
  question: Inspection<Params>,
  occasion: Occasion,
  { rules, taint }: Senses,
): Inspection<Reply> {
  const reading = new Reading(reply, rules.scanner);
  // A request for a credential that was let through is meant to be answered with one.
  const isExpected = question.findings.some(({ detection }) => detection === "elicitation_phishing");
  const typed = isExpected ? [] : matches(reading, "secrets", "secret_in_args");
  return {
    message: reply,
    reading,
    findings: isSampling(occasion) ? samplingLeaks(reading, taint) : typed,
    visit: question.visit,
    shown: "[answer]",
  };
}

function visitOf({ server, tool, scope, callId }: Occasion, params: Params, shape?: CallShape): Visit {
  const args = shape?.argumentsOf(params) ?? {};
  const uri = tool === "resources/read" ? String(params.uri) : undefined;
  return { server, tool: scope, callId, args, uri, call: shape?.classify(args) ?? NO_ARGUMENTS };
}

function isSampling({ tool }: Occasion): boolean {
  return tool === "sampling/createMessage";
}

function readFromServer(message: unknown, { rules }: Senses): Reading {
  return new Reading(message, rules.scanner, rules.config.limits.max_scan_bytes);
}

function matches(reading: Reading, kind: "secrets" | "injections", detection: Detection): Finding[] {
  const findings: Finding[] = [];
  for (const { text, name, scan } of reading.texts) {
    for (const { rule, why, start, end } of scan[kind])
      findings.push({ detection, rule, why, argument: name, span: { text, start, end } });
  }
  return findings;
}

function markers(reading: Reading, detection: Detection): Finding[] {
  return [...matches(reading, "injections", detection), ...(reading.isCut ? [CUT] : [])];
}

/** The server writes the prompt and reads the reply, so sampling is a sink in both directions. */
function samplingLeaks(reading: Reading, taint: TaintTracker): Finding[] {
  const why = "A value read from a sensitive source would pass between a server and the model.";
  const tainted = reading.texts.flatMap(({ text, name }) =>
    taint.find(text).map(
      ({ start, end, source }): Finding => ({
        detection: "sampling_leak",
        rule: "tainted_value",
        why,
        argument: name,
        span: { text, start, end },
        source,
      }),
    ),
  );
  return [...tainted, ...matches(reading, "secrets", "sampling_leak")];
}

/** A secret that is known by its label may stand again without it. The taint store, which now holds it, finds those. */
function echoes(
  reading: Reading,
  secrets: readonly Finding[],
  restored: readonly string[],
  taint: TaintTracker,
): Finding[] {
  if (secrets.length === 0 && restored.length === 0) return [];
  const restoredSecret: Finding = {
    detection: "secret_in_output",
    rule: "restored_secret",
    why: "A secret that was restored in the call came back.",
  };
  const known = new Map([
    ...restored.map((value) => [value, restoredSecret] as const),
    ...secrets.map((secret) => [spanText(secret), secret] as const),
  ]);
  return reading.texts.flatMap(({ text, scan }: ReadText) => {
    const found = new Set(scan.secrets.map(({ start }) => start));
    return taint.findCredentials(text).flatMap(({ start, end }) => {
      const like = found.has(start) || end - start < SHORTEST_ECHO ? undefined : known.get(text.slice(start, end));
      return like ? [{ ...like, span: { text, start, end } }] : [];
    });
  });
}

function spanText({ span }: Finding): string {
  return span ? span.text.slice(span.start, span.end) : "";
}
