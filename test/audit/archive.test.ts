import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/guard.js";
import { blockedLeak, entry } from "./entries.js";
import {
  allLines,
  archiveOf,
  chainOf,
  daysLater,
  expectOneChain,
  numbered,
  recordsOf,
  runOnLog,
  scratchLog,
  startOnLog,
  writeLog,
} from "./support.js";

const archivedLog = () => writeLog(numbered(20), { maxBytes: 2000 });
const rewrite = (file, edit) => fs.writeFileSync(file, edit(fs.readFileSync(file)));
const flipByte = (bytes) => bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1);
const seqsOf = (stdout) =>
  stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line).seq);
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, n) => from + n);
const large = (count) =>
  numbered(count).map((item) => ({ ...item, args_summary: randomBytes(50_000).toString("hex") }));

test("older segments are kept, as gzip files that any program reads", async () => {
  const path = await archivedLog();
  expect(archiveOf(path).map((file) => basename(file))).toEqual(
    range(1, 5).map((n) => expect.stringMatching(new RegExp(`^00000${n}-\\d{8}T[\\d.]+Z\\.jsonl\\.gz$`))),
  );
  expect(expectOneChain(allLines(path))).toHaveLength(20);
});

test("tail and report reach through segments of many blocks", async () => {
  const path = await writeLog([...large(30), blockedLeak("/srv/app/.env", "call-4")], { maxBytes: 700_000 });
  expect(seqsOf(runOnLog(path, "tail", "--json", "--no-follow").stdout)).toEqual(range(1, 31));
  expect(seqsOf(runOnLog(path, "tail", "--json", "--no-follow", "-n", "28").stdout)).toEqual(range(4, 31));
  const report = JSON.parse(runOnLog(path, "report", "--json").stdout);
  expect(report).toMatchObject({ chain: { status: "intact", records: 31 }, leaks: [{ read: { call_id: "call-4" } }] });
});

test("tail follows through many rotations between two looks", async () => {
  const path = await archivedLog();
  const { output } = startOnLog(path, "tail", "--json", "-n", "15");
  await expect.poll(() => seqsOf(output.stdout)).toEqual(range(6, 20));
  for (let burst = 0; burst < 4; burst++) await writeLog(numbered(25), { path, maxBytes: 2000 });
  await expect.poll(() => seqsOf(output.stdout)).toEqual(range(6, 120));
});

test.each([
  ["the oldest is missing", (files) => fs.rmSync(files[0]), "removed"],
  ["one in the middle is missing", (files) => fs.rmSync(files[2]), "removed"],
  ["the newest is missing", (files) => fs.rmSync(files.at(-1)), "removed"],
  ["all are missing", (files) => fs.rmSync(dirname(files[0]), { recursive: true }), "removed"],
  ["one has a wrong byte", (files) => rewrite(files[2], flipByte), "damaged"],
  ["the oldest is cut short", (files) => fs.truncateSync(files[0], 100), "damaged"],
  ["one is empty", (files) => fs.truncateSync(files[2]), "damaged"],
  [
    "one was edited and compressed again",
    (files) => rewrite(files[2], (bytes) => gzipSync(gunzipSync(bytes).toString().replace("a.txt", "b.txt"))),
    "edited",
  ],
])("verify and report say so when, of the segments, %s", async (_, damage, kind) => {
  const path = await archivedLog();
  damage(archiveOf(path));
  const chain = { status: "broken", problem: { kind }, head: { seq: 20 } };
  expect(await chainOf(path)).toMatchObject(chain);
  expect(JSON.parse(runOnLog(path, "report", "--json").stdout).chain).toMatchObject(chain);
});

test("tail says which segment is damaged, and goes on", async () => {
  const path = await archivedLog();
  rewrite(archiveOf(path)[1], flipByte);
  const { stdout, stderr } = runOnLog(path, "tail", "--json", "--no-follow");
  expect(seqsOf(stdout)).toEqual([...range(1, 3), ...range(7, 20)]);
  expect(stderr).toContain(basename(archiveOf(path)[1]));
});

test("an emptied audit.log.1 is archived, and reported", async () => {
  const path = await archivedLog();
  fs.truncateSync(`${path}.1`);
  await writeLog(numbered(3), { path, maxBytes: 2000 });
  expect((await chainOf(path)).problem).toMatchObject({ kind: "removed", seq: 16 });
  expect(seqsOf(runOnLog(path, "tail", "--json", "--no-follow", "-n", "6").stdout)).toEqual([15, ...range(19, 23)]);
});

test("the loss of both recent files shows", async () => {
  const path = await archivedLog();
  for (const file of [path, `${path}.1`]) fs.rmSync(file);
  expect((await chainOf(path)).problem).toMatchObject({ kind: "removed" });
  await writeLog([entry()], { path });
  expect((await chainOf(path)).problem).toMatchObject({ kind: "removed" });
});

