import type { Finding } from "../detectors/finding.js";
import type { Staging } from "../evidence/staged.js";
import type { ScannedText } from "../taint/call-context.js";
import { type Clearances, forbiddenOutlets, type Outgoing } from "../taint/destinations/judge.js";
import { destinationsOf, isStored, type Outlet } from "../taint/destinations/outlet.js";
import { shellCommandsOf } from "../taint/destinations/programs.js";
import { stagingsOf } from "../taint/destinations/staging.js";
import { type Route, sendingOutletsOf } from "../taint/destinations/tool-outlets.js";
import { tracerFor } from "../taint/destinations/tracer.js";
import { returnsToOrigin } from "../taint/origin.js";
import { getOrMake } from "../util/lazy.js";
import { type Cargo, cargoOf, leaksInCargo } from "./file-leaks.js";
import type { GuardFinding } from "./inspection.js";
import type { FileInputs } from "./masked-files.js";
import { type Suspect, secretSuspect, taintedSuspects } from "./suspects.js";

/** A value that would reach outlets where it does not belong. */
export interface Leak {
  readonly finding: GuardFinding;
  readonly outgoing: Outgoing;
  readonly outlets: readonly Outlet[];
}

/** What the disk could add to the judgement of a call, or lift from it. */
export interface OpenLeaks {
  readonly leaks: readonly Leak[];
  readonly cargo: readonly Cargo[];
  readonly stagings: readonly Staging[];
}

export interface LeakEvidence {
  /** Each file that the call takes somewhere, with what it was found to hold. */
  readonly cargo: readonly Cargo[];
  readonly cleared: Clearances;
}

const EVIDENCE_EVICTED: Finding = {
  detection: "taint_unknown",
  rule: "evidence_evicted",
  why: "Some sensitive values from this session have been forgotten, so this call cannot be shown to be free of them.",
};

const STORED = {
  rule: "stored_credential",
  why: "This call would put a credential that was read earlier into an ordinary file or a commit.",
};

/**
 * Judges where a call takes its secrets, its tainted values and the files that it names. `secrets` are the findings
 * for typed keys and placeholders: those that go where they belong are dropped.
 */
export function detectLeaks(
  route: Route,
  texts: readonly ScannedText[],
  secrets: readonly GuardFinding[],
  inputs: FileInputs,
  evidence?: LeakEvidence,
): { findings: GuardFinding[]; open: OpenLeaks | undefined } {
  const { store } = inputs.session.memory;
  const stagings = stagingsOf(route.context);
  const cargo = evidence?.cargo ?? cargoOf(route, stagings);
  const sending = secrets.length + store.size > 0 ? sendingOutletsOf(route) : [];
  const { commands, paths, usesNetwork } = route.context.call;
  const mayLeave = sending.length + commands.length + stagings.length > 0 || paths.some(({ effect }) => effect);
  const suspects = [
    ...secrets.flatMap((finding) => (finding.detection === "secret_in_args" ? secretSuspect(finding, inputs) : [])),
    ...(mayLeave ? texts.flatMap((text) => taintedSuspects(text, inputs)) : []),
  ];
  const leaks = [
    ...leaksAmong(suspects, route, sending, inputs, evidence?.cleared),
    ...leaksInCargo(cargo, route, inputs, evidence?.cleared),
  ];
  const destinations = new Map(
    [...new Set(leaks.map(({ outlets }) => outlets))].map((one) => [one, destinationsOf(one)]),
  );
  const findings: GuardFinding[] = [
    ...secrets.filter(({ detection }) => detection !== "secret_in_args"),
    ...outermost(leaks).map(({ finding, outlets }) => ({ ...finding, destination: destinations.get(outlets) })),
  ];
  if (findings.length === 0 && store.hasEvicted && (usesNetwork || sending.length > 0)) findings.push(EVIDENCE_EVICTED);
  const isOpen = cargo.length + stagings.length > 0 || leaks.some(({ outlets }) => outlets.some(isStored));
  return { findings, open: isOpen ? { leaks, cargo, stagings } : undefined };
}

function leaksAmong(
  suspects: readonly Suspect[],
  route: Route,
  sending: Outlet[],
  inputs: FileInputs,
  cleared?: Clearances,
): Leak[] {
  if (suspects.length === 0) return [];
  const { context, rules } = route;
  const isShell = shellCommandsOf(context).length > 0;
  const outletsOf = tracerFor(context, sending, isShell);
  const judged = new Map<string, Outlet[]>();
  const secrets = new Set(
    suspects.flatMap(({ finding, outgoing }) => (finding.detection === "taint_leak" ? [] : outgoing.value)),
  );
  const isInSecret = (value: string): boolean =>
    secrets.has(value) || [...secrets].some((secret) => secret.includes(value) || value.includes(secret));
  // A client's own sink, such as its web search, shares a server with its shell, yet is home to nothing that was read.
  const isBuiltInSink = context.isSink && !route.definition && route.serverHost === undefined;
  const isHome = isBuiltInSink ? () => false : returnsToOrigin(context);

  return suspects.flatMap(({ finding, outgoing, isCredential, isSecret }): Leak | [] => {
    const all = outletsOf({ value: outgoing.value, argument: finding.argument ?? "" });
    if (finding.placeholder === "unrestorable") return { finding, outgoing, outlets: all };
    // A value that stands in many places is judged once.
    const key = `${outgoing.kind} ${finding.argument} ${outgoing.value}`;
    const outlets = getOrMake(judged, key, () =>
      forbiddenOutlets({ ...outgoing, variable: finding.variable }, all, rules, cleared),
    );
    // A command can do more with a credential than its one file tells, such as put it into a commit's message.
    if (outlets.length === 0 || (!(isShell && isCredential) && isHome(outgoing.origins, isCredential))) return [];
    if (finding.detection !== "taint_leak" || !outlets.every(isStored)) return { finding, outgoing, outlets };
    // A secret has a finding of its own, and one exception should be enough to let it into a file. A password that
    // was masked in one place, and that the model has typed from another, has none.
    const { value, origins } = outgoing;
    const isUnreported = inputs.session.placeholders.hasIssued(value) && !isInSecret(value);
    const goesBack = (): boolean => outlets.every(({ kind }) => kind === "file") && isHome(origins, isCredential);
    return isSecret && (!isUnreported || goesBack()) ? [] : { finding: { ...finding, ...STORED }, outgoing, outlets };
  });
}

/** A tainted value inside another adds nothing, unless it has the name that the outer one lacks. */
function outermost(leaks: readonly Leak[]): Leak[] {
  let outer: GuardFinding | undefined;
  return leaks.filter(({ finding }) => {
    const { detection, span, argument, variable } = finding;
    if (detection !== "taint_leak" || !span) return true;
    const isInside = outer?.argument === argument && outer?.span?.text === span.text && span.end <= outer.span.end;
    if (!isInside) outer = finding;
    return !isInside || (variable !== undefined && outer?.variable === undefined);
  });
}
