import { compilePosix, GREP, readGrep } from "../../classify/programs/grep.js";
import { findOption, parseOptions, valuesOf } from "../../classify/shell/options.js";
import type { ShellCommand } from "../../classify/shell/types.js";
import { setOf } from "../../classify/words.js";

/** One stage of a pipeline, as plain data. */
export type Filter = Pick<ShellCommand, "program" | "args">;

const PRINTS_INPUT = setOf(`cat bat tac nl paste column fold strings iconv tr rev tee head tail sort uniq base64 xxd od
  dd gzip sponge get-content type cut sed gsed awk gawk`);
const PRINTS_NO_LINES = /^-[a-zA-Z]*[clq]|^--(?:count|quiet|files)/;
const PRINTS_MATCH = /^-[a-zA-Z]*o|^--only-matching/;
/** In a script for `sed` or `awk`. */
const MAY_DROP_VALUES = /[*+]|\/d\b|\$[1-9]|sub\(/;
/** `/a/d`, `/a/p` or `s/a/b/`. */
const SED_COMMAND =
  /\s*(?:\/((?:\\.|[^\\/])*)\/([dp])|s([/|#])((?:\\.|(?!\3)[^\\])*)\3((?:\\.|(?!\3)[^\\])*)\3g?)\s*(?:;|$)/gy;
/** Filters run on the main thread, and no file of settings is longer. */
const MAX_FILTERED = 64 * 1024;
const MAX_FILTERS = 8;

export function printsInput({ program, args, text }: ShellCommand): boolean {
  if (/^[jy]q$/.test(program)) return args.includes(".");
  if (!GREP.test(program)) return PRINTS_INPUT.has(program) || text === "xargs";
  const has = (pattern: RegExp): boolean => args.some((word) => pattern.test(word));
  // A match that runs to the end of its line takes in the value.
  return !has(PRINTS_NO_LINES) && (!has(PRINTS_MATCH) || has(/\.[*+]\$?$/));
}

/** True for a filter of the kind that makes a template from a file. */
export function mayDropValues({ program, args }: Filter): boolean {
  return program === "cut" || (/^g?(?:sed|awk)$/.test(program) && args.some((word) => MAY_DROP_VALUES.test(word)));
}

/** The filter that keeps the lines which set these variables. */
export function variablesFilter(names: readonly string[]): Filter {
  return { program: "egrep", args: [...new Set(names), "\0"].flatMap((name) => ["-e", `^(export )?${name}=`]) };
}

/** What comes out of a pipeline. A stage that is not understood passes on all, or nothing if it may drop values. */
export function applyFilters(text: string, filters: readonly Filter[]): string {
  const stages = filters.filter(({ program }) => program !== "cat");
  const isShort = text.length <= MAX_FILTERED && stages.length <= MAX_FILTERS;
  if (!isShort || stages.length === 0) return stages.some(mayDropValues) ? "" : text;
  let lines = text.trimEnd().split(/\r?\n/);
  for (const [at, stage] of stages.entries()) {
    // After another stage, the lines here may be more than the real ones, or in another order.
    lines = (at === 0 ? endOf(lines, stage) : undefined) ?? run(lines, stage) ?? (mayDropValues(stage) ? [] : lines);
  }
  return lines.join("\n");
}

function endOf(lines: string[], { program, args }: Filter): string[] | undefined {
  const count = Number(/^(?:-n ?|-|--lines[= ])(\d+)\b/.exec(args.join(" "))?.[1]);
  if (!count) return undefined;
  return program === "head" ? lines.slice(0, count) : program === "tail" ? lines.slice(-count) : undefined;
}

function run(lines: string[], filter: Filter): string[] | undefined {
  const { program, args } = filter;
  if (GREP.test(program)) return lines.filter(readGrep(filter).selects ?? Boolean);
  if (/^g?sed$/.test(program)) return runSed(lines, args);
  const { options, operands } = parseOptions(args, ["-d", "-f", "-F"]);
  const [separator] = valuesOf(options, "-d", "-F");
  const [, address = "", printed] = /^(?:\/([^/]*)\/ ?)?\{ ?print ([^;(]*)\}$/.exec(operands[0] ?? "") ?? [];
  const fields = program === "cut" ? valuesOf(options, "-f")[0]?.split(",") : printed?.match(/(?<=\$)\d+/g);
  if (separator?.length !== 1 || !fields || !/^(?:cut|g?awk)$/.test(program)) return undefined;
  const isKept = (_: string, at: number): boolean =>
    fields.some((range) => {
      const [from, to = from] = range.split("-");
      return at + 1 >= Number(from) && at < (Number(to) || Infinity);
    });
  const pattern = address ? compilePosix(address, "extended") : undefined;
  return lines
    .filter((line) => pattern?.test(line) ?? true)
    .map((line) => line.split(separator).filter(isKept).join(separator));
}

function runSed(input: string[], args: readonly string[]): string[] | undefined {
  const { options, operands } = parseOptions(args, ["-e"]);
  const script = valuesOf(options, "-e").join(";") || (operands[0] ?? "");
  const commands = [...script.slice(0, 500).matchAll(SED_COMMAND)];
  if (commands.map(([text]) => text).join("") !== script) return undefined;
  const printed: string[] = [];
  let lines = input;
  for (const [, address, action, , sought = "", replacement = ""] of commands) {
    const pattern = compilePosix(address ?? sought, findOption(options, "-E", "-r") ? "extended" : "basic");
    if (!pattern) return undefined;
    const replace = (line: string): string => {
      const match = pattern.matcher(line);
      if (!match.find()) return line;
      const filled = replacement.replace(/\\(\d)|&/g, (_, group = 0) =>
        group > match.groupCount() ? "" : (match.group(+group) ?? ""),
      );
      // The cut keeps `s/.*/&&/` from doubling the text again and again.
      return (line.slice(0, match.start()) + filled + line.slice(match.end())).slice(
        0,
        line.length + replacement.length,
      );
    };
    if (action === "p") printed.push(lines.filter((line) => pattern.test(line)).join("\n"));
    else lines = action === "d" ? lines.filter((line) => !pattern.test(line)) : lines.map(replace);
  }
  return findOption(options, "-n") ? printed : [...printed, ...lines];
}
