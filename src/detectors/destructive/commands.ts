import type { ShellCommand } from "../../classify/shell/types.js";
import { listOf } from "../../classify/words.js";
import { launchedBy } from "./launchers.js";
import { compilePattern, hasOption, type Line, readLine } from "./pattern.js";
import type { Invocation, LossKind, Row } from "./row.js";
import type { ScriptText } from "./script-text.js";
import { KINDS } from "./table/index.js";
import { choosesTestData } from "./test-data.js";

interface Entry {
  readonly kind: LossKind;
  readonly row: Row;
  /** Compiled when the program is first seen. */
  patterns?: readonly ((line: Line) => boolean)[];
}

const CHANGES_NOTHING = listOf(`--help --dry-run --dryrun --preview-only --pretend --whatif --what-if
  --generate-cli-skeleton`);

let entriesByProgram: ReadonlyMap<string, readonly Entry[]> | undefined;

/** The kind of loss that a command causes. For a program that the table lacks, this is one lookup. */
export function judgeCommand(command: ShellCommand, script: ScriptText): LossKind | undefined {
  entriesByProgram ??= indexByProgram();
  for (const launched of launchedBy(command)) {
    const entries = entriesByProgram.get(launched.program);
    if (!entries) continue;
    const line = readLine(launched.args);
    const entry = entries.find((each) => destroys(each, { ...launched, script }, line));
    if (entry && !changesNothing(launched, line) && !(entry.kind.isLocal && isSealed(launched))) return entry.kind;
  }
  return undefined;
}

function indexByProgram(): Map<string, Entry[]> {
  const index = new Map<string, Entry[]>();
  for (const entry of KINDS.flatMap((kind) => kind.rows.map((row) => ({ kind, row })))) {
    for (const program of listOf(entry.row.programs)) index.set(program, [...(index.get(program) ?? []), entry]);
  }
  return index;
}

function destroys(entry: Entry, invocation: Invocation, line: Line): boolean {
  const { destroys: uses, unless = "", chosenBy } = entry.row;
  entry.patterns ??= typeof uses === "function" ? [] : uses.map(compilePattern);
  const isUsed = typeof uses === "function" ? uses(invocation) : entry.patterns.some((matches) => matches(line));
  return isUsed && !hasOption(line, listOf(unless)) && !(chosenBy && choosesTestData(chosenBy, invocation, line));
}

/** True in a throw-away container that is given no address, network or variable by which to reach other data. */
function isSealed({ machine, via, args, code = "" }: ShellCommand): boolean {
  const isConnected = via.some((word) => /^(?:-\w*e|--(?:env|net|link|add-host))/.test(word));
  return machine === "disposable" && !isConnected && !/[:$@]|host|(?:^| )-[hu]/i.test(`${args.join(" ")} ${code}`);
}

/** Before another argument `-h` often names a host, and to rsync it means human-readable sizes. */
function changesNothing({ program, args }: ShellCommand, line: Line): boolean {
  const asksForHelp = args[0] === "help" || args.at(-1) === (program === "aws" ? "help" : "-h");
  return hasOption(line, CHANGES_NOTHING) || (asksForHelp && program !== "rsync");
}
