import { getOrMake } from "../../util/lazy.js";
import { fullPathOf } from "../shell/folder.js";
import type { ShellCommand } from "../shell/types.js";
import { readEmptier } from "./emptying.js";
import { readPipeline } from "./pipelines.js";
import { readRemover } from "./removers.js";
import { allBut } from "./searches.js";
import { LONE_VARIABLE, putsInName, type Reading, type Target } from "./types.js";

/** Where `find`, `xargs` or PowerShell puts each name. */
const SLOT = /^(?:\{\}|\$_(?:\.FullName)?)$/i;
/** A substitution of one simple command, as in `rm $(find src)`. The group is its program. */
const SUBSTITUTION = /^(?:\$\(|`)\s*(\w+)[ )`][^|;&]*$/;
const LISTERS = /^(?:find|fd|ls|git|grep|rg|sort|head|tail)$/;
/** What makes a name unique, as in `/tmp/try-$$`. It starts with a digit, and holds no slash. */
const NUMBER = /\$(?:\$|RANDOM\b|\{RANDOM\}|\(date \+["']?%[sYmdHF][%sYmdHMSNFT_.-]{0,40}["']?\))/g;
const FOLLOWS_LINKS = /^(?:realpath|readlink)$/;

/** Works out what `rm` and its kin are given. It is shown each command of one script in turn. */
export class OperandReader {
  /** One command can feed any number of others, and is read once. */
  readonly #listings = new Map<ShellCommand, Reading>();
  /** The command that fills each variable of a `while read` loop. */
  readonly #filledBy = new Map<string, ShellCommand | undefined>();
  /** What `realpath` or `readlink` was given. Their output is taken for that same path, with its last link followed. */
  readonly #followed = new Set<string>();
  #previous: ShellCommand | undefined;

  read(command: ShellCommand): Reading | undefined {
    if (FOLLOWS_LINKS.test(command.program)) for (const path of command.args) this.#followed.add(fullPathOf(path));
    if (command.program === "read") for (const name of command.args) this.#filledBy.set(name, this.#previous);
    const reading = this.#readRemoval(command);
    if (!reading) this.#previous = command;
    return reading;
  }

  #readRemoval(command: ShellCommand): Reading | undefined {
    const { program, args, folder, operandsFrom, via } = command;
    const emptier = readEmptier(command);
    const remover = readRemover(command) ?? emptier;
    if (!remover || (/^(?:rmdir|rd)$/.test(program) && !remover.recursive)) return undefined;
    // These ask about each file themselves.
    if (operandsFrom && ((remover.asks && !remover.forced) || operandsFrom.args.includes("-ok"))) return undefined;
    // `del` takes the files in a folder too, and with `/s` it looks for a name in every folder.
    const isDel = /^(?:del|erase)$/.test(program);
    const isSearch = isDel && args.some((arg) => /^\/s\b/i.test(arg));
    const operation = { kind: "delete", recursive: remover.recursive || isDel } as const;
    const named = remover.targets
      .filter((path) => !operandsFrom || !SLOT.test(path))
      // A wildcard may take more than the command does, so it is only for one that is stopped anyway.
      .map((path) => (remover.recursive && remover.forced ? path.replace(NUMBER, "[0-9]*") : path))
      .map((path) => ({
        written: isSearch ? inEveryFolder(path) : path,
        folder,
        followsLink: emptier !== undefined || (command.argsAreGuess && this.#followed.has(path)),
      }));
    const isInName = named.some(({ written }) => putsInName(written));
    const lister = isInName ? undefined : (operandsFrom ?? this.#listerOf(remover.targets[0] ?? ""));
    if (!lister) {
      const targets = named.map((target): Target => allBut(target) ?? target);
      const isPartial = remover.isFiltered || targets.some(({ filter }) => filter);
      return targets.length === 0 ? undefined : { operation, targets, isPartial };
    }

    const listing = getOrMake(this.#listings, lister, () => readPipeline(lister, operation.recursive));
    if (listing.operation.kind !== "delete") return listing;
    return {
      operation,
      targets: [...listing.targets, ...named],
      isPartial: listing.isPartial || named.length > 0 || lister.folderIsGuess,
      splitsNames: via.includes("xargs") && !via.some((word) => /^(?:-\w{0,4}0|--null|-[Id])/.test(word)),
    };
  }

  #listerOf(operand: string): ShellCommand | undefined {
    const program = SUBSTITUTION.exec(operand)?.[1];
    const lister = program ? this.#previous : this.#filledBy.get(LONE_VARIABLE.exec(operand)?.[1] ?? "");
    if (!lister || !LISTERS.test(lister.program) || lister.args.includes("rev-parse")) return undefined;
    return (program ?? lister.program) === lister.program ? lister : undefined;
  }
}

function inEveryFolder(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  return path.includes("*", start) ? `${path.slice(0, start)}**/${path.slice(start)}` : path;
}
