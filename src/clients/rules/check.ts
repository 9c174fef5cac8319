import { Unmovable } from "../entry.js";
import { json } from "../formats/json.js";
import type { Approval, Move } from "../record.js";
import { isTracked } from "../tracked.js";
import { isReplaceable } from "../write.js";
import { type Naming, withoutEntry } from "./rule.js";
import type { RuleSurvey, Setting } from "./survey.js";

/** An item for a list of rules, and the settings file that is to hold it. */
export type CarriedRule = Omit<Approval, "config"> & { file: string };

export interface UndoneRules {
  /** Restrictions to repeat under the servers' own names. */
  carried: CarriedRule[];
  /** The settings for which that cannot be done. */
  lapsing: string[];
}

/**
 * Gives the approvals that must be added for a server to move. Throws `Unmovable` if a move could change what any other
 * rule does: restrictions are never rewritten, since a server that stays keeps them all for certain.
 */
export function checkRules(survey: RuleSurvey, naming: Naming, isShared: boolean): CarriedRule[] {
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
export function lapsedRules(survey: RuleSurvey, naming: Naming): string[] {
  return restrictionsOn(survey, naming).map(placeOf);
}

/** What becomes of the restrictions that name the guard's entry, once it is taken away. */
export function checkUndo(survey: RuleSurvey, entryName: string, servers: Move["servers"]): UndoneRules {
  const undone: UndoneRules = { carried: [], lapsing: [] };
  for (const setting of restrictionsOn(survey, withoutEntry(entryName))) {
    const { rule, file, key, value } = setting;
    const items = Array.isArray(value) && rule.carryBack?.(value.map(String), entryName, servers);
    if (items && isEditable(setting, false))
      undone.carried.push(...items.map((item) => ({ file: file.path, key, item })));
    else undone.lapsing.push(placeOf(setting));
  }
  return undone;
}

function restrictionsOn({ settings }: RuleSurvey, naming: Naming): Setting[] {
  return settings.filter(({ rule, value, key }) => !rule.carry && rule.effectOn(value, naming, key) === "certain");
}

function isEditable({ file, isInProject }: Setting, isShared: boolean): boolean {
  return file.format === json && isReplaceable(file) && (!isInProject || isShared || !isTracked(file.path));
}

function placeOf({ key, file }: Setting): string {
  return `${key.join(".") || "a setting"} in ${file.path}`;
}
