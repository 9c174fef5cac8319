import { posix } from "node:path";
import { hasWildcard } from "../classify/glob.js";
import type { Examination, Presence } from "./deletion.js";
import { examine } from "./entries.js";
import { isDatabase } from "./names.js";
import { FRESH_FOLDER } from "./places.js";
import type { Survey } from "./survey.js";

/** Tables may be emptied only if the file that holds them, or the folder that defines them, is the agent's own. */
export async function examineWipe(place: string, { removal, survey, tally }: Examination): Promise<Presence> {
  if (place.startsWith(FRESH_FOLDER)) return removal.mayFileArrive ? "absent" : "found";
  const { real, exists } = survey.disk.locate(place);
  const isInCode = removal.operation.kind === "wipe" && removal.operation.isInCode;
  // SQLite may keep recent writes in a log beside the file.
  for await (const [path, stats] of survey.reader.statAll([real, `${real}-wal`])) {
    if (await survey.isOwn(path, stats)) await examine(path, stats, "named", survey, tally);
    else if (isInCode && stats.size > 0) tally.lose("table", real);
    else tally.keepStop();
  }
  return exists || (!removal.mayFileArrive && isMadeByOpening(real, survey)) ? "found" : "absent";
}

/** A database file that is not there starts empty. A name with a colon is an address, such as `file:shop.db`. */
function isMadeByOpening(path: string, { circumstances, disk }: Survey): boolean {
  const isOneFile = isDatabase(path) && !hasWildcard(path) && !path.includes(":", "C:".length);
  return isOneFile && circumstances.site.local === "certain" && disk.locate(posix.dirname(path)).exists;
}
