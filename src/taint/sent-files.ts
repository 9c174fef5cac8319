import type { PathUse } from "../classify/types.js";
import type { Finding } from "../detectors/finding.js";
import { type CallContext, toolWords } from "./call-context.js";

const SENDING_TOOL = /\b(?:send|post|upload|attach)\b/;

/** Finds the sensitive files that a call sends out by name. No result holds their values, so none is remembered. */
export function detectSentFiles(context: CallContext, isSensitive: (path: string) => boolean): Finding[] {
  return context.call.paths
    .filter((use) => (use.inShell ? use.isSent : isAttached(use, context)))
    .flatMap((use) => sensitiveFilesOf(use, isSensitive).map((path) => sentFile(path, use)));
}

/** A path that is not on this disk is where something goes on the far side. */
function isAttached({ argument, access, places }: PathUse, context: CallContext): boolean {
  if (access === "write" || !places.some(({ exists }) => exists)) return false;
  return /attach/i.test(argument) || SENDING_TOOL.test(toolWords(context));
}

/** Each file that a glob matches counts, so that an exception for one lets no other through. */
function sensitiveFilesOf({ places, matches }: PathUse, isSensitive: (path: string) => boolean): string[] {
  const found = (matches?.length ? matches : places).filter(({ path, real }) => isSensitive(path) || isSensitive(real));
  const existing = found.filter(({ exists }) => exists);
  return [...new Set((existing.length > 0 ? existing : found.slice(0, 1)).map(({ real }) => real))];
}

function sentFile(path: string, { argument }: PathUse): Finding {
  return {
    detection: "taint_leak",
    rule: "sensitive_file",
    why: "This call would send the content of a sensitive file to another machine.",
    argument,
    subject: { kind: "path", text: path },
  };
}
