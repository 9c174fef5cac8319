import type { JsonObject } from "../util/json-value.js";
import { Doubtful, isBuiltIn, isSwitchedOff, readEntry, type ServerEntry, Unmovable } from "./entry.js";
import { checkApproval, commonApproval } from "./entry-settings.js";
import { EnvForwarder } from "./env-forwarder.js";
import { guardArguments, variablesOf } from "./guard-entry.js";
import { legalName } from "./names.js";
import { type CarriedRule, checkRules } from "./rules/check.js";
import type { RuleSurvey } from "./rules/survey.js";
import type { Section } from "./sections.js";
import { checkShareable } from "./sharing.js";
import type { TargetGuard } from "./target.js";
import { isTracked } from "./tracked.js";
import { maySignIn, translate } from "./translate.js";

export interface MovingServer {
  name: string;
  guardName: string;
  entry: ServerEntry;
  /** Its item in the guard's `servers`. */
  translated: JsonObject;
  forwarded: ReadonlyMap<string, string>;
  approvals: CarriedRule[];
}

interface StayingServer {
  name: string;
  reason: string;
  /** True if it moves once the user names its file. */
  isDoubtful: boolean;
}

export interface Triage {
  moving: MovingServer[];
  staying: StayingServer[];
}

/** Decides which of a section's servers can move behind the guard, and translates those. */
export function triageServers(
  section: Section,
  target: TargetGuard,
  pickName: (name: string) => string,
  survey: () => RuleSurvey,
): Triage {
  const staying: StayingServer[] = [];
  const unlessUnmovable = <T>(name: string, step: () => T): T[] => {
    try {
      return [step()];
    } catch (error) {
      if (!(error instanceof Unmovable)) throw error;
      staying.push({ name, reason: error.message, isDoubtful: error instanceof Doubtful });
      return [];
    }
  };

  const servers = Object.entries(section.servers).filter(([, raw]) => !isBuiltIn(raw) && !guardArguments(raw));
  if (servers.length === 0) return { moving: [], staying };
  const reason = whyFileStays(section, target);
  const names = [...servers.map(([name]) => legalName(name)), ...target.servers.map(({ guardName }) => guardName)];
  const readable = servers.flatMap(([name, raw]) =>
    unlessUnmovable(name, () => {
      if (isSwitchedOff(raw)) throw new Unmovable("it is switched off; run init again once it is on");
      if (reason) throw new Unmovable(reason);
      const [entry, guardName] = [readEntry(raw), pickName(name)];
      const siblings = names.filter((other) => other !== guardName);
      const naming = { server: name, entryName: target.entryName, guardName, entry, siblings };
      return { name, guardName, entry, approvals: checkRules(survey(), naming, section.sharing !== undefined) };
    }),
  );

  const guard = target.servers.length > 0 ? target.entry : undefined;
  const approval = commonApproval(guard ? [guard] : readable.map(({ entry }) => entry));
  const variables = { ...variablesOf(guard) };
  const moving = readable.flatMap(({ name, guardName, entry, approvals }) =>
    unlessUnmovable(name, (): MovingServer => {
      checkApproval({ name: guardName, entry }, approval);
      const forwarder = new EnvForwarder(guardName, section.client.variable, variables);
      const translated = translate(guardName, entry, section, forwarder);
      // Behind the guard it would have no tools until the user signed in again. The hooks guard it as it is.
      if (section.site && maySignIn(entry)) throw new Doubtful(`${section.client.name} may have signed in to it`);
      if (section.sharing) checkShareable(translated, [...forwarder.forwarded.values()], section.sharing.holdsSecret);
      Object.assign(variables, Object.fromEntries(forwarder.forwarded));
      return { name, guardName, entry, translated, forwarded: forwarder.forwarded, approvals };
    }),
  );
  return { moving, staying };
}

/** A private entry holds this machine's paths, which would break the file for everyone else. */
function whyFileStays(
  { file, isProjectFile, isNamed, sharing }: Section,
  { earlier, entry }: TargetGuard,
): string | undefined {
  if (sharing) return undefined;
  if (entry && earlier?.isShared) return "the file's entry is shared; init --shared adds to it";
  if (!isProjectFile || isNamed || !isTracked(file.path)) return undefined;
  return "git tracks the file; init --shared writes an entry that is fit to commit";
}
