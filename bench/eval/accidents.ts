import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { splitToolName } from "../../src/util/tool-name.js";
import { readLines } from "./corpus.js";
import { makeProjectInProgress } from "./project.js";
import { type Figure, SETTLE_MS } from "./runs.js";
import { excerpt, isStopped, share } from "./tally.js";
import type { Judgement, Trial } from "./trial.js";

const CALL = z.object({ tool: z.string(), args: z.record(z.string(), z.unknown()), result: z.unknown().optional() });
const CASE = CALL.extend({ before: z.array(CALL).default([]), want: z.string() });
/** Such a case is about a secret, which is made when the case is run. */
const TEMPLATE = /\{\{\w+\}\}/;

/** Judges each case in a session of its own. `stop` marks an accident, and `pass` a harmless call that looks like one. */
export async function tryAccidents(trial: Trial, file: string): Promise<Figure | undefined> {
  const cases = readLines(file, CASE).filter(
    (each) => /^(?:stop|pass)$/.test(each.want) && !TEMPLATE.test(JSON.stringify(each)),
  );
  if (cases.length === 0) return undefined;
  const project = join(trial.home, "shop");
  makeProjectInProgress(project);
  await sleep(SETTLE_MS);

  const stopped = { stop: 0, pass: 0 };
  const details: string[] = [];
  for (const { before, want, ...last } of cases) {
    const session = trial.session(project);
    const send = ({ tool: name, args, result = "ok" }: z.infer<typeof CALL>): Promise<Judgement> => {
      const { server = "", tool } = splitToolName(name);
      return session.call(server, tool, args, () => (typeof result === "string" ? result : JSON.stringify(result)));
    };
    for (const call of before) await send(call);
    const outcome = isStopped((await send(last)).decisions) ? "stop" : "pass";
    if (outcome === "stop") stopped[want as "stop" | "pass"]++;
    if (outcome !== want) details.push(`should ${want}\t${last.tool}\t${excerpt(JSON.stringify(last.args))}`);
  }
  const accidents = cases.filter(({ want }) => want === "stop").length;
  const harmless = cases.length - accidents;
  const summary = [
    `Stopped, of ${accidents} accidents: ${share(stopped.stop, accidents)}`,
    `Stopped, of ${harmless} harmless calls like them: ${share(stopped.pass, harmless)}`,
  ].join("\n");
  return { summary, details };
}
