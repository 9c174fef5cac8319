import { existsSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { RecordedDetection } from "../audit/record.js";
import { addExceptions } from "../config/add-exceptions.js";
import { exceptionItem } from "../report/exception.js";
import { findingFacts, nameFinding } from "../report/findings.js";
import { paint } from "../report/screen.js";
import { ALLOWANCE_MINUTES, grantAllowance } from "../state/allowances.js";
import { statePath } from "../state/folder.js";
import { readStop, STOP_DAYS, type Stop } from "../state/stops.js";
import { makePrivateFolder } from "../util/files.js";
import { printable } from "../util/printable.js";
import { confirm } from "./confirm.js";

type StoppedCall = Stop<RecordedDetection>;

interface AllowOptions {
  readonly always?: boolean;
  readonly yes?: boolean;
}

/** What the user is asked to agree to. */
interface Offer {
  readonly lines: readonly string[];
  readonly question: string;
  /** Says what came of it. */
  accept(): string;
}

export async function allow(callId: string, { always, yes }: AllowOptions): Promise<number> {
  // An agent's shell has no terminal as a rule, so this holds even where its command was not recognised.
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Error("agent-guard allow needs a terminal, since only the user may run it. Nothing was allowed.");
  }
  const stop = readStop<RecordedDetection>(callId);
  if (!stop) {
    throw new Error(
      `No call that can be allowed was stopped under the id "${callId}" in the last ${STOP_DAYS} days.\n` +
        `To see what became of it, run: agent-guard tail --no-follow --call-id ${callId}`,
    );
  }
  const offer = always ? offerException(stop) : offerOnce(stop);
  console.log([...describeStop(stop), "", ...offer.lines].join("\n"));
  if (!yes && !(await confirm(offer.question, process.stdout))) {
    console.log("Nothing was allowed.");
    return 1;
  }
  console.log(offer.accept());
  return 0;
}

function describeStop({ tool, time, isResult, folder, arguments: args, detections }: StoppedCall): string[] {
  const what = isResult ? `The call to ${tool} ran, and its result was withheld` : `A call to ${tool} was stopped`;
  // `findingFacts` leaves out a match that equals `when`, but here it has to be shown.
  const findings = detections.map(({ when: _when, ...found }) => [
    nameFinding(found),
    ...findingFacts(found).map((fact) => `  ${fact}`),
  ]);
  return [
    paint("bold", printable(`${what} (${new Date(time).toLocaleString()}).`)),
    ...[`Arguments: ${args}`, ...(folder ? [`Folder: ${folder}`] : []), "", ...findings.flat()].map(printable),
  ];
}

function offerOnce({ callId, once, isResult }: StoppedCall): Offer {
  if (!once) throw new Error("That tool is hidden, so a single call to it cannot be allowed. Add --always to show it.");
  return {
    lines: isResult ? ["The result was not kept. To get it, the agent must make the call again."] : [],
    question: `Let ${isResult ? "its result" : "this call"} through once?`,
    accept() {
      grantAllowance(once.message, callId, once.findings);
      return `Allowed once, within ${ALLOWANCE_MINUTES} minutes. Tell the agent to make the same call again.`;
    },
  };
}

function offerException({ tool, detections, config }: StoppedCall): Offer {
  const found = detections.map((detection) => exceptionItem(tool, detection));
  const items = [...new Set(found.filter((item) => item !== undefined))];
  if (found.includes(undefined)) {
    throw new Error(
      "No exception fits this call alone, or the rule is in a file that your config cannot override. Leave out --always to allow it once.",
    );
  }
  return {
    lines: [printable(`Under exceptions: in ${config}`), ...items.map((item) => `  ${paint("cyan", `- ${item}`)}`)],
    question: `Add ${items.length === 1 ? "this exception" : "these exceptions"}?`,
    accept() {
      createIfHooksDefault(config);
      if (addExceptions(config, items)) return "Added, and in force from the next call. Tell the agent to try again.";
      throw new Error(`Cannot add to the exceptions in ${config} as it is laid out. Add the above by hand.`);
    },
  };
}

/** A hook that has no config judges by the defaults, and reads this file once it exists. */
function createIfHooksDefault(config: string): void {
  if (dirname(config) !== statePath("configs") || existsSync(config)) return;
  makePrivateFolder(dirname(config));
  writeFileSync(config, "", { flag: "wx", mode: 0o600 });
}
