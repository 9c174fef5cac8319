import type { RE2JS } from "re2js";
import { compileRe2 } from "../../util/re2.js";
import { findOption, type Option, parseOptions, valuesOf } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { fileProgram } from "./files.js";

export const GREP = /^(?:[ef]?grep|rg)$/;

/** What the shell has yet to fill in, GNU's word boundaries, and what would be slow to run. */
const UNREADABLE = /\$[\w{(]|`|\\[<>]|\{[\d,]{0,3}\d{3}|^.{500}/s;
const WIDENS = /^(?:-[ABCfz\d]|--(?:file|(?:after-|before-)?context|passthru))$/;

/** A pattern as `grep`, `sed` or `fd` takes it. Undefined if it cannot be run here. */
export function compilePosix(source: string, syntax: "basic" | "extended" | "fixed", flags = ""): RE2JS | undefined {
  if (UNREADABLE.test(source)) return undefined;
  // In a basic expression, these are operators only behind a backslash.
  const swapped = (text: string): string => (/[^\\()|+?{}]/.test(text) ? text : (text[1] ?? `\\${text}`));
  // A star with nothing before it is no operator either.
  const basic = source.replace(/(^\^?|\\[(|]\^?)\*/g, "$1\\*").replace(/\\.|[()|+?{}]/g, swapped);
  // Perl's ways to leave out what comes before a match select the same lines.
  const extended = source.replaceAll("\\K", "").replaceAll("(?<=", "(?:");
  try {
    return compileRe2(`(?m${flags})${{ basic, extended, fixed: `\\Q${source}\\E` }[syntax]}`);
  } catch {
    return undefined;
  }
}

/** The files that `grep` or `rg` is given, and whether it selects a line. The test is unset if that cannot be told. */
export function readGrep({ program, args }: Pick<ShellCommand, "program" | "args">): {
  files: readonly string[];
  options: readonly Option[];
  selects?: (line: string) => boolean;
} {
  const { options, operands } = parseOptions(args, (name) => fileProgram(program)?.options.has(name) === true);
  const has = (...names: string[]): boolean => findOption(options, ...names) !== undefined;
  const given = valuesOf(options, "-e", "--regexp");
  const files = given.length > 0 || has("--files") ? operands : operands.slice(1);
  const isExtended = program !== "grep" || has("-E", "-P", "--extended-regexp");
  const syntax = program === "fgrep" || has("-F", "--fixed-strings") ? "fixed" : isExtended ? "extended" : "basic";
  const flags = has("-i", "--ignore-case") ? "i" : "";
  const patterns = (files === operands ? given : operands.slice(0, 1)).map((one) => compilePosix(one, syntax, flags));
  const inverts = has("-v", "--invert-match");
  // To match whole words or lines is to match less, which is to select more once it is inverted.
  const selectsMore = options.some(({ name }) => WIDENS.test(name) || (inverts && /^-[wx]$|-regexp$/.test(name)));
  if (selectsMore || patterns.includes(undefined)) return { files, options };
  return { files, options, selects: (line) => patterns.some((pattern) => pattern?.test(line)) !== inverts };
}
