import { splice } from "../detectors/spans.js";
import { findLookalikes } from "../detectors/text/placeholder.js";
import { PLAIN_LAYOUT } from "./layout.js";
import { type FileInputs, scanLocalFile } from "./masked-files.js";
import { rewriteStrings } from "./strings.js";

const MAX_FILES = 64;

/**
 * For a process that did not see the read: finds the secrets behind a text's placeholders again, in the files from
 * which its session has read credentials. Where they may go is judged as ever.
 */
export function recallPlaceholders(text: string, inputs: FileInputs): void {
  const { placeholders, credentialFiles } = inputs.session;
  const tags = findLookalikes(text).flatMap(({ tag }) => tag ?? []);
  const wanted = new Set(tags.filter((tag) => !placeholders.issuedAs(tag)));
  for (const path of [...credentialFiles.keys()].slice(-MAX_FILES).reverse()) {
    if (wanted.size === 0) return;
    const file = scanLocalFile(path, inputs);
    for (const [tag, { secret, rule }] of file.valuesByTag) {
      const start = wanted.has(tag) ? file.text.indexOf(secret) : -1;
      if (start === -1) continue;
      placeholders.issue(undefined, file.text, { start, end: start + secret.length, rule });
      wanted.delete(tag);
    }
  }
}

/** For arguments in which a placeholder stands for nothing, and so is neither restored nor stopped. */
export function withoutPlaceholders(args: unknown): unknown {
  return rewriteStrings(args, PLAIN_LAYOUT, (text) => splice(text, findLookalikes(text), () => "[masked]"));
}
