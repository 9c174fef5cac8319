import { Carrier } from "./carrier.js";
import type { Fields } from "./client.js";
import { type Entry, isBuiltIn, isSwitchedOff, readEntry, Unmovable } from "./entry.js";
import { guardArguments, variablesOf } from "./guard-entry.js";
import { readNameRules, type Section } from "./sections.js";
import { checkApproval, commonApproval } from "./settings.js";
import { translate } from "./translate.js";

export interface MovingServer {
  name: string;
  guardName: string;
  entry: Entry;
  /** Its item in the guard's `servers`. */
  translated: Fields;
  carried: ReadonlyMap<string, string>;
}

interface StayingServer {
  name: string;
  reason: string;
}

export interface Survey {
  moving: MovingServer[];
  staying: StayingServer[];
}

/** Decides which of a section's servers can move behind `guard`, its entry if it has one, and translates those. */
export function surveySection(section: Section, guard: Fields | undefined, pickName: (name: string) => string): Survey {
  const staying: StayingServer[] = [];
  const unlessUnmovable = <T>(name: string, step: () => T): T[] => {
    try {
      return [step()];
    } catch (error) {
      if (!(error instanceof Unmovable)) throw error;
      staying.push({ name, reason: error.message });
      return [];
    }
  };

  const servers = Object.entries(section.servers).filter(([, raw]) => !isBuiltIn(raw) && !guardArguments(raw));
  if (servers.length === 0) return { moving: [], staying };
  const findRule = readNameRules(section);
  const readable = servers.flatMap(([name, raw]) =>
    unlessUnmovable(name, () => ({ name, entry: readServer(raw, findRule(name)) })),
  );

  const approval = commonApproval(guard ? [guard] : readable.map(({ entry }) => entry));
  const variables = { ...variablesOf(guard) };
  const moving = readable.flatMap(({ name, entry }) =>
    unlessUnmovable(name, (): MovingServer => {
      const guardName = pickName(name);
      checkApproval({ name: guardName, entry }, approval);
      const carrier = new Carrier(guardName, section.client.variable, variables);
      const translated = translate(guardName, entry, section, carrier);
      Object.assign(variables, Object.fromEntries(carrier.carried));
      return { name, guardName, entry, translated, carried: carrier.carried };
    }),
  );
  return { moving, staying };
}

function readServer(raw: unknown, rule: string | undefined): Entry {
  if (isSwitchedOff(raw)) throw new Unmovable("it is switched off; run init again once it is on");
  if (rule) throw new Unmovable(`${rule} governs it by name, and would stop applying`);
  return readEntry(raw);
}
