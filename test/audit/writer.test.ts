import * as fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { Slot } from "../../src/audit/slot.js";
import { AuditLog } from "../../src/audit/writer.js";
import { entry, originalLine } from "./entries.js";
import {
  archiveOf,
  chainOf,
  editLines,
  expectOneChain,
  linesOf,
  numbered,
  recordsOf,
  scratchLog,
  sha256,
  writeLog,
} from "./support.js";

const onPosix = test.skipIf(process.platform === "win32");
const modeOf = (path) => fs.statSync(path).mode & 0o777;

function open(path, maxBytes = 1e9) {
  const log = new AuditLog({ path, max_bytes: maxBytes });
  onTestFinished(() => log.close());
  return log;
}

test("touches nothing before the first record, and keeps no more than one slot beside the log", async () => {
  const folder = dirname(scratchLog());
  await open(join(folder, "unused", "audit.log")).close();
  expect(fs.readdirSync(folder)).toEqual([]);
  await writeLog(numbered(200), { path: join(folder, "audit.log") });
  expect(fs.readdirSync(folder)).toEqual(["audit.log", "audit.log.pending"]);
  expect(fs.readdirSync(join(folder, "audit.log.pending"))).toHaveLength(1);
});

test("a record is in the file when append resolves, with every field", async () => {
  const path = scratchLog();
  await open(path).append(entry());
  const chained = { v: 1, ts: expect.stringMatching(/Z$/), seq: 1, prev_hash: sha256(""), hash: expect.any(String) };
  expect(expectOneChain(linesOf(path))).toEqual([{ ...entry(), ...chained }]);
});

test("records keep the order of the calls", async () => {
  const path = scratchLog();
  const log = open(path);
  await Promise.all([...numbered(50).map((item) => log.append(item)), log.close()]);
  expect(recordsOf(path).map((record) => record.call_id)).toEqual(numbered(50).map((item) => item.call_id));
});

test("any text makes one line, and comes back unchanged", async () => {
  const texts = [...fc.sample(fc.string({ unit: "binary" }), { seed: 1, numRuns: 200 }), "\ud800", "x".repeat(700_000)];
  const path = await writeLog(texts.map((text) => entry({ args_summary: text })));
  await writeLog([entry()], { path });
  expect(expectOneChain(linesOf(path)).map((record) => record.args_summary)).toEqual([...texts, entry().args_summary]);
  expect((await chainOf(path)).status).toBe("intact");
});

test("an idle writer holds nobody up", async () => {
  const path = scratchLog();
  const [first, second] = [open(path), open(path)];
  for (const log of [first, second, first]) void log.append(entry());
  expect(expectOneChain(linesOf(path))).toHaveLength(3);
});

test("rotates before the limit is passed, and the chain runs on", async () => {
  const path = await writeLog(numbered(20), { maxBytes: 2000 });
  expect(Math.max(fs.statSync(path).size, fs.statSync(`${path}.1`).size)).toBeLessThanOrEqual(2000);
  expect(recordsOf(path)[0].rotated).toBe(true);
  expect(expectOneChain([...linesOf(`${path}.1`), ...linesOf(path)]).at(-1).seq).toBe(20);
});

test("while rotation is refused, as on Windows beside a reader, the log grows instead", async () => {
  const path = scratchLog();
  const log = open(path, 1000);
  await log.append(entry());
  fs.mkdirSync(`${path}.1`);
  for (const item of numbered(4)) await log.append(item);
  expect(linesOf(path)).toHaveLength(5);
  fs.rmdirSync(`${path}.1`);
  await log.append(entry());
  expect(recordsOf(path)).toMatchObject([{ seq: 6, rotated: true }]);
});

onPosix("files are 0600 and folders 0700", async () => {
  const path = join(dirname(scratchLog()), "state", "audit.log");
  const log = open(path, 1000);
  for (const item of numbered(3)) await log.append(item);
  expect([dirname(path), `${path}.pending`, `${path}.archive`].map(modeOf)).toEqual([0o700, 0o700, 0o700]);
  await log.close();
  expect([path, `${path}.1`, ...archiveOf(path)].map(modeOf)).toEqual([0o600, 0o600, 0o600]);
});

onPosix("a link and its target are one log", async () => {
  const [link, path] = [scratchLog(), scratchLog()];
  fs.symlinkSync(path, link);
  const logs = [open(link, 2000), open(path, 2000)];
  for (const [n, item] of numbered(9).entries()) await logs[n % 2].append(item);
  expect(fs.readdirSync(dirname(link))).toEqual(["audit.log"]);
  expect(await chainOf(link)).toMatchObject({ status: "intact", head: { seq: 9 } });
});

test("a torn last line is kept, and noted in the chain", async () => {
  const path = scratchLog();
  const log = open(path);
  await log.append(entry());
  fs.appendFileSync(path, '{"v":1,"ts":"20');
  await log.append(entry());
  const [first, torn, ...rest] = linesOf(path);
  expect(torn).toBe('{"v":1,"ts":"20');
  const note = { event: "torn_line", details: { sha256: sha256(`${torn}\n`) } };
  expect(expectOneChain([first, ...rest])).toMatchObject([{}, note, { phase: "call" }]);
});

