import { hasWildcard } from "../classify/glob.js";
import { normalise } from "../classify/paths/spelling.js";
import type { Target } from "../classify/removal/types.js";
import type { UncheckedCd } from "../classify/shell/types.js";
import type { Examination } from "./deletion.js";
import { absolutePathOf, FRESH_FOLDER, folderOf, isWithin, needsFolder, overlap } from "./places.js";

/** The first `cd` before the removal that is sure to fail, and that does not end the line. */
export function failedCdOf(examination: Examination): UncheckedCd | undefined {
  return examination.removal.uncheckedCds?.find(({ target }) => isMissing(target, examination));
}

/** For `tar xf kit.tgz -C $tmp; cd $tmp/kit; rm -rf *`. All in a new folder is harmless, but the shell may not get there. */
export function mayMissFreshFolder(target: Target, examination: Examination): boolean {
  const { removal, start } = examination;
  const cd = removal.command?.uncheckedCd;
  const isFresh = (folder: string | undefined): boolean => folderOf(folder, start)?.startsWith(FRESH_FOLDER) === true;
  if (!cd || !isFresh(cd.target) || isFresh(cd.from)) return false;
  return needsFolder(target, start) && isMissing(cd.target, examination);
}

function isMissing(folder: string, { removal, start, survey }: Examination): boolean {
  const path = folderOf(folder, start);
  if (!path || path === FRESH_FOLDER || hasWildcard(path)) return false;
  if (!path.startsWith(FRESH_FOLDER) && survey.disk.locate(path).exists) return false;
  return !removal.madeBefore.some((operand) => {
    const made = absolutePathOf(operand, start);
    return made !== undefined && (operand.isEmpty ? isWithin : overlap)(normalise(made), path);
  });
}
