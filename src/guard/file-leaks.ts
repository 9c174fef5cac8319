import { hasWildcard } from "../classify/glob.js";
import { Disk } from "../classify/paths/disk.js";
import { isAbsolute, join, normalise } from "../classify/paths/spelling.js";
import { isShowableName } from "../detectors/text/names.js";
import type { Staging } from "../evidence/staged.js";
import { applyFilters } from "../taint/destinations/filters.js";
import { type Clearances, forbiddenOutlets, type Outgoing } from "../taint/destinations/judge.js";
import { isStored } from "../taint/destinations/outlet.js";
import { sentFilesOf } from "../taint/destinations/sent-files.js";
import { sourcedVariablesOf } from "../taint/destinations/sourced.js";
import type { Route } from "../taint/destinations/tool-outlets.js";
import { copiesOf, type Transfer } from "../taint/destinations/transfers.js";
import { valuesIn } from "../taint/learn/values.js";
import type { Leak } from "./leaks.js";
import type { FileInputs } from "./masked-files.js";
import { secretSuspect, taintedSuspects } from "./suspects.js";

/** A secret or credential in a file. */
export interface Held {
  readonly outgoing: Outgoing;
  readonly variable?: string | undefined;
}

/** A file that a call sends, copies or stages. `held` is unset until its content has been seen. */
export interface Cargo extends Transfer {
  readonly held?: readonly Held[] | undefined;
}

const SENT = {
  rule: "sensitive_file",
  why: "This call would send the content of a sensitive file, or every variable, to another machine.",
};
const HOLDS_SECRET = {
  rule: "secret_in_file",
  why: "This call would send, commit or copy to an ordinary file a file that holds a credential.",
};

/** Stands for whatever a file may hold that has not been seen. */
const UNSEEN: Outgoing = { value: "", kind: "credential", origins: [] };
/** `docs/secrets.md` is about secrets. */
const DOCUMENT = /\.(?:mdx?|rst|adoc|html?)$/i;

/** The files that a call names and takes somewhere. What `git add -A` takes, only the disk can tell. */
export function cargoOf(route: Route, stagings: readonly Staging[]): Cargo[] {
  const { isSensitiveFile } = route.rules;
  const named = stagings.flatMap(({ argument, folder, pathspecs }) =>
    pathspecs
      .filter((pathspec) => !pathspec.startsWith(":") && !hasWildcard(pathspec))
      .map((pathspec) => normalise(isAbsolute(pathspec) ? pathspec : join(new Disk().locate(folder).real, pathspec)))
      .map((file) => stagedCargo(argument, file, isSensitiveFile(file))),
  );
  return [
    ...sentFilesOf(route),
    ...copiesOf(route.context, isSensitiveFile),
    ...sourcedVariablesOf(route.context, isSensitiveFile),
    ...named,
  ];
}

export function stagedCargo(argument: string, file: string, isSensitive: boolean): Cargo {
  return { argument, file, isSensitive, outlets: [{ kind: "commit", path: file }] };
}

/** One leak for each variable of each file that would arrive where it does not belong. */
export function leaksInCargo(cargo: readonly Cargo[], route: Route, inputs: FileInputs, cleared?: Clearances): Leak[] {
  return cargo.flatMap((one) => {
    const { argument, file, isSensitive } = one;
    // Most variables of a sensitive file are harmless, so only its content can tell.
    const isWhole = !one.isPart;
    const isSent = isWhole && isSensitive && !one.outlets.every(isStored);
    const read = inputs.session.credentialFiles.get(file);
    const isSuspect = isWhole && (read !== undefined || (isSensitive && !DOCUMENT.test(file)));
    const presumed: Held[] =
      isSent || isSuspect ? [{ outgoing: UNSEEN, variable: isSent ? undefined : read?.name }] : [];
    return (isSent ? presumed : (one.held ?? presumed)).flatMap(({ outgoing, variable }): Leak | [] => {
      const outlets = forbiddenOutlets(outgoing, one.outlets, route.rules, cleared);
      if (outlets.length === 0) return [];
      const source = { label: file, callId: read?.callId ?? route.context.callId, file };
      const about = { argument, variable, source, subject: { kind: "path", text: file } } as const;
      return { finding: { detection: "taint_leak", ...(isSent ? SENT : HOLDS_SECRET), ...about }, outgoing, outlets };
    });
  });
}

/** The secrets and credentials in a file's text, each once. */
export function heldIn(content: string, { file, isSensitive, filters = [] }: Cargo, inputs: FileInputs): Held[] {
  const text = applyFilters(content, filters);
  const scan = inputs.rules.scanner.scan(text);
  const held = new Map<string, Held>();
  for (const { finding, outgoing } of taintedSuspects({ text, key: "", name: "", scan }, inputs)) {
    if (outgoing.kind === "credential") held.set(outgoing.value, { outgoing, variable: finding.variable });
  }
  for (const { name, value } of isSensitive && !DOCUMENT.test(file) ? valuesIn(text, "").credentials : []) {
    // What a filter writes in place of a value, such as `your-key-here`, is not the file's.
    if (text !== content && !content.includes(value)) continue;
    held.set(value, { outgoing: { ...UNSEEN, value }, variable: isShowableName(name) ? name : undefined });
  }
  for (const { rule, why, start, end, name } of scan.secrets) {
    const finding = { detection: "secret_in_args", rule, why, span: { text, start, end } } as const;
    const { outgoing } = secretSuspect(finding, inputs);
    held.set(outgoing.value, { outgoing, variable: name });
  }
  return [...held.values()];
}
