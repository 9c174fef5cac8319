import { appendFileSync, truncateSync, writeFileSync } from "node:fs";
import { attempt } from "../util/errors.js";
import { parseConfig } from "./load.js";
import type { Config } from "./schema.js";
import { readConfigText, withLineFeeds } from "./text.js";

/** Changes a config's text, and gives false without writing unless the result parses to what was meant. */
export function editConfigFile(
  file: string,
  edit: (text: string, before: Config) => string,
  isAsMeant: (after: Config, before: Config) => boolean,
): boolean {
  const old = readConfigText(file);
  // A running proxy ignores a config with mistakes, so an edit to one would change nothing.
  const before = parseConfig(old, file);
  const endsLinesWithCr = old.includes("\r") && !old.includes("\n");
  const edited = endsLinesWithCr ? edit(withLineFeeds(old), before).replaceAll("\n", "\r") : edit(old, before);
  const after = attempt(() => parseConfig(edited, file));
  if (!after || !isAsMeant(after, before)) return false;
  if (edited !== old) overwrite(file, Buffer.byteLength(old), Buffer.from(edited));
  return true;
}

/** In place, so that the file keeps its owner, mode and links. Blank lines claim any new space before a byte changes. */
function overwrite(file: string, oldLength: number, bytes: Buffer): void {
  const blankLines = (count: number): Buffer => Buffer.alloc(Math.max(0, count), "\n");
  try {
    appendFileSync(file, blankLines(bytes.length - oldLength));
  } catch (error) {
    attempt(() => truncateSync(file, oldLength));
    throw new Error(`Cannot write ${file}: ${(error as Error).message}`);
  }
  writeFileSync(file, Buffer.concat([bytes, blankLines(oldLength - bytes.length)]), { flag: "r+" });
  truncateSync(file, bytes.length);
}
