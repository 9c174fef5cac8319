import { posix } from "node:path";
import type { Examination, Presence } from "./deletion.js";
import { examine } from "./entries.js";
import { isDatabase } from "./names.js";
import type { Survey } from "./survey.js";

/** Tables may be emptied only if the file that holds them, or the folder that defines them, is the agent's own. */
export async function examineWipe(place: string, { survey, tally }: Examination): Promise<Presence> {
  const { real, exists } = survey.disk.locate(place);
  // SQLite may keep recent writes in a log beside the file.
  for await (const [path, stats] of survey.reader.statAll([real, `${real}-wal`])) {
    if (await survey.isOwn(path, stats)) await examine(path, stats, "named", survey, tally);
    else tally.keepStop();
  }
  return exists || isNewDatabase(real, survey) ? "found" : "absent";
}

/** Opening a database file that is not there makes it. A name with a colon is an address, such as `file:shop.db`. */
function isNewDatabase(path: string, { circumstances, disk }: Survey): boolean {
  const isFile = isDatabase(path) && !path.includes(":", "C:".length);
  return isFile && circumstances.site.local === "certain" && disk.locate(posix.dirname(path)).exists;
}
