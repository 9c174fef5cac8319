import { rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatTable } from "../../src/report/table.js";
import { Connection } from "./connection.js";
import { inProject, type Scratch } from "./scratch.js";
import { figure, median } from "./statistics.js";
import { noise, type RealText } from "./texts.js";
import { times } from "./workloads.js";

export const FAIRNESS = "Another server's small calls, during";

const PAUSE_MS = 5;

type Load = readonly [tool: string, args: object];

/** Keeps one server busy with a large or awkward message, and meanwhile times small calls to another. */
export async function measureFairness(scratch: Scratch, text: RealText): Promise<string> {
  const read = (result: object): Load => ["read", { path: scratch.write("result.json", JSON.stringify(result)) }];
  const readText = (text: string): Load => read({ content: [{ type: "text", text }] });
  const readData = (data: unknown): Load => read({ content: [], structuredContent: { data } });
  const row = (id: number): object => ({ id, name: `user ${id}`, city: `city${id % 977}`, note: "ordinary words" });
  const setting = (index: number): string => `DB${index}_PASSWORD=${noise(18, index).toString("base64url")}\n`;
  const loop = `for f in ${times(400, (word) => `w${word}`).join(" ")}; do\n${"cat $f\n".repeat(200)}done`;
  const loads: Record<string, () => Load> = {
    "20 MB of text": () => readText(text.take(20e6)),
    "8 MB of keywords": () => readText("password token secret ignore bearer sk- ".repeat(200_000)),
    "9 MB of rows": () => readData(times(120_000, row)),
    "8 MB of short strings": () => readData(times(800_000, (index) => `s${index}`)),
    "9 MB of short keys": () => readData(Object.fromEntries(times(600_000, (index) => [`key${index}`, index % 100]))),
    "3 MB of empty objects": () => readData(times(1_000_000, () => ({}))),
    "20,000 passwords": () => readText(times(20_000, setting).join("")),
    "A loop of 400 words by 200 lines": () => ["run", { command: loop }],
    "A script of 5,000 lines": () => ["run", { command: times(5000, (line) => `cp a${line} b${line}`).join("\n") }],
    "A flood on stdout": () => ["flood", {}],
  };
  const rows = [];
  for (const [title, make] of Object.entries(loads)) {
    rows.push([`  ${title}`, ...(await measureBeside(make(), scratch)).map((value) => figure(value))]);
  }
  return formatTable([[FAIRNESS, "median", "longest", "it took", "MB added"], ...rows]);
}

/** In a new guard with a heap of 512 MB, so the worker's start counts too. */
async function measureBeside([tool, args]: Load, scratch: Scratch): Promise<number[]> {
  const command = [process.execPath, inProject("bench/support/server.mjs")];
  const guard = scratch.guard({ servers: ["busy", "other"].map((name) => ({ name, command })) });
  // No load is to pay for what an earlier one has left to remember.
  rmSync(join(scratch.folder, ".agent-guard"), { recursive: true, force: true });
  const connection = await new Connection(guard.toSpliced(1, 0, "--max-old-space-size=512"), scratch.env).open();
  const smallCall = (): Promise<number> => connection.time("other__post", { text: "ok" });
  await smallCall();
  const before = connection.peakMegabytes;

  let took: number | undefined;
  const load = connection.time(`busy__${tool}`, args).then((milliseconds) => (took = milliseconds));
  const waits = [];
  while (took === undefined) waits.push(await sleep(PAUSE_MS).then(smallCall));
  const added = connection.peakMegabytes - before;
  await connection.close();
  return [median(waits), Math.max(...waits), await load, added];
}
