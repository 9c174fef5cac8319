import { hash } from "node:crypto";
import { resolve } from "node:path";
import { isObject } from "../util/json-value.js";
import { findConflicts } from "./conflicts.js";
import { type ConfigDocument, readDocument } from "./document.js";
import { type ConfigIssue, explainIssue } from "./issues.js";
import { resolveBeside } from "./paths.js";
import { findExcess } from "./project-size.js";
import { type Config, configSchema, type LayerName, type Settings } from "./schema.js";
import { readConfigText } from "./text.js";
import { findVariables } from "./unexpanded.js";

/** Throws an error that is ready to print, with one line for each mistake. */
export function loadConfig(file: string): Config {
  return parseConfig(readConfigText(file), file);
}

/** `file` names the text in messages, and is what relative paths are resolved against. */
export function parseConfig(text: string, file: string, layer: LayerName = "user"): Config {
  const document = readWellFormed(text, file);
  const input = document.value();
  const excess = layer === "project" && findExcess(input);
  if (excess) throw errorFor([excess], document, file);
  const parsed = configSchema.safeParse(input, { reportInput: true });
  const mistakes = parsed.error?.issues.flatMap((issue) => explainIssue(issue, configSchema)) ?? [];
  const variables = findVariables(input);
  // Nobody is there to see a warning about a file that is everyone's.
  const issues = [...mistakes, ...findConflicts(input, layer), ...(layer === "user" ? [] : variables)];
  if (!parsed.success || issues.length > 0) throw errorFor(issues, document, file);

  const settings = parsed.data;
  const { servers: _servers, ...stated } = input as Record<string, unknown>;
  return {
    ...settings,
    audit: { ...settings.audit, path: resolveBeside(file, settings.audit.path) },
    file: resolve(file),
    hash: hash("sha256", text),
    lines: Object.fromEntries(pathsIn(stated, []).map((path) => [path.join("."), document.lineOf(path)])),
    warnings: linesFor(variables, document, file),
    endsMidLine: /[^\r\n]/.test(text.slice(-1)),
    layer,
  };
}

/** What a config says, without the facts about its file. */
export function settingsOf({ file, hash, lines, warnings, endsMidLine, layer, ...settings }: Config): Settings {
  return settings;
}

export function readWellFormed(text: string, file: string): ConfigDocument {
  const document = readDocument(text);
  const [syntaxError] = document.syntaxErrors;
  // Later syntax errors mostly follow from the first.
  if (syntaxError) throw new Error(`${file}:${syntaxError.line}: ${syntaxError.message}.`);
  return document;
}

export function errorFor(issues: readonly ConfigIssue[], document: ConfigDocument, file: string): Error {
  return new Error(linesFor(issues, document, file).join("\n"));
}

function linesFor(issues: readonly ConfigIssue[], document: ConfigDocument, file: string): string[] {
  return issues
    .map((issue) => ({ ...issue, line: document.lineOf(issue.path) }))
    .sort((a, b) => a.line - b.line)
    .map(({ line, path, message }) => `${file}:${line}: ${keyName(path)} ${message}`);
}

/** The path of each key that has a value, and of each entry of a list. */
function pathsIn(value: unknown, path: readonly PropertyKey[]): (readonly PropertyKey[])[] {
  if (Array.isArray(value)) return [path, ...value.map((_, index) => [...path, index])];
  if (isObject(value)) return Object.entries(value).flatMap(([key, inner]) => pathsIn(inner, [...path, key]));
  return value === null ? [] : [path];
}

function keyName(path: readonly PropertyKey[]): string {
  const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  return name.replace(/^\./, "") || "the config";
}
