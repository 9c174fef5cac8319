import type { JsonObject } from "../../util/json-value.js";
import type { KeyPath } from "../client.js";

/** An edit to one collection of servers. A name may be in both lists, which replaces its entry. */
export interface Change {
  path: KeyPath;
  remove: readonly string[];
  add: JsonObject;
}

export interface Format {
  /** Throws a `syntaxError`. A list of named servers reads as a map from name to entry. */
  parse(text: string): unknown;
  /** Keeps every comment, those inside a removed entry too. */
  edit(text: string, changes: readonly Change[]): string;
}

/** Parsers quote the faulty line, which may hold a secret, so only its position is passed on. */
export function syntaxError(language: string, line: number, column: number): Error {
  return new Error(`it is not valid ${language} (line ${line}, column ${column})`);
}

export function lineEnd(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}

/** A plugin or an executable. It holds no settings, and is only ever written whole. */
export const script: Format = { parse: () => undefined, edit: (text) => text };
