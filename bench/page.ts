// Times the HTML report in Chromium. Usage: npm run bench:page -- [CHROMIUM]
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";
import { formatTable } from "../src/report/table.js";
import { answered, blockedCommand } from "../test/audit/entries.js";
import { inProject, Scratch } from "./support/scratch.js";
import { figure } from "./support/statistics.js";

const CALLS = 100_000;
const ROUNDS = 3;
const TYPED = { q: "file-137.ts", path: "**/file-1*.ts" };

const { folder } = new Scratch();
const browser = await chromium.launch({ executablePath: process.argv[2] ?? "/usr/bin/chromium" });
const rows = [["Files", "Page, MB", "Opens in, ms", "Slowest key in the search box, ms", "In the path box, ms"]];
for (const files of [1000, CALLS]) {
  const file = writePage(files);
  const rounds: number[][] = [];
  while (rounds.length < ROUNDS) rounds.push(await measure(file));
  const best = [0, 1, 2].map((column) => Math.min(...rounds.map((round) => round[column] as number)));
  rows.push([`${files}`, ...[statSync(file).size / 1e6, ...best].map(figure)]);
}
await browser.close();
console.log(formatTable(rows));

/** The records have no hashes, which makes no difference to the page. */
function writePage(files: number): string {
  const [log, page] = [join(folder, "audit.log"), join(folder, "page.html")];
  const lines = Array.from({ length: CALLS }, (_, n) => {
    const path = `/srv/app/src/part-${n % 40}/file-${n % files}.ts`;
    const isWrite = n % 5 === 0;
    const args_summary = JSON.stringify({ path, content: isWrite ? hash("sha512", `${n}`) : undefined });
    const targets = { paths: [path], writes: isWrite ? [path] : undefined };
    const own = { call_id: hash("md5", `${n}`).slice(0, 12), client: "codex", ts: new Date(18e11 + n * 1000) };
    const records =
      n % 200 === 0 ? [blockedCommand(`rm -rf ${path}`, own)] : answered({ ...own, args_summary, targets });
    return records.map((record) => `${JSON.stringify(record)}\n`).join("");
  });
  writeFileSync(log, lines.join(""));
  execFileSync(process.execPath, [inProject("dist/agent-guard.js"), "report", "--log", log, "--html", page]);
  return page;
}

async function measure(file: string): Promise<number[]> {
  const page = await browser.newPage();
  const times = [await untilDrawn(page, () => page.goto(pathToFileURL(file).href))];
  for (const [name, text] of Object.entries(TYPED)) {
    await page.focus(`[name=${name}]`);
    let slowest = 0;
    for (const key of text) slowest = Math.max(slowest, await untilDrawn(page, () => page.keyboard.type(key)));
    times.push(slowest);
    await page.fill(`[name=${name}]`, "");
  }
  await page.close();
  return times;
}

async function untilDrawn(page: Page, act: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await act();
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  return performance.now() - start;
}
