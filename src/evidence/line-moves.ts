import { hasWildcard } from "../classify/glob.js";
import { isWithin } from "../classify/paths/spelling.js";
import { MKTEMP, type Move, type Operand, UNKNOWN_OPERAND } from "../classify/removal/types.js";
import { relocated } from "../classify/shell/folder.js";
import type { Examination } from "./deletion.js";
import { examine } from "./entries.js";
import { type Arrival, ancestorsOf, arrivalsOf, entryAt, FRESH_FOLDER, overlap } from "./places.js";
import { whereElse } from "./whereabouts.js";

/** What the line moves into a target goes with it. What it moves elsewhere does not. True if anything arrives. */
export async function examineMoves(moves: readonly Move[], place: string, examination: Examination): Promise<boolean> {
  const { start, survey, tally } = examination;
  const literal = literalPartOf(place);
  const taken = [entryAt(literal, survey.disk)];
  const brought: string[] = [];
  const movedOut: string[] = [];
  for (const move of moves.filter(({ kind }) => kind !== "copy").toReversed()) {
    const arrivals = survey.placeOf(move, start, () => possibleArrivalsOf(move, examination));
    survey.reader.count(arrivals?.length ?? 1);
    // What leaves a new folder adds nothing to one.
    const isOutward = move.missesFreshFolder || move.sources.every(({ written }) => MKTEMP.test(written));
    if (!arrivals && !(isOutward && taken.every((path) => path.startsWith(FRESH_FOLDER)))) tally.cannotTell();
    for (const { from, to, unmatched } of arrivals ?? []) {
      if (move.kind === "link") {
        if (taken.some((path) => overlap(path, to)) && (place !== literal || isWithin(`${taken[0]}`, to)))
          tally.cannotTell();
      } else if (!taken.some((path) => overlap(path, to))) movedOut.push(...(from ? [from] : []));
      else if (unmatched && (await isYetToBeMade(unmatched, move, examination)))
        taken.push(entryAt(literalPartOf(unmatched), survey.disk));
      else if (from === undefined) tally.cannotTell();
      else {
        taken.push(from);
        brought.push(from);
      }
    }
  }
  tally.movedOut = movedOut;
  let isFilled = false;
  const sources = brought.filter((each) => !each.startsWith(FRESH_FOLDER));
  for await (const [path, stats] of survey.reader.statAll(sources)) {
    await examine(path, stats, "swept", survey, tally);
    isFilled = true;
  }
  return isFilled;
}

/** True for the wildcard in `npm pack && mv *.tgz $tmp`, which can match only what the line makes, or moves there. */
async function isYetToBeMade(glob: string, { isAfterRenaming }: Move, { survey }: Examination): Promise<boolean> {
  if (glob.startsWith(FRESH_FOLDER)) return true;
  if (isAfterRenaming || survey.circumstances.site.local !== "certain") return false;
  return (await survey.reader.expand(glob, true)).length === 0;
}

function literalPartOf(glob: string): string {
  return ancestorsOf(glob).find((path) => !hasWildcard(path)) ?? glob;
}

/** What a move brings where, from each folder that the shell may be in. Undefined if a destination is not known. */
function possibleArrivalsOf(move: Move, examination: Examination): Arrival[] | undefined {
  const { sources, destination, position } = move;
  const { folders = [], isLost } = position ? whereElse(position, examination) : {};
  const from = (folder: string | undefined): Operand[] =>
    sources.map((source) => relocated(source, position?.folder, folder));
  const elsewhere = folders.map((folder) => ({
    ...move,
    sources: from(folder),
    destination: relocated(destination, position?.folder, folder),
  }));
  if (isLost) elsewhere.push({ ...move, sources: from(UNKNOWN_OPERAND) });
  const arrivals = [move, ...elsewhere].map((each) => arrivalsOf(each, examination.start, examination.survey.disk));
  return arrivals.every((each) => each !== undefined) ? arrivals.flat() : undefined;
}
