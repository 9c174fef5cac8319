import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { findLocations, isSameFile, locate } from "../clients/locations.js";
import { applyPlan, planFile } from "../clients/plan.js";
import { isUndone, readRecords } from "../clients/record.js";
import { applyUndo, planUndo } from "../clients/undo.js";
import { printable } from "../util/printable.js";
import { describeMissing, describeNextSteps, describePlan, describeRestored, describeUndo } from "./init-preview.js";

export interface InitOptions {
  from?: string;
  yes?: boolean;
  dryRun?: boolean;
  undo?: boolean;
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
  const jobs = (options.undo ? undoJobs : moveJobs)(options.from, failures).filter((job) => job.preview !== "");
  for (const job of jobs) console.log(`${job.preview}\n`);
  if (jobs.length === 0) return failures.exitCode || reportNothingFound(options);

  const pending = jobs.filter((job) => job.apply);
  if (pending.length === 0 || options.dryRun) {
    console.log(pending.length === 0 ? "Nothing to change." : "Dry run: nothing was changed.");
    return failures.exitCode;
  }
  if (!options.yes && !(await confirm())) return 1;
  for (const { path, apply } of pending) failures.attempt(path, () => console.log(apply?.()));
  return failures.exitCode;
}

function moveJobs(from: string | undefined, failures: Failures): Job[] {
  let records = readRecords();
  const locations = from === undefined ? findLocations(process.cwd()) : [locate(from)];
  return locations.flatMap((location) =>
    failures.attempt(location.path, (): Job => {
      const plan = planFile(location, records);
      const job = { path: location.path, preview: describePlan(plan) };
      const record = plan.edit?.record;
      if (!record) return job;
      records = [...records.filter(({ file }) => file !== record.file), record];
      const apply = (): string => {
        applyPlan(plan);
        return describeNextSteps(plan);
      };
      return { ...job, apply };
    }),
  );
}

function undoJobs(from: string | undefined, failures: Failures): Job[] {
  const records = readRecords().filter(
    ({ file, moves }) => !moves.every(isUndone) && (from === undefined || isSameFile(file, from)),
  );
  return records.flatMap((record) =>
    failures.attempt(record.file, (): Job => {
      if (!existsSync(record.file)) return { path: record.file, preview: describeMissing(record) };
      const plan = planUndo(record);
      const apply = (): string => {
        applyUndo(plan);
        return describeRestored(plan);
      };
      return { path: record.file, preview: describeUndo(plan), apply };
    }),
  );
}

function reportNothingFound({ from, undo }: InitOptions): number {
  if (undo) {
    console.log("Nothing to undo.");
    return 0;
  }
  const hint = "in any client's config, nor in this folder's. Name a file with --from";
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
