import { posix } from "node:path";
import type { Disk } from "../classify/paths/disk.js";
import { join } from "../classify/paths/spelling.js";
import type { Move, Operand } from "../classify/removal/types.js";
import { isFolder } from "../util/files.js";
import { absolutePathOf, entryAt, FRESH_FOLDER, type Start } from "./places.js";
import type { Survey } from "./survey.js";

/** The shell makes these absolute before `ln` sees them. */
const EXPANDED = /^[$`~]/;

/** Where a path leads through the links that the line makes first, which the disk does not show yet. */
export function throughNewLinks(place: string, moves: readonly Move[], start: Start, survey: Survey): string {
  const { disk } = survey;
  const links = moves.filter(({ kind }) => kind === "link");
  return links.reduceRight((path, move) => {
    for (const source of move.sources.filter((each) => mayLeadThrough(path, each, move))) {
      const link = survey.placeOf(source, start, () => linkMadeFor(source, move, start, disk));
      const rest = link && below(link, path, disk);
      const target = rest && targetOf(link, source, move, start);
      if (target) return target + rest;
    }
    return path;
  }, place);
}

/** Spares a look at the disk for each pair of a link and a removal. A link has its destination's name, or its source's. */
function mayLeadThrough(path: string, source: Operand, { destination }: Move): boolean {
  return [source, destination].some(({ written }) => path.includes(`/${posix.basename(written)}/`));
}

/** A link that is there already is taken to be replaced, as by `ln -sfn`. */
function linkMadeFor(source: Operand, { destination }: Move, start: Start, disk: Disk): string | undefined {
  const place = absolutePathOf(destination, start);
  if (place === undefined) return undefined;
  const entry = entryAt(place, disk);
  const isRealFolder = entry === FRESH_FOLDER || (isFolder(entry) && disk.locate(entry).real === entry);
  const isIntoFolder = destination.written.endsWith("/") || isRealFolder;
  return isIntoFolder ? join(entry, posix.basename(source.written)) : entry;
}

/** What follows a link in a path that goes through it, from the slash on. */
function below(link: string, path: string, disk: Disk): string | undefined {
  const name = `/${posix.basename(link)}`;
  for (let at = path.indexOf(`${name}/`); at >= 0; at = path.indexOf(`${name}/`, at + 1)) {
    if (entryAt(path.slice(0, at) + name, disk) === link) return path.slice(at + name.length);
  }
  return undefined;
}

function targetOf(link: string, source: Operand, { isRelativeToLink }: Move, start: Start): string | undefined {
  const { written } = source;
  return isRelativeToLink && !EXPANDED.test(written)
    ? absolutePathOf({ written }, { ...start, base: posix.dirname(link) })
    : absolutePathOf(source, start);
}
