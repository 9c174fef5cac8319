import { posix } from "node:path";
import type { EventFacts } from "../audit/event.js";
import { likeliestRealPath } from "../classify/paths/resolve.js";
import type { CallContext } from "../taint/call-context.js";
import { localTargetOf } from "../taint/files/named-files.js";
import { type FileRules, MAX_UNRECOGNISED, type SecretFile } from "../taint/files/secret-file.js";
import { MAX_WATCHED_FILES } from "../taint/files/watcher.js";
import type { Issued } from "../taint/placeholders.js";
import type { Ruleset } from "./ruleset.js";
import type { ScannedMessage } from "./scanned-message.js";
import type { SessionState } from "./session.js";

/** How much is read, for one result, to find the files that its secrets came from. */
const MAX_BYTES_PER_RESULT = 64 * 1024 * 1024;

/** What it takes to say which parts of a file are secret. */
export interface FileInputs {
  readonly rules: Ruleset;
  readonly session: SessionState;
}

export function scanLocalFile(path: string, inputs: FileInputs): SecretFile {
  return inputs.session.maskedFiles.read(path, fileRulesOf(inputs));
}

/** The local file that a call writes. It is read when it is first asked for, which few calls do. */
export function lazyTargetFile(context: CallContext, inputs: FileInputs): () => SecretFile | undefined {
  let target: { readonly file: SecretFile | undefined } | undefined;
  return () => {
    if (target) return target.file;
    const path = localTargetOf(context, inputs.rules.taint);
    target = { file: path === undefined ? undefined : scanLocalFile(path, inputs) };
    return target.file;
  };
}

/** Watches each of the files that really holds one of the values that have just been masked. */
export function watchSources(
  paths: ReadonlySet<string>,
  masked: ReadonlyMap<string, Issued>,
  scanned: ScannedMessage,
  inputs: FileInputs,
): void {
  const { maskedFiles } = inputs.session;
  // Most often the result is the file, which then needs no second scan.
  const rules = fileRulesOf(inputs, scanned.isCut ? undefined : scanned.scanOf);
  const tags = [...masked.keys()];
  const sensitiveFirst = [...paths].sort((a, b) => Number(rules.isSensitive(b)) - Number(rules.isSensitive(a)));
  let budget = MAX_BYTES_PER_RESULT;
  for (const path of sensitiveFirst.slice(0, MAX_WATCHED_FILES)) {
    if (budget <= 0) return;
    if (maskedFiles.renew(path, tags)) continue;
    // A secret that only the call gave away, such as the bare content of a key file, is nothing to the scanner.
    const file = maskedFiles.read(path, rules, masked.size <= MAX_UNRECOGNISED ? masked.values() : []);
    if ([...file.valuesByTag.keys()].some((tag) => masked.has(tag))) maskedFiles.watch(path, file, rules);
    budget -= file.text.length;
  }
}

/** After a call that has moved or copied a watched file, or its folder, watches it in its new place too. */
export function watchCopies({ call: { paths } }: CallContext, inputs: FileInputs): void {
  const sources = paths.flatMap((use) =>
    use.access === "move" || use.access === "copy" ? (likeliestRealPath(use) ?? []) : [],
  );
  if (sources.length === 0) return;
  const { maskedFiles } = inputs.session;
  const rules = fileRulesOf(inputs);
  const destinations = paths.flatMap((use) => (use.access === "write" ? (likeliestRealPath(use) ?? []) : []));
  for (const watched of [...maskedFiles.paths]) {
    const source = sources.find((path) => watched === path || watched.startsWith(`${path}/`));
    if (source === undefined) continue;
    const below = watched.slice(source.length);
    // The destination is either the new name, or the folder that it goes into.
    for (const copy of destinations.flatMap((to) => [to + below, posix.join(to, posix.basename(source)) + below])) {
      const file = maskedFiles.read(copy, rules);
      if (file.secrets.length > 0) maskedFiles.watch(copy, file, rules);
    }
  }
}

/** Restores the keys whose placeholders have reached the disk, and gives the events that record it. */
export function repairMaskedFiles(inputs: FileInputs, isLast: boolean): EventFacts[] {
  return inputs.session.maskedFiles.poll(fileRulesOf(inputs), isLast).map((repair) => {
    const { path } = repair;
    if ("error" in repair) {
      const summary = `cannot check or repair ${path}, which may hold a placeholder in place of its key: ${repair.error.message}`;
      return { event: "placeholder_restored", summary, isWarning: true };
    }
    const values = repair.count === 1 ? "the value of a placeholder" : `the values of ${repair.count} placeholders`;
    return { event: "placeholder_restored", summary: `restored ${values} that another program wrote to ${path}` };
  });
}

function fileRulesOf({ rules, session }: FileInputs, scan = rules.scanner.scan): FileRules {
  return {
    findSecrets(text) {
      session.memory.refresh(rules.taint);
      return [...scan(text).secrets, ...session.taint.findMasked(text)];
    },
    tagFor: (secret) => session.placeholders.tagFor(secret),
    isSensitive: rules.taint.isSensitiveFile,
  };
}
