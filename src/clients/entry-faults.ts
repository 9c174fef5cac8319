import { existsSync } from "node:fs";
import { resolve, win32 } from "node:path";
import { loadConfig } from "../config/load.js";
import { expandTilde } from "../config/paths.js";
import { attempt } from "../util/errors.js";
import { flattenEntry } from "./entry.js";
import { expandReference } from "./forwarded-env.js";
import { configArgument } from "./guard-entry.js";
import { folderOnPath } from "./programs.js";
import type { Move } from "./record.js";
import { lapsedRules } from "./rules/check.js";
import type { RuleSurvey } from "./rules/survey.js";
import type { Section } from "./sections.js";

/** What is wrong with an entry that runs the guard, whoever wrote it. */
export interface EntryFault {
  entryName: string;
  kind: "broken" | "lapsed";
  text: string;
}

/** `moved` has the servers that `init` put behind the entry, whose names in the client may have been others. */
export function findEntryFaults(
  section: Section,
  entryName: string,
  moved: Move["servers"],
  survey: () => RuleSurvey,
): EntryFault[] {
  const entry = section.servers[entryName];
  const { command, args = [], cwd = "." } = flattenEntry(entry);
  const place = (word: unknown): string | undefined => placeOf(String(word), String(cwd), section);
  const broken = (text: string): EntryFault[] => [{ entryName, kind: "broken", text: `cannot start: ${text}` }];

  const isBare = /^[\w.-]+$/.test(String(command));
  if (isBare && !folderOnPath(String(command))) return broken(`${command} is not on your PATH`);
  const script = [args].flat().find((word) => /agent[-_]guard\.[cm]?js$/.test(String(word)));
  const named = configArgument(entry);
  // A program such as docker or wsl looks for the config in a file system of its own.
  const isHere = script !== undefined || /(?:agent[-_]guard|npx)(?:\.\w+)?$/.test(String(command));
  const config = named !== undefined && isHere ? place(named) : undefined;
  const paths = [isBare ? undefined : place(command), script === undefined ? undefined : place(script), config];
  const missing = paths.find((path) => path !== undefined && !existsSync(path) && !existsSync(`${path}.exe`));
  if (missing !== undefined) return broken(`${missing} is not on this machine`);
  if (config === undefined) return [];
  const servers = attempt(() => loadConfig(config).servers);
  if (!servers) return broken(`its config ${config} does not load`);

  return servers.flatMap(({ name: guardName }) => {
    const server = moved.find((each) => each.guardName === guardName)?.name ?? guardName;
    // The rule still has a purpose if the client also runs a server of that name itself.
    const places = Object.hasOwn(section.servers, server)
      ? []
      : lapsedRules(survey(), { server, entryName, guardName });
    return places.map((where): EntryFault => {
      const text = `hides ${server} from ${where}, which names it. To mend that, run init --undo and then init`;
      return { entryName, kind: "lapsed", text };
    });
  });
}

/** Undefined if only the client can tell. */
function placeOf(word: string, cwd: string, { project }: Section): string | undefined {
  const [path, folder] = [word, cwd].map((text) => expandReference(expandTilde(text), project));
  if (path === undefined || win32.isAbsolute(path)) return path;
  return project === undefined || folder === undefined ? undefined : resolve(project, folder, path);
}
