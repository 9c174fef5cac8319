import { MAX_PATH_LENGTH } from "../../classify/paths/spelling.js";
import { looksLikeSql } from "../../classify/sql/parse.js";
import type { Argument, ClassifiedCall, PathUse, SqlUse } from "../../classify/types.js";
import type { Finding } from "../finding.js";
import type { Rule } from "../rule.js";
import { PATH_TRAVERSAL_RULES, type ValueContext } from "./path-traversal.js";
import { SQL_COMMENT, SQL_INJECTION_RULES, SQL_TAUTOLOGY } from "./sql-injection.js";

const PATH_MARK = /[/\\%\0]/;
const STRING_OR_COMMENT = /'[^']*'?|--[^\n]*/g;

/**
 * Looks for signs of an attack on the server itself. Documents and whole ordinary queries raise nothing. Nor does a
 * path that the policy has `denied`, so that one exception is enough to allow it.
 */
export function detectTripwires(call: ClassifiedCall, denied: readonly Finding[] = []): Finding[] {
  const findings = [
    ...call.arguments.flatMap(checkArgument),
    ...call.paths.flatMap(checkShellPath),
    ...call.sql.flatMap(checkQuery),
  ];
  if (denied.length === 0) return findings;
  const deniedPaths = new Set(denied.map(pathOf));
  const uses = call.paths.filter(({ candidates }) => candidates.some((path) => deniedPaths.has(path)));
  const judged = new Set<string | undefined>(uses.map(({ written }) => written));
  return findings.filter((finding) => !judged.has(pathOf(finding)));
}

function pathOf({ subject }: Finding): string | undefined {
  return subject?.kind === "path" ? subject.text : undefined;
}

function checkArgument({ name, value, kind }: Argument): Finding[] {
  switch (kind) {
    case "command":
      return [];
    case "path":
      return [...checkPath(value, name, "argument"), ...checkValue(value, name)];
    case "url":
      return [...checkPath(value, name, "argument"), ...queryValues(value).flatMap((each) => checkValue(each, name))];
    case "sql": {
      const findings = checkValue(value, name);
      return findings.length === 0 && hasCutOffTail(value) ? [injection(SQL_COMMENT, name, value)] : findings;
    }
    default: {
      const mayBePath = value.length <= MAX_PATH_LENGTH && PATH_MARK.test(value) && !/\s/.test(value);
      const findings = checkValue(value, name);
      return mayBePath ? [...checkPath(value, name, kind === "text" ? "text" : "argument"), ...findings] : findings;
    }
  }
}

/** Signing in with a key, or listing a folder, reads nothing. */
function checkShellPath({ argument, written, inShell, access }: PathUse): Finding[] {
  return inShell && access !== "use" && access !== "inspect" ? checkPath(written, argument, "shell") : [];
}

function checkPath(path: string, argument: string, context: ValueContext): Finding[] {
  const rule = PATH_TRAVERSAL_RULES.find(({ contexts, pattern }) => contexts.includes(context) && pattern.test(path));
  if (!rule) return [];
  return [
    { detection: "path_traversal", rule: rule.id, why: rule.why, argument, subject: { kind: "path", text: path } },
  ];
}

function checkValue(value: string, argument: string): Finding[] {
  const rule = SQL_INJECTION_RULES.find(({ pattern }) => pattern.test(value));
  return rule && !looksLikeSql(value) ? [injection(rule, argument, value)] : [];
}

function checkQuery({ argument, statements }: SqlUse): Finding[] {
  const statement = statements.find(({ text, hasTautology }) => hasTautology && looksLikeSql(text));
  return statement ? [injection(SQL_TAUTOLOGY, argument, statement.text)] : [];
}

/**
 * A comment that starts with a lone quote is what is left of a string that a value broke out of: `'admin'--' AND …`.
 */
function hasCutOffTail(query: string): boolean {
  if (!query.includes("--")) return false;
  return (query.match(STRING_OR_COMMENT) ?? []).some(
    (piece) => /^--[ -]{0,4}%?'/.test(piece) && piece.split("'").length % 2 === 0,
  );
}

function queryValues(url: string): string[] {
  const start = url.indexOf("?");
  return start < 0 ? [] : [...new URLSearchParams(url.slice(start)).values()];
}

function injection({ id, why }: Rule, argument: string, text: string): Finding {
  return { detection: "sql_injection", rule: id, why, argument, subject: { kind: "sql", text } };
}
