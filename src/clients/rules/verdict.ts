import { Unmovable } from "../entry.js";
import { json } from "../formats/json.js";
import type { Approval } from "../record.js";
import { isTracked } from "../tracked.js";
import { isReplaceable } from "../write.js";
import type { Naming } from "./rule.js";
import type { Setting, Survey } from "./survey.js";

/** An approval, and the settings file that is to hold it. */
export type CarriedApproval = Omit<Approval, "config"> & { file: string };

/**
 * Gives the approvals that must be added for a server to move. Throws `Unmovable` if a move could change what any other
 * rule does: restrictions are never rewritten, since a server that stays keeps them all for certain.
 */
export function checkRules(survey: Survey, naming: Naming, isShared: boolean): CarriedApproval[] {
  const approvals = survey.settings.flatMap((setting) => {
    const { rule, file, key, value } = setting;
    const effect = rule.effectOn(value, naming, key);
    if (effect === undefined) return [];
    const items =
      Array.isArray(value) && rule.carry?.(value.map(String), naming)?.filter((item) => !value.includes(item));
    if (items && (items.length === 0 || isEditable(setting, isShared))) {
      return items.map((item) => ({ file: file.path, key, item }));
    }
    throw new Unmovable(`${placeOf(setting)} ${effect === "certain" ? "governs" : "may govern"} it by name`);
  });
  if (survey.gaps[0]) throw survey.gaps[0];
  return approvals;
}

/** The restrictions that name a server which is behind the guard, and so do nothing. */
export function lapsedRules({ settings }: Survey, naming: Naming): string[] {
  return settings
    .filter(({ rule, value, key }) => !rule.carry && rule.effectOn(value, naming, key) === "certain")
    .map(placeOf);
}

function isEditable({ file, isInProject }: Setting, isShared: boolean): boolean {
  return file.format === json && isReplaceable(file) && (!isInProject || isShared || !isTracked(file.path));
}

function placeOf({ key, file }: Setting): string {
  return `${key.join(".") || "a setting"} in ${file.path}`;
}
