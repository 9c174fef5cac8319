import type { Fields } from "./client.js";
import { isBuiltIn, isSwitchedOff, readEntry, type ServerEntry, Unmovable } from "./entry.js";
import { EnvForwarder } from "./env-forwarder.js";
import { guardArguments, variablesOf } from "./guard-entry.js";
import { readNameRules, type Section } from "./sections.js";
import { checkApproval, commonApproval } from "./settings.js";
import { translate } from "./translate.js";

export interface MovingServer {
  name: string;
  guardName: string;
  entry: ServerEntry;
  /** Its item in the guard's `servers`. */
  translated: Fields;
  forwarded: ReadonlyMap<string, string>;
}

interface StayingServer {
  name: string;
  reason: string;
}

export interface Triage {
  moving: MovingServer[];
  staying: StayingServer[];
}

/** Decides which of a section's servers can move behind `guard`, its entry if it has one, and translates those. */
export function triageServers(section: Section, guard: Fields | undefined, pickName: (name: string) => string): Triage {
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
      const forwarder = new EnvForwarder(guardName, section.client.variable, variables);
      const translated = translate(guardName, entry, section, forwarder);
      Object.assign(variables, Object.fromEntries(forwarder.forwarded));
      return { name, guardName, entry, translated, forwarded: forwarder.forwarded };
    }),
  );
  return { moving, staying };
}

function readServer(raw: unknown, rule: string | undefined): ServerEntry {
  if (isSwitchedOff(raw)) throw new Unmovable("it is switched off; run init again once it is on");
  if (rule) throw new Unmovable(`${rule} governs it by name, and would stop applying`);
  return readEntry(raw);
}
