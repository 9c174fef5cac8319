import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unlessMissing } from "../../src/audit/paths.js";

/** The text of every file under a folder. A running guard's drafts may go while it is being read. */
export const textUnder = (folder) =>
  (unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .map((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return textUnder(path);
      return entry.isFile() ? unlessMissing(() => readFileSync(path, "latin1")) : "";
    })
    .join("\n");
