import { posix } from "node:path";
import { hasWildcard } from "../classify/glob.js";
import { isAbsolute, join } from "../classify/paths/spelling.js";
import { MKTEMP, type Move, namesTemp, type Removal, type Target } from "../classify/removal/types.js";
import { relocated, unrooted } from "../classify/shell/folder.js";
import { type Examination, examineDeletion, type Presence } from "./deletion.js";
import { examineDiscard, newTreeOf } from "./discard.js";
import { shellFolderOf } from "./history.js";
import { examineMoves } from "./line-moves.js";
import { examineMirror } from "./mirror.js";
import { outputName } from "./names.js";
import { throughNewLinks } from "./new-links.js";
import { absolutePathOf, entryAt, FRESH_FOLDER, needsFolder } from "./places.js";
import type { Survey } from "./survey.js";
import type { RemovalTally } from "./tally.js";
import { whereElse } from "./whereabouts.js";
import { examineWipe } from "./wipe.js";

/** Examines each target from every folder in which the shell may start. `moves` are those earlier in the line. */
export async function examineRemoval(
  removal: Removal,
  moves: readonly Move[],
  survey: Survey,
  tally: RemovalTally,
): Promise<void> {
  const { site } = survey.circumstances;
  if (removal.isPartial) tally.keepStop();
  if (removal.isDiskOutdated) tally.cannotTell();
  const absent: Target[] = [];
  const found: string[] = [];
  for (const target of removal.targets) {
    tally.target = unrooted(target.written, target.folder).written;
    const presences: Presence[] = [];
    for (const base of basesFor(target, removal, survey)) {
      const start = { home: site.home, base };
      const place = absolutePathOf(target, start);
      if (place === undefined) {
        tally.cannotTell();
        continue;
      }
      const examination = { removal, start, survey, tally };
      const presence = await examineTarget(target, place, moves, examination);
      await examineElsewhere(target, moves, examination);
      const isInFolder = !isAbsolute(target.written) && !place.startsWith(FRESH_FOLDER);
      if (presence === "found" && isInFolder) found.push(entryAt(place, survey.disk));
      presences.push(presence);
    }
    if (presences.includes("found")) continue;
    if (presences.includes("absent")) absent.push(target);
    else tally.cannotTell();
  }
  if (absent.length === 0) return;
  // The shell's `$TMPDIR` need not be the guard's.
  const isTrulyAbsent =
    !absent.some(namesTemp) && (site.local === "certain" || (await showsFolder(found, absent, survey)));
  if (!isTrulyAbsent || removal.operation.kind === "wipe") tally.keepStop();
}

/** After `cd missing;` or `make && cd dist;` the shell may be in another folder, and removes what it finds there. */
async function examineElsewhere(target: Target, moves: readonly Move[], examination: Examination): Promise<void> {
  const { removal, start, tally } = examination;
  const { position, usesOwnFolder } = removal;
  if (!position || MKTEMP.test(target.written)) return;
  const { folders, isLost, hasStrayed } = whereElse(position, examination);
  if (usesOwnFolder && hasStrayed) tally.cannotTell();
  if (!needsFolder(target, start)) return;
  if (isLost || (usesOwnFolder && position.folderIsGuess)) tally.cannotTell();
  for (const folder of folders) {
    const astray = relocated(target, position.folder, folder);
    const place = absolutePathOf(astray, start);
    if (place === undefined) tally.cannotTell();
    else await examineTarget(astray, place, moves, examination);
  }
}

async function examineTarget(
  target: Target,
  place: string,
  moves: readonly Move[],
  examination: Examination,
): Promise<Presence> {
  const { removal, start, survey } = examination;
  survey.reader.signal.throwIfAborted();
  const made = newTreeOf(target, place, examination);
  const isFilled = await examineMoves(moves, made ?? place, examination);
  if (made) return "found";
  if (removal.operation.kind === "wipe") return examineWipe(place, examination);
  if (removal.operation.kind === "mirror") return examineMirror(removal.operation, target, place, examination);
  if (removal.operation.kind !== "delete") return examineDiscard(target, place, examination);
  // A path in a fresh folder has lost its final slash, which follows a link.
  const linked = throughNewLinks(
    target.followsLink || target.written.endsWith("/") ? join(place, "") : place,
    moves,
    start,
    survey,
  );
  // A link may not be made after all, so what is at that place now counts too.
  if (linked !== place) await examineDeletion(target, place, examination);
  const presence = await examineDeletion(target, linked, examination);
  return isFilled && presence === "absent" ? "found" : presence;
}

/** A server's shell may also have stayed where an earlier call's `cd` left it. */
function basesFor({ written }: Target, { operation }: Removal, { circumstances }: Survey): (string | undefined)[] {
  const { site, history, server } = circumstances;
  if (site.bases.length === 0) return [undefined];
  const left = shellFolderOf(history, server);
  // Most servers start a new shell each time. From any other folder, `.` and `*` would nearly always raise an alarm.
  const [first = ""] = posix.normalize(written).split("/");
  const isAnything = operation.kind === "delete" && (first === "." || first === ".." || hasWildcard(first));
  return left === undefined || isAnything ? [...site.bases] : [...new Set([...site.bases, left])];
}

/** Whether the targets that are there show that the shell is in this folder, so that the others are truly absent. */
async function showsFolder(found: readonly string[], absent: readonly Target[], survey: Survey): Promise<boolean> {
  if (found.length === 0 || absent.some(({ written }) => isAbsolute(written) || /^[~$]|\.\./.test(written)))
    return false;
  for (const path of found) {
    const stats = await survey.reader.stat(path);
    if (stats && (await survey.isOwn(path, stats))) return true;
  }
  return absent.every(({ written }) => written.split("/").some(outputName) || /lock/.test(posix.basename(written)));
}
