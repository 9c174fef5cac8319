import { setTimeout as sleep } from "node:timers/promises";
import { formatTable } from "../../src/report/table.js";
import { Connection } from "./connection.js";
import { inProject, type Scratch } from "./scratch.js";
import { figure, median } from "./statistics.js";
import type { RealText } from "./texts.js";
import { times } from "./workloads.js";

export const FAIRNESS = "Another server's small calls, during";

const PAUSE_MS = 5;

/** Keeps one server busy with a large or awkward message, and meanwhile times small calls to another. */
export async function measureFairness(scratch: Scratch, text: RealText): Promise<string> {
  const read = (name: string, result: object): [string, object] => [
    "read",
    { path: scratch.write(`${name}.json`, JSON.stringify(result)) },
  ];
  const readText = (name: string, text: string): [string, object] => read(name, { content: [{ type: "text", text }] });
  const loop = `for f in ${times(400, (word) => `w${word}`).join(" ")}; do\n${"cat $f\n".repeat(200)}done`;
  const loads: Record<string, [tool: string, args: object]> = {
    "20 MB of text": readText("text", text.take(20e6)),
    "8 MB of keywords": readText("keywords", "password token secret ignore bearer sk- ".repeat(200_000)),
    "8 MB of short strings": read("strings", { content: [], names: times(800_000, (index) => `s${index}`) }),
    "A loop of 400 words by 200 lines": ["run", { command: loop }],
    "A script of 5,000 lines": ["run", { command: times(5000, (line) => `cp a${line} b${line}`).join("\n") }],
    "A flood on stdout": ["flood", {}],
  };
  const command = [process.execPath, inProject("bench/support/server.mjs")];
  const guard = scratch.guard({ servers: ["busy", "other"].map((name) => ({ name, command })) });
  const connection = await new Connection(guard, scratch.env).open();
  const smallCall = (): Promise<number> => connection.time("other__post", { text: "ok" });
  await smallCall();

  const rows = [];
  for (const [title, [tool, args]] of Object.entries(loads)) {
    let took: number | undefined;
    const load = connection.time(`busy__${tool}`, args).then((milliseconds) => (took = milliseconds));
    const waits = [];
    while (took === undefined) waits.push(await sleep(PAUSE_MS).then(smallCall));
    rows.push([`  ${title}`, figure(median(waits)), figure(Math.max(...waits)), figure(await load)]);
  }
  await connection.close();
  return formatTable([[FAIRNESS, "median", "longest", "it took"], ...rows]);
}
