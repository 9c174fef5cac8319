import { appendFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { entry, originalLine } from "./entries.js";
import { chainOf, editLines, linesOf, numbered, rehash, scratchLog, sha256, writeLog } from "./support.js";

const alter = (line) => line.replace("a.txt", "b.txt");
const without = (fields) => (line) =>
  JSON.stringify({ ...JSON.parse(line), ...Object.fromEntries(fields.map((f) => [f])) });
const stripAll = without(["v", "seq", "prev_hash", "hash", "call_id", "phase", "targets", "duration_ms"]);

test.each([
  ["an edit", (l) => l.with(2, alter(l[2])), "edited", 3],
  ["an edit of the first record", (l) => l.with(0, alter(l[0])), "edited", 1],
  ["an edit of the last record", (l) => l.with(5, alter(l[5])), "edited", 6],
  ["an edit with a fresh hash", (l) => l.with(2, rehash(alter(l[2]))), "edited", 3],
  ["a record cut in half", (l) => l.with(2, l[2].slice(0, 99)), "edited", 3],
  ["a last record cut in half, with its newline", (l) => l.with(5, l[5].slice(0, 99)), "edited", 6],
  ["a removal", (l) => l.toSpliced(2, 1), "removed", 3],
  ["a cut head", (l) => l.slice(2), "removed", 1],
  ["a duplicate", (l) => l.toSpliced(3, 0, l[2]), "inserted", 4],
  ["an altered copy", (l) => l.toSpliced(3, 0, alter(l[2])), "inserted", 4],
  ["a well-chained forgery", (l) => l.toSpliced(2, 0, rehash(alter(l[2]))), "inserted", 3],
  ["a record in the original's form", (l) => l.toSpliced(2, 0, originalLine()), "inserted", 3],
  ["one at the end", (l) => [...l, originalLine()], "inserted", 7],
  ["one at the start", (l) => [originalLine(), ...l], "inserted", 1],
  ["a line of junk", (l) => l.toSpliced(2, 0, "junk"), "inserted", 3],
  ["a swap", (l) => l.with(2, l[3]).with(3, l[2]), "reordered", 3],
  ["a swap of the first two", (l) => l.with(0, l[1]).with(1, l[0]), "reordered", 1],
  ["all hashes stripped", (l) => l.map(without(["hash", "prev_hash", "seq"])), "edited", 1],
  ["the last hash stripped", (l) => l.with(5, without(["hash"])(l[5])), "edited", 6],
  ["the head passed off as the original's", (l) => [...l.slice(0, 2).map(stripAll), ...l.slice(2)], "removed", 3],
])("names %s", async (_, tamper, kind, line) => {
  const path = await writeLog(numbered(6));
  editLines(path, tamper);
  expect(await chainOf(path)).toMatchObject({ status: "broken", problem: { kind, place: { line } } });
});

test("any changed byte breaks the chain", async () => {
  const path = await writeLog(numbered(3));
  const whole = readFileSync(path);
  const change = fc.tuple(fc.nat(whole.length - 2), fc.integer({ min: 1, max: 255 }));
  for (const [at, flip] of fc.sample(change, { seed: 6, numRuns: 400 })) {
    writeFileSync(path, whole.with(at, whole[at] ^ flip));
    expect((await chainOf(path)).status, `byte ${at} ^ ${flip}`).toBe("broken");
  }
});

test("later writes do not heal a break", async () => {
  const path = await writeLog(numbered(3));
  editLines(path, (lines) => lines.with(2, lines[2].slice(0, 99)));
  await writeLog([entry()], { path });
  expect((await chainOf(path)).problem).toMatchObject({ place: { line: 3 } });
});

test("a log saved with a BOM and CRLF is the same log", async () => {
  const path = await writeLog(numbered(3));
  writeFileSync(path, `\ufeff${linesOf(path).join("\r\n")}\r\n\r\n`);
  await writeLog([entry()], { path });
  expect(await chainOf(path)).toMatchObject({ status: "intact", records: 4 });
});

describe("rotation", () => {
  const rotatedLog = () => writeLog(numbered(20), { maxBytes: 2000 });

  test("drops no record", async () => {
    expect(await chainOf(await rotatedLog())).toMatchObject({ status: "intact", first_seq: 1, records: 20 });
  });

  test("is no cover for records put before the oldest", async () => {
    const path = await rotatedLog();
    editLines(`${path}.1`, (lines) => [originalLine(), ...lines]);
    expect((await chainOf(path)).problem).toMatchObject({ kind: "inserted", place: { line: 1 } });
  });

  test.each([
    ["the older file's head", (path) => editLines(`${path}.1`, (lines) => lines.slice(1))],
    ["the older file's tail", (path) => editLines(`${path}.1`, (lines) => lines.slice(0, -1))],
    ["the newer file's head", (path) => editLines(path, (lines) => lines.slice(1))],
    ["the older file", (path) => rmSync(`${path}.1`)],
  ])("is no cover for removing %s", async (_, remove) => {
    const path = await rotatedLog();
    remove(path);
    expect((await chainOf(path)).problem.kind).toBe("removed");
  });
});

describe("a torn line", () => {
  async function tornLog() {
    const path = await writeLog(numbered(2));
    appendFileSync(path, '{"v":1,"ts');
    return path;
  }

  test("is no tampering, before or after it is noted", async () => {
    const path = await tornLog();
    const status = { status: "intact", torn: { count: 1, first: { line: 3 } } };
    expect(await chainOf(path)).toMatchObject(status);
    await writeLog([entry()], { path });
    expect(await chainOf(path)).toMatchObject(status);
  });

  test("cannot be changed once it is noted", async () => {
    const path = await writeLog([entry()], { path: await tornLog() });
    editLines(path, (lines) => lines.with(2, "something else"));
    expect((await chainOf(path)).problem).toMatchObject({ place: { line: 3 } });
  });

  test("cannot be forged to hide a record", async () => {
    const path = await writeLog(numbered(4));
    editLines(path, (lines) => {
      const torn = lines[1].slice(0, 50);
      const note = `"event":"torn_line","details":{"sha256":"${sha256(`${torn}\n`)}"},"phase"`;
      return lines.toSpliced(1, 1, torn, rehash(lines[1].replace('"phase"', note)));
    });
    expect((await chainOf(path)).status).toBe("broken");
  });
});

describe("the original's records", () => {
  function originalLog() {
    const path = scratchLog();
    writeFileSync(path, `${originalLine()}\n`.repeat(3));
    return path;
  }

  test("are named as older than the chain", async () => {
    const path = originalLog();
    const unchained = { count: 3, first: { line: 1 }, last: { line: 3 } };
    expect(await chainOf(path)).toMatchObject({ status: "unchained", unchained });
    await writeLog(numbered(2), { path });
    expect(await chainOf(path)).toMatchObject({ status: "intact", records: 2, unchained });
  });

  test("may be rotated away at once", async () => {
    const path = await writeLog([entry()], { path: originalLog(), maxBytes: 1000 });
    expect(await chainOf(path)).toMatchObject({ status: "intact", records: 1, unchained: { count: 3 } });
  });

  test("cannot be edited once the chain has begun", async () => {
    const path = await writeLog([entry()], { path: originalLog() });
    editLines(path, (lines) => lines.with(1, alter(lines[1])));
    expect((await chainOf(path)).status).toBe("broken");
  });
});
