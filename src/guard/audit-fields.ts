import type { RecordedDetection, Targets } from "../audit/record.js";
import { tablesOf } from "../classify/tables.js";
import type { ClassifiedCall } from "../classify/types.js";
import { isScalar } from "../util/json-value.js";
import type { Inspected, Uninspected } from "./evaluation.js";
import { loggedNameOf, phaseOf } from "./message.js";
import { describeDecisions } from "./recorded-detections.js";
import { HIDDEN, type Scrub } from "./scrub.js";
import type { Cause } from "./verdict.js";

// A record stays small however large its message is.
const VALUE_CHARS = 200;
const TARGET_CHARS = 1000;
const MAX_TARGETS = 200;
const LABEL = /^\[[a-z]+\]$/;

/** What a record says of a message, already masked. */
export interface AuditFields {
  readonly tool: string;
  readonly summary: string;
  readonly targets: Targets;
  readonly detections: readonly RecordedDetection[];
  /** Set if more findings stop the message than a record holds. */
  readonly omitsStops?: boolean;
  readonly isCut: boolean;
  readonly resultHash: string | null;
}

/** A `fault`, such as the kill switch, takes the place of the message's own findings. */
export function auditFieldsOf(evaluation: Inspected | Uninspected, scrub: Scrub, fault?: Cause): AuditFields {
  const { message } = evaluation;
  const tool = scrub(loggedNameOf(message.call), VALUE_CHARS);
  const faults = fault
    ? [{ type: fault.type, rule: fault.rule, action: "block", matched: fault.rule, why: fault.why }]
    : [];
  if ("fault" in evaluation)
    return { tool, summary: "", targets: {}, detections: faults, isCut: false, resultHash: null };
  const { inspection, decisions } = evaluation;
  const reason = message.kind === "result" ? message.outcome?.reason : undefined;
  return {
    tool,
    summary: reason ? `[error] ${scrub(reason, VALUE_CHARS)}` : summarise(inspection.shown, scrub, VALUE_CHARS),
    targets: phaseOf(message) === "call" ? targetsOf(inspection.context.call, message.call.serverHost, scrub) : {},
    ...(fault || decisions.length === 0 ? { detections: faults } : describeDecisions(evaluation, scrub)),
    isCut: inspection.scanned.isCut,
    resultHash: inspection.resultHash ?? null,
  };
}

export function verdictOf(detections: readonly RecordedDetection[]): "allowed" | "warned" | "blocked" {
  if (detections.some(({ action }) => action === "block")) return "blocked";
  return detections.some(({ action }) => action === "warn") ? "warned" : "allowed";
}

/** The arguments as JSON, cut short where they are long. A label such as `[output]` stands for itself. */
export function summarise(shown: unknown, scrub: Scrub, valueChars: number): string {
  if (typeof shown === "string") return LABEL.test(shown) ? shown : JSON.stringify(scrub(shown, valueChars));
  let summary = "";
  const write = (value: unknown, key: string): void => {
    if (typeof value === "string") summary += JSON.stringify(scrub(value, valueChars, key));
    else if (isScalar(value)) {
      const plain = String(value);
      summary += scrub(plain, VALUE_CHARS, key) === plain ? plain : `"${HIDDEN}"`;
    } else writeMembers(value as Record<string, unknown>, key);
  };
  const writeMembers = (members: Record<string, unknown>, key: string): void => {
    const isList = Array.isArray(members);
    let separator = "";
    summary += isList ? "[" : "{";
    for (const name of isList
      ? members.keys()
      : members === shown
        ? keysToFit(members, valueChars)
        : Object.keys(members)) {
      summary += separator;
      separator = ", ";
      if (summary.length > 3 * valueChars) {
        summary += "…";
        break;
      }
      if (!isList) summary += `${JSON.stringify(scrub(String(name), VALUE_CHARS))}: `;
      write(members[name], isList ? key : String(name));
    }
    summary += isList ? "]" : "}";
  };
  write(shown, "");
  return summary;
}

/** Where not all arguments may fit, the short ones go first: one may be `force: true`, or the recipient. */
function keysToFit(args: Record<string, unknown>, valueChars: number): string[] {
  const keys = Object.keys(args);
  const isLong = (key: string): boolean => !isScalar(args[key]) || String(args[key]).length > valueChars / 2;
  const long = keys.filter(isLong);
  const mayOverflow = long.length > 1 || long.some((key) => !isScalar(args[key]));
  return mayOverflow ? [...keys.filter((key) => !isLong(key)), ...long] : keys;
}

function targetsOf(call: ClassifiedCall, serverHost: string | undefined, scrub: Scrub): Targets {
  const listed = (texts: readonly string[]): string[] | undefined =>
    texts.length === 0 ? undefined : [...new Set(texts)].slice(0, MAX_TARGETS).map((text) => scrub(text, TARGET_CHARS));
  return {
    paths: listed(call.paths.map((use) => use.candidates[0])),
    writes: listed(call.paths.filter((use) => use.effect).map((use) => use.candidates[0])),
    hosts: listed([...call.hosts.map((use) => use.host), ...(serverHost ? [serverHost] : [])]),
    commands: listed(call.commands.filter((use) => !use.guessed).map((use) => use.script.source)),
    tables: listed(tablesOf(call)),
    unclassified: listed(call.arguments.filter(({ kind }) => kind === "unclassified").map(({ name }) => name)),
  };
}
