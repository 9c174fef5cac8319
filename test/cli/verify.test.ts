import { spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { entry, originalLine, runStart } from "../audit/entries.js";
import { daysLater, editLines, numbered, runOnLog, scratchLog, writeLog } from "../audit/support.js";
import { CLI } from "../support/guard.js";

const anchorOf = (log) => runOnLog(log, "anchor").stdout;

test("exits 0 on an intact chain, and 1 with the place of the first break", async () => {
  const log = await writeLog(numbered(5));
  expect(runOnLog(log, "verify")).toMatchObject({ status: 0, stdout: "Chain intact: 5 records\n" });
  editLines(log, (lines) => lines.with(1, lines[1].replace("allowed", "blocked")).toSpliced(3, 1));
  expect(runOnLog(log, "verify")).toMatchObject({
    status: 1,
    stdout:
      "Chain BROKEN: edited, at audit.log line 2\n  Record 2 does not match its hash.\n  The chain also fails at 1 later place.\n",
  });
  expect(runOnLog(log, "anchor")).toMatchObject({ status: 1, stdout: "" });
});

test("exits 2 when nothing is chained, and says which records predate the chain", async () => {
  const log = scratchLog();
  expect(runOnLog(log, "verify")).toMatchObject({ status: 2, stdout: expect.stringContaining("No records yet") });
  expect(runOnLog(log, "anchor")).toMatchObject({ status: 2, stdout: "" });
  writeFileSync(log, `${originalLine()}\n`.repeat(3));
  expect(runOnLog(log, "verify").status).toBe(2);
  await writeLog([entry()], { path: log });
  const note = "3 records without hashes predate the chain: audit.log line 1 to line 3.";
  expect(runOnLog(log, "verify")).toMatchObject({ status: 0, stdout: expect.stringContaining(note) });
});

test("what is left of a deleted log is never called intact", async () => {
  const noted = await writeLog([{ ...runStart(), event: "records_missing", verdict: "warned" }]);
  const rotated = await writeLog(numbered(5), { maxBytes: 2000 });
  rmSync(rotated);
  for (const command of ["verify", "report"]) {
    expect(runOnLog(noted, command).stdout).toMatch(/^Log deleted or cut: what is left has 1 record\n/);
    expect(runOnLog(rotated, command).stdout).toMatch(/^Newest file missing: what is left has 3 records\n/);
  }
  expect(runOnLog(noted, "anchor")).toMatchObject({ status: 0, stderr: expect.stringMatching(/^Log deleted or cut/) });
  expect(runOnLog(`${rotated}.1`, "verify").stdout).toBe("Chain intact: 3 records\n");
});

test("an anchor holds as the log grows and rotates, given as text or in a file", async () => {
  const log = await writeLog(numbered(3));
  const anchor = anchorOf(log);
  expect(anchor).toMatch(/^agent-guard:v1:3:[0-9a-f]{64}\n$/);
  await writeLog(numbered(2), { path: log, maxBytes: 2000 });
  writeFileSync(`${log}.anchors`, `\ufeffan older line\r\n${anchor.trim()}\r\n`);
  for (const given of [anchor, `${log}.anchors`]) {
    expect(runOnLog(log, "verify", "--anchor", given)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("matches"),
    });
  }
});

test.each([
  ["a cut tail", (log) => editLines(log, (lines) => lines.slice(0, -1)), "ends at record 2, but had reached record 3"],
  [
    "a last record made to look torn",
    (log) => writeFileSync(log, readFileSync(log).subarray(0, -20)),
    "ends at record 2",
  ],
  ["a deleted log", (log) => rmSync(log), "holds no chain"],
  [
    "a rewrite",
    (log) => rmSync(log) ?? writeLog([entry({ tool: "x" }), ...numbered(4)], { path: log }),
    "not the one that was anchored",
  ],
])("only an anchor catches %s", async (_, tamper, message) => {
  const log = await writeLog(numbered(3));
  const anchor = anchorOf(log);
  await tamper(log);
  expect(runOnLog(log, "verify").status).not.toBe(1);
  expect(runOnLog(log, "verify", "--anchor", anchor)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(message),
  });
});

test("an anchor holds in the archive; one that has expired, or is none, never passes", async () => {
  const log = await writeLog([entry()]);
  const anchor = anchorOf(log);
  await writeLog(numbered(20), { path: log, maxBytes: 2000 });
  expect(runOnLog(log, "verify", "--anchor", anchor).status).toBe(0);
  await daysLater(2, () => writeLog([entry()], { path: log, keepDays: 1 }));
  expect(runOnLog(log, "verify", "--anchor", anchor)).toMatchObject({
    status: 2,
    stdout: expect.stringContaining("cannot be checked"),
  });
  expect(runOnLog(log, "verify", "--anchor", "")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("--anchor takes"),
  });
});

test("finds the log through the config", async () => {
  const folder = dirname(await writeLog(numbered(2)));
  const config = join(folder, "guard.yaml");
  writeFileSync(config, "servers: [{ name: a, command: [a] }]\naudit: { path: audit.log }\n");
  const { stdout } = spawnSync(process.execPath, [CLI, "verify", "--config", config], { encoding: "utf8" });
  expect(stdout).toContain("2 records");
});

test("a log that is no file is an error that names it", () => {
  const log = scratchLog();
  mkdirSync(log);
  expect(runOnLog(log, "verify")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Cannot read the audit log ${log}`),
  });
});

test.skipIf(spawnSync("python3", ["--version"]).status !== 0)("the manual's own check agrees", async () => {
  const [, script] = /```python\n([^`]+)```/.exec(readFileSync("docs/audit-log.md", "utf8"));
  const log = await writeLog([...numbered(4), entry({ args_summary: "é日本🙂" })], { maxBytes: 2000 });
  appendFileSync(log, '{"v":1,"ts');
  await writeLog([entry()], { path: log });
  const check = (path = log) => spawnSync("python3", ["-c", script, path], { encoding: "utf8" });
  const unrotated = await writeLog(numbered(2));
  expect(check(unrotated).stdout.trim()).toBe(anchorOf(unrotated).trim());
  expect(check(scratchLog())).toMatchObject({ status: 1, stdout: "" });
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining(anchorOf(log)) });
  editLines(log, (lines) => lines.with(0, lines[0].replace("allowed", "blocked")));
  expect(check().status).toBe(1);
});
