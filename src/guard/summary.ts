import type { RecordedDetection, Targets } from "../audit/record.js";
import { tablesOf } from "../classify/tables.js";
import type { ClassifiedCall } from "../classify/types.js";
import { ACTIONS } from "../config/actions.js";
import { exactWhen } from "../detectors/match/when.js";
import { isScalar } from "../util/json-value.js";
import type { Decision } from "./decide.js";
import { type Inspection, type Occasion, subjectsOf } from "./occasion.js";
import type { Account } from "./recorder.js";
import { HIDDEN, type Scrub } from "./scrub.js";
import { spanText } from "./text-findings.js";

// A record stays small however large its message is.
const VALUE_CHARS = 200;
const TARGET_CHARS = 1000;
const MAX_TARGETS = 200;
const MAX_DETECTIONS = 50;
const MAX_DECISIONS_READ = 1000;
const LABEL = /^\[[a-z]+\]$/;

/** A message under judgement, and the means to show its text safely. */
export interface Case {
  readonly occasion: Occasion;
  readonly inspection: Inspection<unknown>;
  readonly scrub: Scrub;
}

export function accountOf(decisions: readonly Decision[], about: Case): Account {
  const { occasion, inspection, scrub } = about;
  return {
    tool: scrub(occasion.tool, VALUE_CHARS),
    summary: summarise(inspection.shown, scrub, VALUE_CHARS),
    targets: occasion.phase === "call" ? targetsOf(inspection.visit.call, scrub) : {},
    detections: decisions.length === 0 ? [] : describeDecisions(decisions, about),
    isCut: inspection.reading.isCut,
  };
}

/** For a message that could not be read. */
export function bareAccountOf({ tool }: Occasion, scrub: Scrub): Account {
  return { tool: scrub(tool, VALUE_CHARS), summary: "", targets: {}, detections: [], isCut: false };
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
    for (const name of isList ? members.keys() : Object.keys(members)) {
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

function targetsOf(call: ClassifiedCall, scrub: Scrub): Targets {
  const listed = (texts: readonly string[]): string[] | undefined =>
    texts.length === 0 ? undefined : [...new Set(texts)].slice(0, MAX_TARGETS).map((text) => scrub(text, TARGET_CHARS));
  return {
    paths: listed(call.paths.map((use) => use.candidates[0])),
    hosts: listed(call.hosts.map((use) => use.host)),
    commands: listed(call.commands.filter((use) => !use.guessed).map((use) => use.script.source)),
    tables: listed(tablesOf(call)),
    unclassified: listed(call.arguments.filter(({ kind }) => kind === "unclassified").map(({ name }) => name)),
  };
}

/** The strictest first, each kind of finding once. */
function describeDecisions(decisions: readonly Decision[], about: Case): RecordedDetection[] {
  const described = new Map<string, RecordedDetection>();
  const rank = ({ action, enforced }: Decision): number => 2 * ACTIONS.indexOf(action) + (enforced ? 1 : 0);
  for (const decision of decisions.toSorted((a, b) => rank(b) - rank(a)).slice(0, MAX_DECISIONS_READ)) {
    const detection = describeDecision(decision, about);
    described.set(JSON.stringify(detection), detection);
    if (described.size === MAX_DETECTIONS) break;
  }
  return [...described.values()];
}

function describeDecision(
  { finding, action, enforced, answer }: Decision,
  { occasion, inspection, scrub }: Case,
): RecordedDetection {
  const { detection, rule, why, argument, subject, source } = finding;
  const [only, ...others] = subjectsOf(finding, inspection.visit.call);
  const isExact = only !== undefined && others.length === 0 && scrub(only.text, TARGET_CHARS) === only.text;
  const isInstruction = detection === "prompt_injection_marker" || detection === "tool_poisoning";
  const matched = subject?.text ?? (isInstruction ? spanText(finding) : undefined);
  return {
    type: detection,
    rule,
    action,
    matched: source ? undefined : matched === undefined ? HIDDEN : scrub(matched, TARGET_CHARS),
    matched_source: source && scrub(source.label, TARGET_CHARS),
    source_call_id: source?.callId,
    // In a result the names are the server's own text, which must not reach the model inside our refusal.
    argument: occasion.phase === "call" && argument ? scrub(argument, VALUE_CHARS) : undefined,
    why,
    when: isExact ? exactWhen(only) : undefined,
    enforced_action: enforced,
    answer,
  };
}
