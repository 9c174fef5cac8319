import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { getOrMake } from "../util/lazy.js";
import { withItems } from "./approvals.js";
import { type ClientFile, readClientFile } from "./client-file.js";
import { type FilePlan, planFile, withEdit } from "./file-plan.js";
import type { HookRecipe } from "./hooks/hook-file.js";
import { chooseLaunch } from "./hooks/launch.js";
import { hookPath, openHookFile, planHooks } from "./hooks/plan.js";
import type { HookSite } from "./hooks/table.js";
import { expandPattern, type Location } from "./locations.js";
import { type Approval, type InitRecord, readRecords } from "./record.js";
import { CLIENTS } from "./table.js";

/**
 * Runs the step for one file. Gives nothing if that fails, so that the others go ahead.
 * `owner` is the id of the client, unless the file is a project's.
 */
type StepRunner = <Result>(path: string, owner: string | undefined, step: () => Result) => Result[];

interface Wanted {
  locations: readonly Location[];
  sites: readonly HookSite[];
  recipe: HookRecipe;
}

/** Gives a file's next text, and what that adds to its plan. */
type Amendment = (
  text: string,
  earlier: InitRecord | undefined,
) => { text: string } & Pick<FilePlan, "hooks" | "approvals">;

/** Everything that `init` would do, in the order in which to do it: hooks come after the entry that they need. */
export function planSetup({ locations, sites, recipe }: Wanted, runStep: StepRunner): FilePlan[] {
  const saved = readRecords();
  let plans: FilePlan[] = [];
  const records = (): InitRecord[] => {
    const planned = plans.flatMap(({ edit }) => edit?.record ?? []);
    return [...saved.filter(({ file }) => !planned.some((record) => record.file === file)), ...planned];
  };

  for (const location of [...missingEntryFiles(sites), ...locations]) {
    const site = sites.find(({ clientId }) => clientId === location.client?.id);
    const owner = location.project === undefined ? location.client?.id : undefined;
    plans.push(...runStep(location.path, owner, () => planFile(location, records(), site)));
  }
  /** Changes a file that may have a plan already: Gemini CLI keeps its servers and its hooks in one, for example. */
  const amend = (file: ClientFile, change: Amendment): void => {
    const planned = plans.find((plan) => plan.file.path === file.path);
    const earlier = saved.find((record) => record.file === file.path);
    const { text, ...added } = change(planned?.edit?.text ?? file.text, earlier);
    const moves = planned?.edit?.record.moves ?? earlier?.moves ?? [];
    const amended = withEdit({ file, sections: [], ...planned, ...added }, text, moves, earlier);
    plans = [...plans.filter((other) => other !== planned), amended];
  };
  for (const [path, approvals] of approvalsByFile(plans)) {
    runStep(path, undefined, () =>
      amend(readClientFile(path), (text) => ({ text: withItems(text, approvals), approvals })),
    );
  }
  for (const site of sites) {
    const launch = chooseLaunch(site, plans, records());
    for (const wanted of recipe(site.id, launch)) {
      runStep(hookPath(site, wanted), site.clientId, () => {
        const file = openHookFile(site, wanted);
        amend(file, (text, earlier) => planHooks({ site, wanted, launch }, file, text, earlier));
      });
    }
  }
  return plans;
}

function approvalsByFile(plans: readonly FilePlan[]): Map<string, Approval[]> {
  const byFile = new Map<string, Approval[]>();
  for (const { moving, own } of plans.flatMap((plan) => plan.sections)) {
    for (const { file, key, item } of moving.flatMap((server) => server.approvals)) {
      const approvals = getOrMake(byFile, file, () => []);
      const approval = { key, item, config: own?.config ?? "" };
      if (!approvals.some((other) => isDeepStrictEqual(other, approval))) approvals.push(approval);
    }
  }
  return byFile;
}

/** A client whose hooks call the guard's entry needs one, even if it has never had a server. */
function missingEntryFiles(sites: readonly HookSite[]): Location[] {
  return CLIENTS.filter((client) => sites.some(({ id, callsEntry }) => callsEntry && id === client.id)).flatMap(
    (client) => {
      const path = expandPattern(client.userFiles[0] ?? "");
      return path === undefined || existsSync(path) ? [] : { path, client };
    },
  );
}
