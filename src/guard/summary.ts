import type { RecordedDetection, Targets } from "../audit/record.js";
import type { ClassifiedCall } from "../classify/types.js";
import { ACTIONS } from "../config/actions.js";
import { exactWhen } from "../detectors/match/when.js";
import type { Decision } from "./decide.js";
import { type Inspection, type Occasion, subjectsOf, tablesOf } from "./occasion.js";
import { HIDDEN, type Scrub } from "./scrub.js";

// A record stays small however large its message is.
const VALUE_CHARS = 200;
const SUMMARY_CHARS = 600;
const TARGET_CHARS = 1000;
const MAX_TARGETS = 200;
const MAX_DETECTIONS = 50;
const MAX_DECISIONS_READ = 1000;

/** The arguments as JSON, cut short where they are long. A string stands for itself. */
export function summarise(shown: unknown, scrub: Scrub): string {
  if (typeof shown === "string") return scrub(shown, SUMMARY_CHARS);
  let summary = "";
  const write = (value: unknown, key: string): void => {
    if (typeof value === "string") summary += JSON.stringify(scrub(value, VALUE_CHARS, key));
    else if (typeof value !== "object" || value === null || value instanceof Number) {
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
      if (summary.length > SUMMARY_CHARS) {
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

export function targetsOf(call: ClassifiedCall, scrub: Scrub): Targets {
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
export function describeDecisions(
  decisions: readonly Decision[],
  occasion: Occasion,
  inspection: Inspection<unknown>,
  scrub: Scrub,
): RecordedDetection[] {
  const described = new Map<string, RecordedDetection>();
  const strictness = ({ enforced, action }: Decision): number => ACTIONS.indexOf(enforced ?? action);
  for (const decision of decisions.toSorted((a, b) => strictness(b) - strictness(a)).slice(0, MAX_DECISIONS_READ)) {
    const detection = describeDecision(decision, occasion, inspection.visit.call, scrub);
    described.set(JSON.stringify(detection), detection);
    if (described.size === MAX_DETECTIONS) break;
  }
  return [...described.values()];
}

function describeDecision(
  { finding, action, enforced, answer }: Decision,
  occasion: Occasion,
  call: ClassifiedCall,
  scrub: Scrub,
): RecordedDetection {
  const { detection, rule, why, argument, subject, span, source } = finding;
  const [only, ...others] = subjectsOf(finding, call);
  const isExact = only !== undefined && others.length === 0 && scrub(only.text, TARGET_CHARS) === only.text;
  const isInstruction = detection === "prompt_injection_marker" || detection === "tool_poisoning";
  const matched = subject?.text ?? (span && isInstruction ? span.text.slice(span.start, span.end) : undefined);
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
