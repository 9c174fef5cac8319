import { dirname, resolve } from "node:path";
import { type Action, isLooser } from "../config/actions.js";
import { type Case, loadCases, type Step } from "../config/cases.js";
import { ControlWatcher } from "../guard/controls.js";
import type { Evaluation } from "../guard/evaluation.js";
import { Guard } from "../guard/guard.js";
import { findProjectFile } from "../guard/layers/files.js";
import type { Message } from "../guard/message.js";
import type { Ruleset } from "../guard/ruleset.js";
import { createScratchSession, noteRunning, updateSession } from "../guard/session.js";
import { SessionLog } from "../guard/session-log.js";
import { paint } from "../report/screen.js";
import { printable } from "../util/printable.js";
import { assertUsable, describeLayers, openUserConfig } from "./layers.js";
import { builtInCalls, serverCall } from "./offline-calls.js";

/** What the guard found in one step, as its record would say it. */
type Found = ReturnType<Guard["describe"]>["detections"];

/** Runs a file of cases against the policy of the project that it lies in. It starts no server and writes nothing. */
export async function checkCases(file: string, options: { config?: string }): Promise<number> {
  const cases = loadCases(file);
  const project = findProjectFile(dirname(resolve(file)));
  const folder = project === undefined ? process.cwd() : dirname(project);
  const { rules, layers } = new ControlWatcher(openUserConfig(options), folder);
  assertUsable(layers);
  for (const line of describeLayers(layers)) console.log(line);

  let failed = 0;
  for (const one of cases) {
    const difference = await differenceIn(one, new Rehearsal(rules, folder));
    if (difference.length === 0) continue;
    failed++;
    console.log(`\n${paint("bold", printable(`${file}:${one.line}: ${one.name ?? one.tool}`))}`);
    for (const line of difference) console.log(`  ${paint(line.startsWith("-") ? "green" : "red", printable(line))}`);
  }
  console.log(`\n${cases.length - failed} of ${cases.length} ${cases.length === 1 ? "case passes" : "cases pass"}.`);
  return failed === 0 ? 0 : 1;
}

/** Empty if the case passes. */
async function differenceIn(one: Case, rehearsal: Rehearsal): Promise<string[]> {
  for (const [index, step] of one.earlier.entries()) {
    for (let time = 0; time < step.times; time++) {
      const { found, hasRun } = await rehearsal.play({ ...step, result: step.result ?? "" });
      if (!hasRun) return [`- earlier[${index}], ${step.tool}, runs`, "+ it is blocked", ...reasonsIn(found)];
    }
  }
  const { found } = await rehearsal.play(one);
  const actions = found.map(({ action }) => action as Action);
  const verdict = actions.reduce((strictest, action) => (isLooser(strictest, action) ? action : strictest), "allow");
  const isFound = !one.detection || found.some(({ type, action }) => type === one.detection && action === verdict);
  if (verdict === one.expect && isFound) return [];
  return [
    `- expected: ${one.expect}${one.detection ? ` for ${one.detection}` : ""}`,
    `+ actual:   ${verdict}${found.length === 0 ? ", with nothing found" : ""}`,
    ...reasonsIn(found),
  ];
}

function reasonsIn(found: Found): string[] {
  return found.map(({ action, type, rule, why }) => `+   ${action}: ${type} (${rule}). ${why}`);
}

/** One case's session. It remembers as a real one does, but in memory alone, and every question gets a yes. */
class Rehearsal {
  readonly #session = createScratchSession();
  readonly #guard: Guard;
  readonly #folder: string;

  constructor(rules: Ruleset, folder: string) {
    const log = new SessionLog({ stderr: () => {} });
    this.#guard = new Guard({ controls: { rules }, session: this.#session, log });
    this.#folder = folder;
  }

  async play({ tool, arguments: args, result }: Step): Promise<{ found: Found; hasRun: boolean }> {
    const found: Found[number][] = [];
    const judge = async (message: Message): Promise<boolean> => {
      const evaluation = await this.#guard.evaluateWithEvidence(message);
      found.push(...this.#guard.describe(evaluation).detections);
      this.#remember(evaluation);
      return evaluation.action !== "block";
    };
    for (const call of builtInCalls(tool, args, this.#folder) ?? [serverCall(tool, args, this.#folder)]) {
      if (!(await judge({ kind: "call", call }))) return { found, hasRun: false };
      if (result !== undefined) await judge({ kind: "result", call, body: result });
    }
    return { found, hasRun: true };
  }

  /** The part of `Guard.commit` that stays in the session. */
  #remember(evaluation: Evaluation): void {
    if ("fault" in evaluation) return;
    updateSession(evaluation, this.#session, this.#guard.scrub);
    if (evaluation.action !== "block") noteRunning(evaluation, this.#session);
  }
}
