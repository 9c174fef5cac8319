import { fileProgram } from "../programs/files.js";
import { compilePosix, readGrep } from "../programs/grep.js";
import { findOption, parseOptions, valuesOf } from "../shell/options.js";
import type { ShellCommand } from "../shell/types.js";
import { isParameter } from "../shell/windows.js";
import { compileFind, PRINTS } from "./find-filter.js";
import type { Filter, Found, Target } from "./types.js";

/** What a program other than `find` looks for below a folder. */
interface Search {
  readonly names?: readonly string[];
  readonly skipped?: readonly string[];
  readonly type?: string | undefined;
  readonly depth?: string | undefined;
}

const FD_UNKNOWN = /^(?:-[So]$|--(?:size|change|owner|newer|older|base-directory|search-path))/;
const ALL_BUT = /^([^()]*\/)?!\(([^()/]+)\)\/?$/;

/** What Bash's `!(a|b)` matches. */
export function allBut({ written, folder }: Target): Target | undefined {
  const [, start = ".", names] = ALL_BUT.exec(written) ?? [];
  const filter = names && compileSearch({ skipped: [".*", ...names.split("|")], depth: "1" });
  return filter ? { written: start, folder, filter } : undefined;
}

/** What `ls` or `Get-ChildItem` lists. */
export function childrenOf({ program, args, folder }: ShellCommand): Target[] {
  const patterns = args.filter((_, at) => /^-(?:filter|include)$/i.test(args[at - 1] ?? ""));
  const rest = args.filter((_, at) => !/^-(?:filter|include|exclude|depth)$/i.test(args[at - 1] ?? ""));
  const paths = parseOptions(rest).operands.map((path) => path.replaceAll("\\", "/"));
  const isDeep = program !== "ls" && args.some((arg) => isParameter(arg, "recurse"));
  // `gci -Recurse *.tmp` looks for that name in every folder.
  const bare = isDeep ? paths.filter((path) => /^[^/]*\*[^/]*$/.test(path)) : [];
  const names = [...patterns.flatMap((list) => list.split(",")), ...bare].filter((name) => name !== "");
  const starts = paths.filter((path) => !bare.includes(path));
  const type = args.find((arg) => /^-(?:file|directory)$/i.test(arg))?.[1]?.toLowerCase();
  const skipped = program === "ls" && !args.some((arg) => /^-\w*a/i.test(arg)) ? [".*"] : [];
  const filter = compileSearch({ names, skipped, type, depth: isDeep ? undefined : "1" });
  return orHere(starts).map((written) => (written.includes("*") ? { written, folder } : { written, folder, filter }));
}

/** What `fd` finds, and the ignored files that it may pass over. */
export function foundByFd({ program, args, folder }: ShellCommand): Target[] {
  const { options, operands } = parseOptions(args, (name) => fileProgram(program)?.options.has(name) === true);
  const has = (...names: string[]): boolean => findOption(options, ...names) !== undefined;
  const [sought = "", ...starts] = operands;
  const [type] = valuesOf(options, "-t", "--type");
  const isGlob = has("-g", "--glob");
  const search = compileSearch({
    names: isGlob ? [sought] : valuesOf(options, "-e", "--extension").map((end) => `*.${end.replace(/^\./, "")}`),
    skipped: [...valuesOf(options, "-E", "--exclude"), ...(has("-H", "--hidden", "-u") ? [] : [".*"])],
    type: type?.[0],
    depth: valuesOf(options, "-d", "--max-depth")[0],
  });
  const pattern = compilePosix(isGlob ? "" : sought, has("-F") ? "fixed" : "extended", /[A-Z]/.test(sought) ? "" : "i");
  const isKnown = !options.some(({ name, value }) => FD_UNKNOWN.test(name) || /^e(?:mpty)?$/.test(value ?? ""));
  const field = has("-p", "--full-path") ? "path" : "name";
  const filter = narrowed(search, (entry) => (isKnown ? pattern?.test(entry[field]) : undefined));
  return orHere(starts).map((written) => ({ written, folder, filter }));
}

/** What `grep -l`, `rg -l` or `rg --files` lists. Undefined if it prints lines, or its pattern cannot be run. */
export function foundByGrep(command: ShellCommand): Target[] | undefined {
  const { program, args, folder } = command;
  const { files, options, selects } = readGrep(command);
  const lacks = findOption(options, "--files-without-match", ...(program === "rg" ? [] : ["-L"])) !== undefined;
  const listsAll = findOption(options, "--files") !== undefined;
  const isListing = lacks || listsAll || findOption(options, "-l", "--files-with-matches");
  if (!selects || !isListing || findOption(options, "-t", "--type") || command.operandsFrom) return undefined;
  const globs = valuesOf(options, "--include", "-g", "--glob");
  const hidden = program === "rg" && !args.some((arg) => /^(?:--hidden|-uu+)$/.test(arg)) ? ["!.*"] : [];
  const excluded = [...globs, ...hidden].flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  const names = globs.filter((glob) => !glob.startsWith("!"));
  const search = compileSearch(
    { names, skipped: [...excluded, ...valuesOf(options, "--exclude", "--exclude-dir")], type: "f" },
    0,
  );
  const holds = (text: string): boolean => text.split("\n").some(selects) !== lacks;
  return orHere(files).map((written) => ({ written, folder, filter: listsAll ? search : { ...search, holds } }));
}

/** Keeps those of a filter's entries that pass a further test. */
export function narrowed(filter: Filter, passes: (entry: Found) => boolean | undefined): Filter {
  const test: Filter["test"] = (entry) => {
    const { takes, descends } = filter.test(entry);
    return { takes: takes && passes(entry), descends };
  };
  return { ...filter, test };
}

export function orHere(starts: readonly string[]): readonly string[] {
  return starts.length > 0 ? starts : ["."];
}

/** Puts a search as the `find` that lists the same. */
function compileSearch({ names = [], skipped = [], type, depth }: Search, minDepth = 1): Filter {
  const expression = [
    ["-mindepth", `${minDepth}`, ...(depth ? ["-maxdepth", depth] : [])],
    // The search may start at `.`, which is not hidden.
    ...skipped.map((name) => ["-name", name === ".*" ? ".[!.]*" : name, "-prune", "-o"]),
    type ? ["-type", type] : [],
    names.length > 0 ? ["(", ...names.flatMap((name) => ["-o", "-iname", name]).slice(1), ")"] : [],
  ];
  return compileFind([...expression.flat(), "-print"], PRINTS);
}
