import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { findHookSites } from "../clients/hooks/find.js";
import { findLocations, type Location, locate } from "../clients/locations.js";
import { applyPlan } from "../clients/plan.js";
import type { InitRecord } from "../clients/record.js";
import { planSetup } from "../clients/setup-plan.js";
import type { SecretTest } from "../clients/sharing.js";
import { applyUndo, forgetHooks, planUndo, recordsToUndo } from "../clients/undo.js";
import { createScanner } from "../detectors/text/scanner.js";
import { printable } from "../util/printable.js";
import { hookFiles } from "./init-hooks.js";
import { describeNextSteps, describePlan } from "./init-preview.js";
import { describeForgotten, describeMissing, describeRestored, describeUndo } from "./init-undo-preview.js";

export interface InitOptions {
  from?: string;
  yes?: boolean;
  dryRun?: boolean;
  undo?: boolean;
  hooks: boolean;
  standaloneHooks?: boolean;
  shared?: boolean;
}

/** The work on one client file. */
interface Job {
  path: string;
  preview: string;
  /** Absent when there is nothing to change. Gives what to tell the user. */
  apply?: () => string;
}

/** A file that cannot be handled is reported, and holds up no other. */
class Failures {
  exitCode = 0;

  attempt<T>(path: string, step: () => T): T[] {
    try {
      return [step()];
    } catch (error) {
      const lines = (error as Error).message.split("\n").map(printable);
      console.error(`Left ${printable(path)} unchanged: ${lines.join("\n")}`);
      this.exitCode = 1;
      return [];
    }
  }
}

export async function init(options: InitOptions): Promise<number> {
  const failures = new Failures();
  const jobs = (options.undo ? undoJobs : setupJobs)(options, failures).filter((job) => job.preview !== "");
  for (const job of jobs) console.log(`${job.preview}\n`);
  if (jobs.length === 0) return failures.exitCode || reportNothingFound(options);

  const pending = jobs.filter((job) => job.apply);
  if (pending.length === 0 || options.dryRun) {
    console.log(pending.length === 0 ? "Nothing to change." : "Dry run: nothing was changed.");
    return failures.exitCode;
  }
  if (!options.yes && !(await confirm())) return 1;
  for (const { path, apply } of pending) failures.attempt(path, () => console.log(apply?.()));
  if (!options.undo) console.log("To go back: agent-guard init --undo");
  return failures.exitCode;
}

function setupJobs(options: InitOptions, failures: Failures): Job[] {
  const { from, hooks, shared, standaloneHooks } = options;
  const wanted = {
    locations: shared ? sharedLocations(from) : locationsOf(from),
    sites: from === undefined && !shared && hooks ? findHookSites(standaloneHooks) : [],
    recipe: hookFiles,
  };
  return planSetup(wanted, (path, _, step) => failures.attempt(path, step)).map((plan) => {
    const apply = (): string => {
      applyPlan(plan);
      return describeNextSteps(plan);
    };
    return { path: plan.file.path, preview: describePlan(plan), apply: plan.edit && apply };
  });
}

function locationsOf(from: string | undefined): Location[] {
  return from === undefined ? findLocations(process.cwd()) : [{ ...locate(from), isNamed: true }];
}

function sharedLocations(from: string | undefined): Location[] {
  const scanner = createScanner({ secrets: [], injection: [] });
  const holdsSecret: SecretTest = (text, key) => {
    const { secrets, credentials } = scanner.scan(text, key);
    return secrets.length + credentials.length > 0;
  };
  return locationsOf(from).flatMap((location) => (location.project ? { ...location, sharing: { holdsSecret } } : []));
}

function undoJobs({ from }: InitOptions, failures: Failures): Job[] {
  return recordsToUndo(from).flatMap((record) =>
    failures.attempt(record.file, (): Job => {
      if (!existsSync(record.file)) return missingFileJob(record);
      const plan = planUndo(record);
      const apply = (): string => {
        applyUndo(plan);
        return describeRestored(plan);
      };
      return { path: record.file, preview: describeUndo(plan), apply };
    }),
  );
}

/** The record of moved servers stays, since it may be their only copy. */
function missingFileJob(record: InitRecord): Job {
  const apply = (): string => {
    forgetHooks(record);
    return describeForgotten(record);
  };
  return { path: record.file, preview: describeMissing(record), apply: record.moves.length === 0 ? apply : undefined };
}

function reportNothingFound({ from, undo, hooks, shared }: InitOptions): number {
  if (undo) {
    console.log("Nothing to undo.");
    return 0;
  }
  if (shared) {
    console.error("Found no MCP servers in a project's file, such as .mcp.json. Run it in the project's folder.");
    return 1;
  }
  const hint = `in any client's config, nor in this folder's${hooks ? ", and no client with hooks" : ""}. Name a file with --from`;
  console.error(`Found no MCP servers ${from === undefined ? hint : `in ${printable(from)}`}.`);
  return 1;
}

async function confirm(): Promise<boolean> {
  if (!process.stdin.isTTY) {
    console.error("Nothing was changed: there is no terminal to ask in. Run it again with --yes.");
    return false;
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve(""));
    terminal.question("Make these changes? [y/N] ", resolve);
  });
  terminal.close();
  const isYes = /^y(?:es)?$/i.test(answer.trim());
  if (!isYes) console.error("Nothing was changed.");
  return isYes;
}
