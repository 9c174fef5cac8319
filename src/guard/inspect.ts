import type { ClassifiedCall } from "../classify/types.js";
import { detectDangerousCommands } from "../detectors/commands/detect.js";
import { detectPhishing } from "../detectors/elicitation.js";
import type { Finding } from "../detectors/finding.js";
import { detectTripwires } from "../detectors/tripwires/detect.js";
import type { Placeholders } from "../taint/placeholders.js";
import type { TaintTracker } from "../taint/tracker.js";
import type { Visit } from "../taint/visit.js";
import type { Echoes } from "./echoes.js";
import { type Inspection, NO_ARGUMENTS, type Occasion } from "./occasion.js";
import { Reading } from "./reading.js";
import { restorePlaceholders } from "./restore.js";
import type { Ruleset } from "./ruleset.js";
import { markersIn, samplingLeaksIn, secretsIn, spanText } from "./text-findings.js";

export type Params = Record<string, unknown>;

/** The rules in force, and what the session has seen. */
export interface Senses {
  readonly rules: Ruleset;
  readonly taint: TaintTracker;
  readonly placeholders: Placeholders;
  readonly echoes: Echoes;
}

/** Says what is in a message. There is one for each kind of message. */
export type Inspector<Message> = (occasion: Occasion, senses: Senses) => Inspection<Message>;

/** How to read the params of one request. */
export interface CallShape {
  argumentsOf(params: Params): unknown;
  classify(args: unknown): ClassifiedCall;
  /** What the record shows, if not just the arguments. */
  shown?(params: Params): unknown;
  /** A text that this very server handed out, such as a signed URI. Giving it back tells the server nothing. */
  readonly given?: string | undefined;
}

/** Words that the protocol puts around content. They are scanned, but are not what was read. */
const PROTOCOL_KEYS = new Set(["type", "mimeType", "role", "uri"]);
const IN_BLOCK = /^result\.(?:content|contents|messages)\[/;

/** A request from the client: classify, restore placeholders, detect. */
export function inspectCall(written: Params, shape: CallShape): Inspector<Params> {
  return (occasion, { rules, taint, placeholders }) => {
    const asWritten = visitOf(occasion, written, shape);
    const { params, values: restored, findings: misplaced } = restorePlaceholders(written, asWritten, placeholders);
    const visit = params === written ? asWritten : visitOf(occasion, params, shape);
    const reading = new Reading(params, rules.scanner);
    const secrets = secretsIn(reading, "secret_in_args").filter(
      (finding) => !restored.has(spanText(finding) as string),
    );
    const leaks = [...secrets, ...taint.detectLeaks(visit, reading.texts)];
    const denied = rules.policy(visit.call);
    const findings = [
      ...detectDangerousCommands(visit.call),
      ...misplaced,
      ...(shape.given === undefined ? leaks : leaks.filter(({ span }) => span?.text !== shape.given)),
      ...denied,
      ...detectTripwires(visit.call, denied),
    ];
    return { message: params, reading, findings, visit, restored, shown: shape.shown?.(written) ?? asWritten.args };
  };
}

/** A request that goes nowhere is read only so that its record holds no secret. */
export function inspectDeadEnd(params: Params, findings: readonly Finding[]): Inspector<Params> {
  return (occasion, { rules }) => {
    return {
      message: params,
      reading: new Reading(params, rules.scanner),
      findings,
      visit: visitOf(occasion),
      shown: params,
    };
  };
}

/** A server's reply to a call. What it holds is remembered whether or not it is delivered. */
export function inspectResult<Reply>(reply: Reply, visit: Visit): Inspector<Reply> {
  return (_, senses) => {
    const reading = readFromServer(reply, senses);
    const content = reading.texts.filter(
      ({ isKey, key, name }) => !isKey && !(PROTOCOL_KEYS.has(key) && IN_BLOCK.test(name)),
    );
    for (const { text } of reading.texts) senses.placeholders.noteLiterals(text, visit);
    senses.taint.learn(visit, content);
    senses.echoes.learn(reading, senses.rules.scanner);
    const findings = [...outputSecretsIn(reading, senses), ...markersIn(reading, "prompt_injection_marker")];
    return { message: reply, reading, findings, visit, shown: "[output]" };
  };
}

/** In a definition, injection is `tool_poisoning`. */
export function inspectNotice<Message>(message: Message, kind: "notification" | "definition"): Inspector<Message> {
  return (occasion, senses) => {
    const reading = readFromServer(message, senses);
    const markers = markersIn(reading, kind === "definition" ? "tool_poisoning" : "prompt_injection_marker");
    return {
      message,
      reading,
      findings: [...outputSecretsIn(reading, senses), ...markers],
      visit: visitOf(occasion),
      shown: `[${kind}]`,
    };
  };
}

/** A server's request to the model or the user. */
export function inspectQuestion(params: Params): Inspector<Params> {
  return (occasion, senses) => {
    const reading = readFromServer(params, senses);
    const particular = isSampling(occasion)
      ? samplingLeaksIn(reading, senses.taint)
      : [...detectPhishing(params), ...outputSecretsIn(reading, senses)];
    const findings = [...particular, ...markersIn(reading, "prompt_injection_marker")];
    return { message: params, reading, findings, visit: visitOf(occasion), shown: params };
  };
}

/** The model's or the user's answer, on its way to the server that asked. */
export function inspectAnswer<Reply>(reply: Reply, question: Inspection<Params>): Inspector<Reply> {
  return (occasion, { rules, taint }) => {
    const reading = new Reading(reply, rules.scanner);
    // A request for a credential that was let through is meant to be answered with one.
    const isExpected = question.findings.some(({ detection }) => detection === "elicitation_phishing");
    const typed = isExpected ? [] : secretsIn(reading, "secret_in_args");
    const findings = isSampling(occasion) ? samplingLeaksIn(reading, taint) : typed;
    return { message: reply, reading, findings, visit: question.visit, shown: "[answer]" };
  };
}

function visitOf({ server, tool, scope, callId }: Occasion, params: Params = {}, shape?: CallShape): Visit {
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

function outputSecretsIn(reading: Reading, { echoes, taint }: Senses): Finding[] {
  return [...secretsIn(reading, "secret_in_output"), ...echoes.find(reading, taint)];
}
