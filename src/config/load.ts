import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { findConflicts } from "./conflicts.js";
import { readDocument } from "./document.js";
import { explainIssue } from "./issues.js";
import { resolveBeside } from "./paths.js";
import { type Config, configSchema } from "./schema.js";
import { readConfigText } from "./text.js";

/** Throws an error that is ready to print, with one line for each mistake. */
export function loadConfig(file: string): Config {
  return parseConfig(readConfigText(file), file);
}

/** `file` names the text in messages, and is what relative paths are resolved against. */
export function parseConfig(text: string, file: string): Config {
  const document = readDocument(text);
  const [syntaxError] = document.syntaxErrors;
  // Later syntax errors mostly follow from the first.
  if (syntaxError) throw new Error(`${file}:${syntaxError.line}: ${syntaxError.message}.`);

  const input = document.value();
  const parsed = configSchema.safeParse(input, { reportInput: true });
  const issues = [...(parsed.error?.issues.flatMap((issue) => explainIssue(issue)) ?? []), ...findConflicts(input)];
  if (!parsed.success || issues.length > 0) {
    const lines = issues
      .map((issue) => ({ ...issue, line: document.lineOf(issue.path) }))
      .sort((a, b) => a.line - b.line)
      .map(({ line, path, message }) => `${file}:${line}: ${keyName(path)} ${message}`);
    throw new Error(lines.join("\n"));
  }

  const settings = parsed.data;
  const { actions: chosen } = input as { actions?: Record<string, unknown> | null };
  return {
    ...settings,
    audit: { ...settings.audit, path: resolveBeside(file, settings.audit.path) },
    file: resolve(file),
    hash: createHash("sha256").update(text).digest("hex"),
    defaultAsks: Object.entries(settings.actions).flatMap(([detection, action]) =>
      action === "ask" && chosen?.[detection] === undefined ? detection : [],
    ),
  };
}

function keyName(path: readonly PropertyKey[]): string {
  const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  return name.replace(/^\./, "") || "the config";
}