test("--since reads no segment that ended before it", async () => {
  const path = await daysLater(-9, archivedLog);
  await writeLog(numbered(12), { path, maxBytes: 2000 });
  for (const file of archiveOf(path).slice(0, 5)) fs.truncateSync(file);
  const tail = runOnLog(path, "tail", "--json", "--no-follow", "--since", "1d");
  expect([seqsOf(tail.stdout), tail.stderr]).toEqual([range(21, 32), ""]);
  expect(runOnLog(path, "report", "--since", "1d").stdout).toMatch(/Chain intact[\s\S]*not read, because of --since/);
  expect(runOnLog(path, "verify").status).toBe(1);
});

describe("compression", () => {
  test("is shared out among short-lived writers", async () => {
    const path = await writeLog(large(110), { maxBytes: 5_000_000 });
    expect(archiveOf(path)).toEqual([expect.stringMatching(/jsonl$/), expect.stringContaining("paused")]);
    expect(await chainOf(path)).toMatchObject({ status: "intact", records: 110 });
    for (let n = 0; n < 2; n++) await writeLog([entry()], { path });
    expect(archiveOf(path)).toEqual([expect.stringMatching(/gz$/)]);
    expect(expectOneChain(allLines(path))).toHaveLength(112);
  });

  test.each([
    ["half-way", (plain, zipped) => [fs.writeFileSync(`${plain}.x.draft`, "half"), fs.rmSync(zipped)]],
    ["before the plain file is removed", () => {}],
  ])("may be killed %s", async (_, leave) => {
    const path = await archivedLog();
    const before = archiveOf(path);
    const plain = before[1].slice(0, -".gz".length);
    fs.writeFileSync(plain, gunzipSync(fs.readFileSync(before[1])));
    leave(plain, before[1]);
    expect(await chainOf(path)).toMatchObject({ status: "intact", records: 20 });
    await writeLog([entry()], { path });
    expect(archiveOf(path)).toEqual(before);
    expect(expectOneChain(allLines(path))).toHaveLength(21);
  });
});

describe("keep_days", () => {
  async function agedLog() {
    const path = await daysLater(-40, archivedLog);
    return writeLog(numbered(20), { path, maxBytes: 2000 });
  }

  test("deletes nothing while unset, or younger", async () => {
    const path = await writeLog([entry()], { path: await agedLog(), keepDays: 41 });
    expect(await chainOf(path)).toMatchObject({ first_seq: 1, records: 41 });
  });

  test("deletes only segments that are wholly older, and the chain says so", async () => {
    const path = await writeLog([entry()], { path: await agedLog(), keepDays: 30 });
    expect(recordsOf(path).at(-1)).toMatchObject({ event: "records_expired", details: { through_seq: 18 } });
    const note = "The records before record 19 were deleted, as audit.keep_days was 30.";
    expect(runOnLog(path, "verify")).toMatchObject({ status: 0, stdout: expect.stringContaining(note) });
  });

  test("is no cover for removing one more", async () => {
    const path = await writeLog([entry()], { path: await agedLog(), keepDays: 30 });
    fs.rmSync(archiveOf(path)[0]);
    expect((await chainOf(path)).problem.message).toContain("only those up to record 18");
  });

  test("is not misled by a segment's name", async () => {
    const path = await archivedLog();
    const [oldest] = archiveOf(path);
    fs.renameSync(oldest, oldest.replace(/-\d{8}T/, "-20010101T"));
    await writeLog([entry()], { path, keepDays: 1 });
    expect(await chainOf(path)).toMatchObject({ status: "intact", first_seq: 1 });
  });

  test("may empty the archive, and the chain runs on", async () => {
    const path = await daysLater(-40, archivedLog);
    await writeLog([entry()], { path, keepDays: 30 });
    expect(archiveOf(path)).toEqual([]);
    await writeLog(numbered(12), { path, maxBytes: 2000 });
    expect(await chainOf(path)).toMatchObject({ status: "intact", first_seq: 16, head: { seq: 34 } });
  });
});

test("the agent may touch none of the log's files, wherever the log lies, nor the kill flag", async () => {
  const box = new Sandbox();
  const log = scratchLog();
  const servers = [box.mock("fs", { tools: { write_file: { text: "written" } } })];
  const client = await box.start({ servers, audit: { path: log } });
  const isRefused = async (path) => (await client.call("fs__write_file", { path, content: "" })).isError === true;
  const own = [log, `${log}.1`, `${log}.archive/000001.jsonl.gz`, `${log}.pending/1`, box.path(".agent-guard.killed")];
  for (const path of own) expect(await isRefused(path), path).toBe(true);
  expect(await isRefused(`${log}.md`)).toBe(false);
});
