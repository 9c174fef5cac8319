import { hash } from "node:crypto";
import { detectDangerousCommands } from "../detectors/commands/detect.js";
import { detectDestructiveActions } from "../detectors/destructive/detect.js";
import { detectPhishing } from "../detectors/elicitation.js";
import type { Finding } from "../detectors/finding.js";
import { detectTripwires } from "../detectors/tripwires/detect.js";
import type { CallContext } from "../taint/call-context.js";
import { browserAfterCall, browserAfterResult, pageOfCall } from "../taint/destinations/browser.js";
import type { TaintedValue } from "../taint/memory.js";
import type { JsonObject } from "../util/json-value.js";
import type { CallClassifier } from "./classify.js";
import { compareWithPin } from "./compare-pin.js";
import { detectDroppedKeys } from "./dropped-keys.js";
import type { CallEvidence } from "./evidence.js";
import type { Inspection } from "./inspection.js";
import { findKnownSecrets } from "./known-secrets.js";
import { PLAIN_LAYOUT } from "./layout.js";
import { detectLeaks } from "./leaks.js";
import {
  bodyOf,
  type CallBody,
  type CallMessage,
  type ClientReply,
  type Message,
  type ServerMessage,
  type UnroutedCall,
} from "./message.js";
import { restorePlaceholders, typedSecretsIn } from "./restore.js";
import type { Ruleset } from "./ruleset.js";
import { scanMessage } from "./scanned-message.js";
import { type SessionState, sessionSoFar } from "./session.js";
import { markersIn, samplingLeaksIn, secretsIn } from "./text-findings.js";

const MIN_HASHED_CREDENTIAL_LENGTH = 16;

export interface InspectionInputs {
  readonly rules: Ruleset;
  readonly session: SessionState;
  readonly classifier: CallClassifier;
  /** What the disk has shown of a call. Without it, no stop is lifted. */
  readonly evidence?: CallEvidence | undefined;
}

/** Runs the detectors that apply to a message of this kind. It reads the session, and changes nothing. */
export function inspect(message: Message, inputs: InspectionInputs): Inspection {
  switch (message.kind) {
    case "call":
      return inspectCall(message, inputs);
    case "unrouted":
      return inspectUnrouted(message, inputs);
    case "sampling_reply":
    case "elicitation_reply":
      return inspectClientReply(message, inputs);
    default:
      return inspectServerMessage(message, inputs);
  }
}

/** The call is inspected as it would be sent, with its placeholders restored. */
function inspectCall(message: CallMessage, inputs: InspectionInputs): Inspection {
  const { rules, session, classifier, evidence } = inputs;
  const { call, issuedByServer } = message;
  const written = bodyOf(message) as CallBody;
  const classify = (args?: unknown): CallContext => {
    const classified = classifier.classify(call, args);
    return { page: pageOfCall(classified, session.browsers), ...classified };
  };
  const asWritten = classify();
  const restoration = restorePlaceholders(written, asWritten, inputs, message.isUnalterable);
  const { body, restored } = restoration;
  const context = body === written ? asWritten : classify(body.arguments);
  const scanned = scanMessage(body, rules.scanner);

  const secrets = [...restoration.findings, ...typedSecretsIn(scanned, restoration)];
  const route = { context, rules: rules.taint, definition: call.definition, serverHost: call.serverHost };
  const { findings: leaks, open: openLeaks } = detectLeaks(route, scanned.texts, secrets, inputs, evidence?.leaks);
  const denied = rules.policy(context.call);
  const toolCall =
    "tool" in call ? { ...call, definition: call.definition ?? { name: call.tool }, args: context.args } : undefined;
  const findings = [
    ...detectDangerousCommands(context.call, evidence?.removals),
    ...detectDestructiveActions(context.call, toolCall, evidence?.removals),
    ...(toolCall ? rules.toolPolicy(toolCall, context.call, sessionSoFar(session, call.id)) : []),
    ...denied,
    ...rules.setup(context),
    ...(issuedByServer === undefined ? leaks : leaks.filter(({ span }) => span?.text !== issuedByServer)),
    ...detectDroppedKeys(context, scanned, restored, inputs),
    ...detectTripwires(context.call, denied),
  ];
  const browser = context.page && browserAfterCall(context, session.browsers);
  return { body, scanned, context, findings, restored, openLeaks, browser, shown: message.shown ?? asWritten.args };
}

function inspectUnrouted({ call, findings }: UnroutedCall, { rules, classifier }: InspectionInputs): Inspection {
  const body = call.args;
  return { body, scanned: scanMessage(body, rules.scanner), context: classifier.classify(call), findings, shown: body };
}

function inspectServerMessage(message: ServerMessage<unknown>, inputs: InspectionInputs): Inspection {
  const { kind, call, body, layout = PLAIN_LAYOUT } = message;
  const { rules, session, classifier } = inputs;
  const recalled = classifier.recall(call);
  const resultOf = kind === "result" ? recalled : undefined;
  const scanned = scanMessage(body, rules.scanner, { layout, maxBytes: rules.config.limits.max_scan_bytes, resultOf });
  const browser = resultOf && browserAfterResult(resultOf, scanned.texts, message.outcome?.failed, session.browsers);
  const context = browser ? { ...recalled, page: browser.hosts } : recalled;
  const isDefinition = kind === "definition" || kind === "tool_definition";
  const markers = markersIn(scanned, isDefinition ? "tool_poisoning" : "prompt_injection_marker");
  const inspection = (findings: readonly Finding[], shown: unknown): Inspection => {
    return { body, scanned, context, findings: [...findings, ...markers], shown };
  };
  if (kind === "sampling") return inspection(samplingLeaksIn(scanned, session.taint), body);

  const known = findKnownSecrets(scanned, kind === "result" ? context : undefined, inputs);
  const secrets = [...secretsIn(scanned, "secret_in_output"), ...known.findings];
  switch (kind) {
    case "result": {
      const hashed = isGuessable(known.tainted) ? undefined : layout.hashedText(body);
      const resultHash = hashed === undefined ? undefined : hash("sha256", hashed);
      return { tainted: known.tainted, browser, resultHash, ...inspection(secrets, "[output]") };
    }
    case "elicitation":
      return inspection([...detectPhishing(body as JsonObject), ...secrets], body);
    case "tool_definition":
      return compareWithPin(inspection(secrets, "[definition]"), message.pin);
    default:
      return inspection(secrets, `[${kind}]`);
  }
}

/** If a short password is all that is secret in a result, guesses at it could be tested against the result's hash. */
function isGuessable(tainted: readonly TaintedValue[]): boolean {
  const credentials = tainted.filter(({ isCredential }) => isCredential);
  return credentials.length > 0 && credentials.every(({ value }) => value.length < MIN_HASHED_CREDENTIAL_LENGTH);
}

function inspectClientReply({ kind, call, body }: ClientReply<unknown>, inputs: InspectionInputs): Inspection {
  const scanned = scanMessage(body, inputs.rules.scanner);
  const inspection = { body, scanned, context: inputs.classifier.recall(call), shown: "[answer]" };
  if (kind === "sampling_reply") return { ...inspection, findings: samplingLeaksIn(scanned, inputs.session.taint) };
  // A request for a credential that was let through is meant to be answered with one.
  const asksForSecret = detectPhishing(call.args as JsonObject).length > 0;
  return { ...inspection, findings: asksForSecret ? [] : secretsIn(scanned, "secret_in_args") };
}
