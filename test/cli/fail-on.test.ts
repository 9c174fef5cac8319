import { existsSync, rmSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { answered, blockedCommand, entry, originalLine, runStart } from "../audit/entries.js";
import { editLines, numbered, runOnLog, scratchLog, writeLog } from "../audit/support.js";

const failOn = (log, ...args) => runOnLog(log, "report", "--fail-on", ...args);
const WARNING = { type: "prompt_injection_marker", rule: "override", action: "warn" };
const warned = { verdict: "warned", detections: [WARNING] };

test.each([
  ["a clean run", answered({}), [0, 0, 0]],
  ["a run without calls, but with an event that warns", [{ ...runStart(), verdict: "warned" }], [0, 0, 0]],
  ["a warning", answered({}, warned), [0, 1, 0]],
  ["a tool's error", answered({}, { verdict: "error" }), [0, 0, 1]],
  ["a warning and then an error", answered(warned, { verdict: "error" }), [0, 1, 1]],
  ["a refused call", [blockedCommand("rm -rf src")], [1, 1, 1]],
  ["a withheld result", answered({}, { verdict: "blocked" }), [1, 1, 1]],
  ["a hidden tool", [entry({ phase: "notice", call_id: null, verdict: "blocked" })], [1, 1, 1]],
  ["a block in audit-only", answered({ ...warned, detections: [{ ...WARNING, enforced_action: "block" }] }), [1, 1, 1]],
])("%s, under blocked, warned and error", async (_name, entries, statuses) => {
  const log = await writeLog(entries);
  expect(["blocked", "warned", "error"].map((verdict) => failOn(log, verdict).status)).toEqual(statuses);
});

test("filters apply, and an id that the log does not know is no clean run", async () => {
  const log = await writeLog([
    blockedCommand("rm -rf src", { parent_run_id: "old" }),
    ...answered({ parent_run_id: "new", call_id: "read" }),
  ]);
  expect(failOn(log, "blocked", "--run-id", "new")).toMatchObject({ status: 0, stderr: "" });
  expect(failOn(log, "blocked", "--run-id", "old").status).toBe(1);
  expect(failOn(log, "blocked", "--run-id", "nwe")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no record with that run"),
  });
  expect(failOn(log, "allowed", "--path", ".github").status).toBe(0);
  expect(failOn(log, "Allowed", "--path", "a.txt").status).toBe(1);
});

test("every format is still written in full, and each call counts once", async () => {
  const log = await writeLog([blockedCommand("rm -rf src"), ...answered({ call_id: "read" }, warned)]);
  const failed = { status: 1, stderr: expect.stringContaining("--fail-on warned,error: failed on 2 calls.\n") };
  const [text, html, both] = [[], ["--html", `${log}.html`], ["--json", "--html", `${log}.html`]].map((flags) =>
    failOn(log, "warned,error", ...flags),
  );
  for (const run of [text, html, both]) expect(run).toMatchObject(failed);
  expect(text.stdout).toBe(runOnLog(log, "report").stdout);
  expect(JSON.parse(both.stdout).calls).toBe(2);
  expect(existsSync(`${log}.html`)).toBe(true);
});

test.each([
  ["is missing", (log) => [log, `${log}.1`].map((file) => rmSync(file)), "Nothing chained"],
  ["has lost its newest file", (log) => rmSync(log), "Newest file missing"],
  ["has lost a record", (log) => editLines(`${log}.1`, (lines) => lines.toSpliced(1, 1)), "Chain BROKEN"],
])("a log that %s does not pass", async (_name, damage, reason) => {
  const log = await writeLog(numbered(6), { maxBytes: 2500 });
  damage(log);
  expect(failOn(log, "blocked")).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});

test("a log without hashes does not pass, and an unknown verdict is refused", () => {
  const log = scratchLog();
  writeFileSync(log, `${originalLine()}\n`);
  expect(failOn(log, "blocked").status).toBe(2);
  expect(failOn(log, "block")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: '--fail-on takes allowed, warned, blocked, error; got "block"\n',
  });
});