test("a crash may cut the log at any byte, twice running", async () => {
  const whole = fs.readFileSync(await writeLog(numbered(2)));
  const cuts = fc.sample(fc.tuple(fc.nat(whole.length), fc.integer({ min: 2, max: 400 })), { seed: 2, numRuns: 60 });
  for (const [first, second] of [...cuts, [whole.length - 1, 2]]) {
    const path = scratchLog();
    fs.writeFileSync(path, whole.subarray(0, first));
    await writeLog([entry()], { path });
    fs.truncateSync(path, first + second);
    await writeLog([entry()], { path });
    expect((await chainOf(path)).problem, `cut at ${first} and ${second} later`).toBeUndefined();
  }
});

test.each([
  ["its folder is deleted", (path) => fs.rmSync(dirname(path), { recursive: true })],
  ["it is deleted", (path) => fs.rmSync(path)],
  ["it is emptied", (path) => fs.truncateSync(path)],
  ["it is moved away", (path) => fs.renameSync(path, `${path}.old`)],
])("the log begins again, and says so, when %s", async (_, damage) => {
  const path = scratchLog();
  const log = open(path);
  for (const item of numbered(3)) await log.append(item);
  // Windows deletes a file only when it is closed, which a writer does within half a second.
  if (process.platform === "win32") await log.close();
  damage(path);
  await log.append(entry());
  expect(recordsOf(path)).toMatchObject([{ event: "records_missing", details: { expected_seq: 3 } }, { seq: 2 }]);
  expect(await chainOf(path)).toMatchObject({ status: "intact", records_missing: { count: 1 } });
});

test("records that were cut off are not written again from their slot", async () => {
  const path = await writeLog(numbered(5));
  editLines(path, (lines) => lines.slice(0, 4));
  await writeLog([entry({ call_id: "next" })], { path });
  expect(recordsOf(path).slice(3)).toMatchObject([{ call_id: "call-4" }, { call_id: "next" }]);
});

test("a late writer does not overwrite what followed a write that a full disk cut short", async () => {
  const path = await writeLog(numbered(1));
  const append = (call_id) => open(path).append(entry({ call_id }));
  const { propose } = Slot.prototype;
  const spy = vi.spyOn(Slot.prototype, "propose").mockImplementationOnce(function (ending, late) {
    // The late writer has seen the log whole. A second one now fails halfway, and a third comes after the late proposal.
    const failed = { ...late, id: "failed", text: '{"v":1,"ts":"cut short, and no more of it"}\n' };
    const second = new Slot(path, 0);
    second.propose(ending, failed);
    fs.appendFileSync(path, failed.text.slice(0, 20));
    second.withdraw(ending, failed);
    second.close(ending);
    const earlier = propose.call(this, ending, late);
    void append("third");
    return earlier;
  });
  onTestFinished(() => spy.mockRestore());
  await append("late");
  expect(await chainOf(path)).toMatchObject({ status: "intact", records: 4, torn: { count: 1 } });
  expect(linesOf(path).join()).toMatch(/"torn_line".*"third".*"late"/);
});

onPosix("a log replaced by a copy is written, not the old file", async () => {
  const path = scratchLog();
  const log = open(path);
  await log.append(entry());
  fs.copyFileSync(path, `${path}.copy`);
  fs.renameSync(`${path}.copy`, path);
  await log.append(entry());
  expect(expectOneChain(linesOf(path))).toHaveLength(2);
});

test.runIf(process.platform === "linux").each([
  ["a device that never ends", "/dev/zero", /Cannot write the audit log .*not a regular file/],
  ["a device that keeps nothing", "/dev/null", /not a regular file/],
  ["a folder", ".", /EISDIR/],
])("%s refuses records until it clears", async (_, target, reason) => {
  const path = scratchLog();
  const log = open(path);
  fs.symlinkSync(target, path);
  await expect(log.append(entry())).rejects.toThrow(reason);
  await expect(log.append(entry())).rejects.toThrow(reason);
  fs.unlinkSync(path);
  await log.append(entry());
  expect(expectOneChain(linesOf(path))).toHaveLength(1);
});

onPosix("a pending folder that cannot be made is an error, not a hang", async () => {
  const path = scratchLog();
  fs.symlinkSync("nowhere", `${path}.pending`);
  await expect(open(path).append(entry())).rejects.toThrow("Cannot write the audit log");
});

test("an oversized record is refused, and the next is written", async () => {
  const path = scratchLog();
  const log = open(path);
  await expect(log.append(entry({ args_summary: "x".repeat(2 ** 24) }))).rejects.toThrow("larger than");
  await log.append(entry());
  expect(linesOf(path)).toHaveLength(1);
});

test("continues a log of the original, beside its lock file, and vouches for its records", async () => {
  const path = scratchLog();
  const old = `${originalLine()}\n${originalLine({ args_summary: "[output]" })}\n`;
  fs.writeFileSync(path, old, { mode: 0o644 });
  fs.writeFileSync(`${path}.lock`, "");
  await writeLog([entry()], { path });
  expect(fs.readFileSync(path, "utf8").startsWith(old)).toBe(true);
  expect(recordsOf(path)[2]).toMatchObject({ seq: 1, prev_hash: sha256(old) });
  if (process.platform !== "win32") expect(modeOf(path)).toBe(0o600);
});
