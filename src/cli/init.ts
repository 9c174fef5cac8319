import { existsSync } from "node:fs";
import { applyPlan } from "../clients/file-plan.js";
import { findHookSites } from "../clients/hooks/find.js";
import { findLocations, type Location, locationOf } from "../clients/locations.js";
import { planSetup } from "../clients/setup-plan.js";
import type { SecretTest } from "../clients/sharing.js";
import { addCarriedRule, applyUndo, forgetHooks, planUndo, recordsToUndo } from "../clients/undo.js";
import { createScanner } from "../detectors/text/scanner.js";
import { plural } from "../report/format.js";
import { printable } from "../util/printable.js";
import { confirm } from "./confirm.js";
import { hookFiles } from "./init-hooks.js";
import { displayText } from "./init-layout.js";
import { describeNextSteps, describePlans } from "./init-preview.js";
import { describeLapsing, describeMissing, describeUndo } from "./init-undo-preview.js";

interface InitOptions {
  from?: string;
  yes?: boolean;
  dryRun?: boolean;
  undo?: boolean;
  hooks: boolean;
  standaloneHooks?: boolean;
  shared?: boolean;
}

/** What `init` or `init --undo` is about to do. */
interface Work {
  preview: string[];
  isIdle: boolean;
  /** Gives the lines that tell the user what comes next. */
  apply: () => string[];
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

  succeeds(path: string, step: () => void): boolean {
    return this.attempt(path, step).length > 0;
  }
}

export async function init(options: InitOptions): Promise<number> {
  const failures = new Failures();
  const { preview, isIdle, apply } = (options.undo ? undoWork : setupWork)(options, failures);
  for (const block of preview) console.log(`${block}\n`);
  if (preview.length === 0) return failures.exitCode || reportNothingFound(options);

  if (isIdle || options.dryRun) {
    console.log(isIdle ? "Nothing to change." : "Dry run: nothing was changed.");
    return failures.exitCode;
  }
  if (!options.yes && !(await confirmChanges())) return 1;
  for (const step of apply()) console.log(displayText(step));
  return failures.exitCode;
}

function setupWork(options: InitOptions, failures: Failures): Work {
  const { from, hooks, shared, standaloneHooks } = options;
  const wanted = {
    locations: shared ? sharedLocations(from) : locationsOf(from),
    sites: from === undefined && !shared && hooks ? findHookSites(standaloneHooks) : [],
    recipe: hookFiles,
  };
  const plans = planSetup(wanted, (path, _, step) => failures.attempt(path, step));
  const pending = plans.filter(({ edit }) => edit);
  const apply = (): string[] => {
    const done = pending.filter((plan) => failures.succeeds(plan.file.path, () => applyPlan(plan)));
    return done.length > 0 ? describeNextSteps(done) : [];
  };
  return { preview: describePlans(plans), isIdle: pending.length === 0, apply };
}

function locationsOf(from: string | undefined): Location[] {
  return from === undefined ? findLocations(process.cwd()) : [{ ...locationOf(from), isNamed: true }];
}

function sharedLocations(from: string | undefined): Location[] {
  const scanner = createScanner({ secrets: [], injection: [] });
  const holdsSecret: SecretTest = (text, key) => {
    const { secrets, credentials } = scanner.scan(text, key);
    return secrets.length + credentials.length > 0;
  };
  return locationsOf(from).flatMap((location) => (location.project ? { ...location, sharing: { holdsSecret } } : []));
}

function undoWork({ from }: InitOptions, failures: Failures): Work {
  const records = recordsToUndo(from);
  const missing = records.filter(({ file }) => !existsSync(file));
  const plans = records
    .filter((record) => !missing.includes(record))
    .flatMap((record) => failures.attempt(record.file, () => planUndo(record)));
  // A record of moved servers stays, since it may be their only copy.
  const spent = missing.filter(({ moves }) => moves.length === 0);
  const apply = (): string[] => {
    for (const record of spent) failures.attempt(record.file, () => forgetHooks(record));
    const done = plans.filter((plan) => failures.succeeds(plan.file.path, () => applyUndo(plan)));
    for (const rule of done.flatMap(({ carried }) => carried)) failures.attempt(rule.file, () => addCarriedRule(rule));
    const restart = done.length > 0 ? " Restart your clients." : "";
    return [`Restored ${plural(done.length, "file")}.${restart}`, ...done.flatMap(describeLapsing)];
  };
  const preview = [...missing.map(describeMissing), ...plans.map(describeUndo)];
  return { preview, isIdle: plans.length + spent.length === 0, apply };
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

async function confirmChanges(): Promise<boolean> {
  if (!process.stdin.isTTY) {
    console.error("Nothing was changed: there is no terminal to ask in. Run it again with --yes.");
    return false;
  }
  const isYes = await confirm("Make these changes?", process.stderr);
  if (!isYes) console.error("Nothing was changed.");
  return isYes;
}
