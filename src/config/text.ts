import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { attempt } from "../util/errors.js";

export function readConfigText(file: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") throw new Error(`Cannot read the config ${resolve(file)}: ${message}`);
    throw new Error(
      `There is no config at ${resolve(file)}. Name one with --config, or make one with agent-guard init.`,
    );
  }
  return decodeText(bytes, file);
}

/** Keeps a byte order mark, so that an edit writes it back. */
export function decodeText(bytes: Buffer, file: string): string {
  const text = attempt(() => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
  if (text === undefined || text.includes("\0")) throw new Error(`${file}: is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

/** YAML takes a lone CR for a line break, and the parser does not. Every offset stays as it was. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r(?!\n)/g, "\n");
}
