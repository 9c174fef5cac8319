import { getOrMake, rememberingLast } from "../../util/lazy.js";
import type { ShellCommand } from "../shell/types.js";
import { filesTouchedBy, foldersMadeBy } from "./moves.js";
import type { Change, Move, Operand, Reading } from "./types.js";

/** Each removal and each `cd` is compared with all that come before it. */
const MAX_OF_A_KIND = 100;
/** Stands for the removals that are too many to list. */
const ANYTHING_GONE: Change = { kind: "gone", written: "/" };
const TESTS_FOLDER = /(?:\[|\btest) (?:! )?-[de] ([^\s;]{1,200})/g;

const testedIn = rememberingLast(
  (source) => new Set([...source.matchAll(TESTS_FOLDER)].map(([, path = ""]) => bare(path))),
);

/** The paths that the commands of a script make and take away. It is shown each command in turn. */
export class ChangeList {
  soFar: readonly Change[] = [];
  readonly #source: string;
  readonly #counts = new Map<Change["kind"], number>();
  /** By the index of the first command that cannot count on them. */
  readonly #inBranches = new Map<number, Set<Change>>();
  #previous: ShellCommand | undefined;
  #index = 0;

  constructor(source: string) {
    this.#source = source;
  }

  add(command: ShellCommand, move: Move | undefined, reading: Reading | undefined): void {
    const gone = takenBy(move, reading).map(({ written, folder }): Change => ({ kind: "gone", written, folder }));
    for (const change of command.machine ? [] : [...gone, ...foldersMadeBy(command), ...filesTouchedBy(command)])
      this.#note(change, command);
    this.#previous = command;
    const doubted = this.#inBranches.get(++this.#index);
    if (doubted) this.soFar = this.soFar.map((each) => (doubted.has(each) ? { ...each, mayBeSkipped: true } : each));
  }

  #note(change: Change, command: ShellCommand): void {
    const { kind } = change;
    const count = this.#counts.get(kind) ?? 0;
    this.#counts.set(kind, count + 1);
    if (count >= MAX_OF_A_KIND) {
      if (kind === "gone" && this.soFar.at(-1) !== ANYTHING_GONE)
        this.soFar = [...this.soFar.filter((each) => each !== ANYTHING_GONE), ANYTHING_GONE];
      return;
    }
    this.soFar = [...this.soFar, change];
    const branchEnd = kind === "gone" ? undefined : this.#branchEndOf(change, command);
    if (branchEnd !== undefined) getOrMake(this.#inBranches, branchEnd, () => new Set()).add(change);
  }

  /** After `test -d out || mkdir out` or `rm -r out && mkdir out`, the folder is there whether `mkdir` runs or not. */
  #branchEndOf({ kind, written }: Change, command: ShellCommand): number | undefined {
    if (kind === "repository") return command.branchEnd;
    if (command.written.some((word) => testedIn(this.#source).has(bare(word)))) return undefined;
    const previous = this.#previous;
    const isMadeAnew = previous?.program === "rm" && previous.args.some((arg) => bare(arg) === bare(written));
    return (isMadeAnew ? previous : command).branchEnd;
  }
}

function bare(path: string): string {
  return path.replace(/["'{}]|\/$/g, "");
}

/** The folders that may be gone afterwards. A search takes those with the names that it asks for, at any depth. */
function takenBy(move: Move | undefined, reading: Reading | undefined): readonly Operand[] {
  if (move?.kind === "move") return move.sources;
  if (reading?.operation.kind !== "delete") return [];
  const { recursive } = reading.operation;
  return reading.targets.flatMap(({ written, folder, filter }) => {
    if (!filter) return { written, folder };
    return recursive ? filter.names.map((name) => ({ written: `${written}/*${name}`, folder })) : [];
  });
}
