import { likeliestRealPath } from "../classify/paths/resolve.js";
import type { PathUse } from "../classify/types.js";
import type { Finding } from "../detectors/finding.js";
import type { CallContext } from "../taint/call-context.js";
import { readTextFile } from "../taint/files/secret-file.js";
import { namesOnlyAFile } from "../taint/place.js";
import { isReplacedOnlyIfAbsent } from "./if-absent.js";
import { type FileInputs, scanLocalFile } from "./masked-files.js";
import type { ScannedMessage } from "./scanned-message.js";

const DROPPED = {
  detection: "destructive_action",
  rule: "masked_key_dropped",
  why:
    "This overwrite would drop a key, or a part of one, that was shown only as a placeholder. " +
    "Read the whole file and keep its placeholders, or remove the key with an edit that names its placeholder.",
} as const;

/** Finds the files whose new content would lack a secret that the model cannot have a copy of. */
export function detectDroppedKeys(
  context: CallContext,
  { texts }: ScannedMessage,
  restored: ReadonlySet<string>,
  inputs: FileInputs,
): Finding[] {
  const { paths } = context.call;
  return paths.flatMap((use) => {
    const path =
      use.effect === "replace" && use.places.some(({ exists }) => exists) ? likeliestRealPath(use) : undefined;
    if (path === undefined || !(restored.size > 0 || inputs.session.maskedFiles.isMasked(path))) return [];
    const sources = paths.filter((other) => isCopiedOrMoved(other) && likeliestRealPath(other) !== path);
    const isElsewhere = !use.inShell && sources.length === 0 && !namesOnlyAFile(context);
    if (isElsewhere || isCarriedOver(path, paths) || isReplacedOnlyIfAbsent(use, context.call)) return [];

    const contents = [...texts.map(({ text }) => text), ...sources.map(textOf)];
    const isKept = (secret: string): boolean => restored.has(secret) || contents.some((text) => text.includes(secret));
    if (scanLocalFile(path, inputs).secrets.every(({ secret }) => isKept(secret))) return [];
    return { ...DROPPED, argument: use.argument, subject: { kind: "path", text: path } };
  });
}

/** The call backs the file up, or edits it by way of another, as in `sed … a > b && mv b a`. */
function isCarriedOver(path: string, paths: readonly PathUse[]): boolean {
  const others = paths.filter((use) => likeliestRealPath(use) !== path);
  const uses = paths.filter((use) => !others.includes(use));
  const written = new Set(others.filter(({ access }) => access === "write").map(likeliestRealPath));
  if (uses.some(isCopiedOrMoved)) return written.size > 0;
  return (
    uses.some(({ access }) => access === "read") &&
    others.some((use) => isCopiedOrMoved(use) && written.has(likeliestRealPath(use)))
  );
}

function isCopiedOrMoved({ access }: PathUse): boolean {
  return access === "copy" || access === "move";
}

function textOf(source: PathUse): string {
  return readTextFile(likeliestRealPath(source) ?? "")?.text ?? "";
}
