import type { EventFacts } from "../audit/event.js";
import type { CallContext } from "../taint/call-context.js";
import { localTargetOf } from "../taint/files/named-files.js";
import type { SecretFile, SecretSearch } from "../taint/files/secret-file.js";
import { MAX_WATCHED_FILES } from "../taint/files/watcher.js";
import type { Issued } from "../taint/placeholders.js";
import type { Ruleset } from "./ruleset.js";
import type { SessionState } from "./session.js";

const FEW_VALUES = 16;
/** How much is read, for one result, to find the files that its secrets came from. */
const MAX_SOURCE_BYTES = 64 * 1024 * 1024;

/** What it takes to say which parts of a file are secret. */
export interface FileInputs {
  readonly rules: Ruleset;
  readonly session: SessionState;
}

export function readFileSecrets(path: string, inputs: FileInputs): SecretFile {
  return inputs.session.maskedFiles.read(path, searchWith(inputs));
}

/** The local file that a call writes. It is read when it is first asked for, which few calls do. */
export function lazyTargetFile(context: CallContext, inputs: FileInputs): () => SecretFile | undefined {
  let target: { readonly file: SecretFile | undefined } | undefined;
  return () => {
    if (target) return target.file;
    const path = localTargetOf(context, inputs.rules.taint);
    target = { file: path === undefined ? undefined : readFileSecrets(path, inputs) };
    return target.file;
  };
}

/** Watches each of the files that really holds one of the values that have just been masked. */
export function watchSources(
  paths: ReadonlySet<string>,
  masked: ReadonlyMap<string, Issued>,
  inputs: FileInputs,
): void {
  // A secret that only the call gave away, such as the bare content of a key file, is nothing to the scanner.
  const few = masked.size <= FEW_VALUES ? [...masked] : [];
  let budget = MAX_SOURCE_BYTES;
  for (const path of [...paths].slice(0, MAX_WATCHED_FILES)) {
    if (budget <= 0) return;
    const { text, valuesByTag } = readFileSecrets(path, inputs);
    const present = few.filter(([, { secret }]) => text.includes(secret));
    if (present.length > 0 || [...valuesByTag.keys()].some((tag) => masked.has(tag))) {
      inputs.session.maskedFiles.watch(path, [...present, ...valuesByTag]);
    }
    budget -= text.length;
  }
}

/** Puts back the keys whose placeholders have reached the disk, and gives the events that record it. */
export function repairMaskedFiles(inputs: FileInputs, isLast: boolean): EventFacts[] {
  const { maskedFiles } = inputs.session;
  maskedFiles.resume(searchWith(inputs));
  return maskedFiles.poll(isLast).map((repair) => {
    const { path } = repair;
    if ("error" in repair) {
      const summary = `cannot check or mend ${path}, which may hold a placeholder in place of its key: ${repair.error.message}`;
      return { event: "placeholder_restored", summary, isWarning: true };
    }
    const values = repair.count === 1 ? "the value of a placeholder" : `the values of ${repair.count} placeholders`;
    return { event: "placeholder_restored", summary: `put back ${values} that another program wrote to ${path}` };
  });
}

function searchWith({ rules, session }: FileInputs): SecretSearch {
  return {
    findSecrets(text) {
      session.memory.refresh(rules.taint);
      return [...rules.scanner.scan(text).secrets, ...session.taint.findMasked(text)];
    },
    tagFor: (secret) => session.placeholders.tagFor(secret),
  };
}
