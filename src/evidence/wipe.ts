import type { Examination, Presence } from "./deletion.js";
import { examine } from "./entries.js";

/** Tables may be emptied only if the file that holds them, or the folder that defines them, is the agent's own. */
export async function examineWipe(place: string, { survey, tally }: Examination): Promise<Presence> {
  const { real, exists } = survey.disk.locate(place);
  // SQLite may keep recent writes in a log beside the file.
  for await (const [path, stats] of survey.reader.statAll([real, `${real}-wal`])) {
    if (await survey.isOwn(path, stats)) await examine(path, stats, "named", survey, tally);
    else tally.keepStop();
  }
  return exists ? "found" : "absent";
}
