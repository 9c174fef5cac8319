// The fixture is a log that release 0.1.0 rotated several times before it was killed, with what its commands printed.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { allLines, archiveOf, chainOf, expectOneChain, numbered, runOnLog, scratchLog, writeLog } from "./support.js";

const FIXTURE = "test/audit/fixtures/released";
const printed = (command) => readFileSync(join(FIXTURE, `${command}.txt`), "utf8");

function releasedLog() {
  const path = scratchLog();
  cpSync(FIXTURE, dirname(path), { recursive: true });
  // Its writer also left these two folders, which git cannot hold because they are empty.
  const [id] = readdirSync(`${path}.writer`);
  for (const folder of [`${path}.mutex`, join(`${path}.writer`, `${id}+${id}`)]) mkdirSync(folder, { recursive: true });
  return path;
}

test("verifies, anchors and reports as it did", () => {
  const path = releasedLog();
  expect(runOnLog(path, "verify")).toMatchObject({ status: 0, stdout: printed("verify") });
  expect(runOnLog(path, "anchor").stdout).toBe(printed("anchor"));
  const { log, ...report } = JSON.parse(printed("report"));
  expect(JSON.parse(runOnLog(path, "report", "--json").stdout)).toMatchObject(report);
});

test("is continued, whole, and its anchor holds from the archive", async () => {
  const path = releasedLog();
  const old = allLines(path);
  await writeLog(numbered(12), { path, maxBytes: 2000 });
  expect(expectOneChain(allLines(path))).toHaveLength(old.length + 12);
  expect(allLines(path).slice(0, old.length)).toEqual(old);
  const { status, stdout } = runOnLog(path, "verify", "--anchor", printed("anchor"));
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining("The anchor matches") });
});

test("once continued, cannot lose its oldest file unnoticed", async () => {
  const path = await writeLog(numbered(12), { path: releasedLog(), maxBytes: 2000 });
  rmSync(archiveOf(path)[0]);
  expect((await chainOf(path)).problem.kind).toBe("removed");
});
