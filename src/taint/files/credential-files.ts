import { isWeakPassword } from "../destinations/everyday.js";
import type { TaintedValue } from "../memory.js";
import { dropOldest, touch } from "../recent.js";

/** The files in which this session has seen a credential, by their real paths. For when the disk cannot be read. */
export type CredentialFiles = Map<
  string,
  { readonly readAt: number; readonly callId: string; readonly name?: string | undefined }
>;

const MAX_FILES = 1000;

export function noteCredentialFiles(files: CredentialFiles, values: readonly TaintedValue[]): void {
  const readAt = Date.now();
  for (const { value, name, isCredential, source } of values) {
    if (!isCredential || source.file === undefined || source.isCode || isWeakPassword(value)) continue;
    touch(files, source.file, { readAt, callId: source.callId, name });
  }
  dropOldest(files, () => files.size > MAX_FILES);
}
