import type { ClassifiedCall } from "../classify/types.js";
import { type Action, isLooser } from "../config/actions.js";
import type { Exception } from "../config/schema.js";
import type { Finding } from "../detectors/finding.js";
import { compileDestinations, compileSource } from "../detectors/match/destination.js";
import type { PatternBase } from "../detectors/match/path.js";
import { compileWhen } from "../detectors/match/when.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import type { CallIdentity } from "./identity.js";
import { subjectsOf } from "./inspection.js";
import { fullNameOf, loggedNameOf, type Message } from "./message.js";

/** The message that a finding was made in. */
export interface FindingContext {
  readonly message: Message;
  readonly call: ClassifiedCall;
  readonly identity: CallIdentity;
}

export interface CompiledException {
  readonly action: Action;
  /** `usual` is the finding's action without an exception. */
  covers(finding: Finding, context: FindingContext, usual: Action): boolean;
}

/** An exception covers the findings that match all of its keys. */
export function compileException(exception: Exception, base: PatternBase): CompiledException {
  const { tool, detection = "*", rule, when, to, from, variable, fingerprint, action } = exception;
  const coversTool = tool && compileWildcards([tool]);
  const coversSubject = when && compileWhen(when, base);
  const coversDestination = to && compileDestinations([to].flat(), base);
  const coversSource = from && compileSource(from, base);
  const coversVariable = variable && compileWildcards([variable]);

  const covers: CompiledException["covers"] = (finding, { message, call, identity }, usual) => {
    // To tighten a rule, one target is enough. To lift it, the exception must cover them all.
    const coversTargets = <Target>(targets: readonly Target[], test: (target: Target) => boolean): boolean =>
      targets.some(test) && (isLooser(usual, action) || targets.every(test));
    return (
      (detection === "*" || detection === finding.detection) &&
      (!rule || rule === finding.rule) &&
      (!coversTool || coversTool(loggedNameOf(message.call)) || coversTool(fullNameOf(message.call))) &&
      (!coversVariable || (finding.variable !== undefined && coversVariable(finding.variable))) &&
      (!coversSource || (finding.source !== undefined && coversSource(finding.source))) &&
      (!coversSubject || coversTargets(subjectsOf(finding, call), coversSubject)) &&
      (!coversDestination || coversTargets(finding.destination ?? [], coversDestination)) &&
      (!fingerprint || fingerprint === identity.ofFinding(finding))
    );
  };
  return { action, covers };
}
