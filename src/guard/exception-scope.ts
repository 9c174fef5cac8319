import type { ExceptionScope } from "../audit/record.js";
import { escapeGlob } from "../classify/glob.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { Finding } from "../detectors/finding.js";
import { isKnown } from "../detectors/match/destination.js";
import { exactWhen } from "../detectors/match/when.js";
import type { Inspected } from "./evaluation.js";
import { compileException } from "./exceptions.js";
import { type GuardFinding, isKnownDestination, subjectsOf } from "./inspection.js";
import type { Scrub } from "./scrub.js";

const MAX_CHARS = 1000;
const MAX_DESTINATIONS = 20;

export type Scope = ExceptionScope & { readonly when?: string };

/**
 * The keys of the narrowest exception that lifts a finding, if any can. They are names where the log may hold those,
 * and where they are seen to match. Otherwise the finding goes by its fingerprint.
 */
export function narrowestScope(finding: GuardFinding, inspected: Inspected, scrub: Scrub): Scope | undefined {
  if (finding.placeholder === "unrestorable" || finding.detection === "stale_placeholder") return undefined;
  const { message, inspection, identity, rules } = inspected;
  const { call } = inspection.context;
  const isLoggable = (text: string): boolean => text !== "" && scrub(text, MAX_CHARS) === text;
  const named = namedScope(finding, call, message.call.server, isLoggable);
  const exception = named && compileException({ ...named, to: named.to?.slice(), action: "allow" }, rules.base);
  return exception?.covers(finding, { message, call, identity }, "block")
    ? named
    : { fingerprint: identity.ofFinding(finding) };
}

function namedScope(
  finding: Finding,
  call: ClassifiedCall,
  server: string,
  isLoggable: (text: string) => boolean,
): Scope | undefined {
  const { subject, destination, source, variable } = finding;
  if (destination && (destination.length > MAX_DESTINATIONS || !isKnownDestination(destination, server)))
    return undefined;
  // A command's one path or host does not say what else it reads, or where else it sends.
  if (!subject && !destination && call.commands.length > 0) return undefined;
  const subjects = destination && !subject ? [] : subjectsOf(finding, call);
  const [only] = subjects;
  if (subjects.length > 1 || !(only || destination)) return undefined;
  if (only?.kind === "host" && !isKnown({ kind: "host", name: only.text })) return undefined;

  const to = destination && [...new Set(destination.map(({ name }) => name))];
  const origin = source?.file ?? source?.label;
  const from = origin === only?.text ? undefined : origin;
  if (![only?.text, from, variable, ...(to ?? [])].every((text) => text === undefined || isLoggable(text))) {
    return undefined;
  }
  return {
    when: only && exactWhen(only),
    to: to?.map(escapeGlob),
    from: from && escapeGlob(from),
    variable: variable && escapeGlob(variable),
  };
}
