import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { entry } from "./entries.js";
import { stress } from "./stress.js";
import { allLines, chainOf, expectOneChain, linesOf, numbered, scratchLog, writeLog } from "./support.js";

const onPosix = test.skipIf(process.platform === "win32");
const idsOf = (records) => records.map((record) => record.call_id).sort();
const expectedIds = (names, count) =>
  names.flatMap((name) => Array.from({ length: count }, (_, n) => `${name}-${n}`)).sort();

// Bundled, because these tests start many processes.
function bundle(fixture) {
  const outfile = join(dirname(scratchLog()), "writer.mjs");
  const js = 'import { createRequire } from "node:module"; const require = createRequire(import.meta.url);';
  const entryPoints = [`test/audit/fixtures/${fixture}.ts`];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", format: "esm", banner: { js } });
  return outfile;
}

function start(program, ...args) {
  const child = spawn(process.execPath, [program, ...args.map(String)], { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  child.stdout.on("data", (text) => {
    output += text;
  });
  return { child, closed: once(child, "close"), written: () => output.split("\n").slice(0, -1) };
}

/** Lets a stepped writer make some calls. Gives false once it has finished its log. */
async function step({ child, closed }, calls) {
  child.stdin.write(Buffer.of(calls));
  const [mark] = await Promise.race([once(child.stdout, "data"), closed]);
  expect(String(mark)).toMatch(/^[.!]$/);
  return String(mark) === ".";
}

test("eight writers, a rotation and the original's lock: every record once, in one chain", async () => {
  const [path, program, names] = [scratchLog(), bundle("steady-writer"), [..."abcdefgh"]];
  mkdirSync(`${path}.lock`);
  await Promise.all(names.map((name) => start(program, path, 900_000, name, 200).closed));
  expect(linesOf(`${path}.1`)).not.toEqual([]);
  expect(idsOf(expectOneChain(allLines(path)))).toEqual(expectedIds(names, 200));
  expect(readdirSync(dirname(path)).sort()).toEqual([
    "audit.log",
    "audit.log.1",
    "audit.log.lock",
    "audit.log.pending",
  ]);
});

test("eight writers through hundreds of rotations number every record once", async () => {
  const [path, program] = [scratchLog(), bundle("steady-writer")];
  await Promise.all([..."abcdefgh"].map((name) => start(program, path, 2000, name, 100).closed));
  expect(idsOf(expectOneChain(allLines(path)))).toEqual(expectedIds([..."abcdefgh"], 100));
  expect((await chainOf(path)).status).toBe("intact");
});

// After 60 records, the writers also move from one slot to the next.
test.each([0, 60])("writers that pause before any system call keep one chain, after %i records", async (before) => {
  const [folder, program, names] = [dirname(scratchLog()), bundle("stepped-writer"), [..."abc"]];
  const earlier = before && readFileSync(await writeLog(numbered(before)));
  const writers = names.map((name, at) => start(program, folder, before ? 1e9 : 600 * (at + 1), name, 3));
  await Promise.all(writers.map(({ child }) => once(child.stdout, "data")));
  const move = fc.tuple(fc.nat(2), fc.oneof(fc.integer({ min: 1, max: 4 }), fc.integer({ min: 1, max: 30 })));
  const schedules = fc.sample(fc.array(move, { minLength: 40, maxLength: 80 }), {
    seed: 39,
    numRuns: before ? 50 : 150,
  });

  for (const [round, schedule] of schedules.entries()) {
    const path = join(folder, String(round), "audit.log");
    if (before) {
      mkdirSync(dirname(path));
      writeFileSync(path, earlier);
    }
    const running = new Set(writers);
    const advance = async (writer, calls) => {
      if (running.has(writer) && !(await step(writer, calls))) running.delete(writer);
    };
    for (const [index, calls] of schedule) await advance(writers[index], calls);
    for (const writer of writers) while (running.has(writer)) await advance(writer, 255);
    expect(idsOf(expectOneChain(allLines(path)).slice(before)), `round ${round}`).toEqual(expectedIds(names, 3));
  }
});

// With the lower limit, the visitor rotates a file to which the paused writer means to add.
test.each([1200, 600])("another writer can come, rotate at %i bytes and go at each system call", async (maxBytes) => {
  const [folder, program] = [dirname(scratchLog()), bundle("stepped-writer")];
  const writer = start(program, folder, 1200, "a", 3);
  await once(writer.child.stdout, "data");
  const visits = expectedIds(["b"], 3).map((call_id) => entry({ call_id }));
  let round = 0;
  for (; await step(writer, round + 1); round++) {
    const path = join(folder, String(round), "audit.log");
    expect((await chainOf(path)).problem, `paused at call ${round}`).toBeUndefined();
    await writeLog(visits, { path, maxBytes });
    expect(expectOneChain(allLines(path)).at(-1).call_id).toBe("b-2");
    while (await step(writer, 255));
    expect(idsOf(expectOneChain(allLines(path)))).toEqual(expectedIds(["a", "b"], 3));
    expect(await chainOf(path)).toMatchObject({ status: "intact", records: 6 });
  }
  expect(round).toBeGreaterThan(30);
});

onPosix("SIGKILL at seeded moments loses no acknowledged record", async () => {
  const [path, program] = [scratchLog(), bundle("steady-writer")];
  const lifetimes = fc.sample(fc.array(fc.nat(25), { minLength: 4, maxLength: 4 }), { seed: 40, numRuns: 4 });
  const acknowledged = [];
  const killInTurn = async (delays, lane) => {
    for (const [life, delay] of delays.entries()) {
      const writer = start(program, path, 1e9, `${lane}.${life}`, 1e6);
      await once(writer.child.stdout, "data");
      await sleep(delay);
      writer.child.kill("SIGKILL");
      await writer.closed;
      acknowledged.push(...writer.written());
    }
  };
  await Promise.all(lifetimes.map(killInTurn));
  await writeLog([entry()], { path });
  const records = expectOneChain(linesOf(path));
  const ids = new Set(idsOf(records));
  expect(ids.size).toBe(records.length);
  expect(acknowledged.filter((id) => !ids.has(id))).toEqual([]);
});

onPosix("SIGSTOP holds nobody up, and neither crashes a writer nor forks the chain", async () => {
  const [path, program, names] = [scratchLog(), bundle("steady-writer"), [..."abc"]];
  const writers = names.map((name) => start(program, path, 1e9, name, 1500));
  await Promise.all(
    writers.map(async ({ child }) => {
      await once(child.stdout, "data");
      child.kill("SIGSTOP");
    }),
  );
  await writeLog([entry({ call_id: "z" })], { path });
  for (const { child } of writers) child.kill("SIGCONT");
  expect(await Promise.all(writers.map(async ({ closed }) => (await closed)[0]))).toEqual([0, 0, 0]);
  expect(idsOf(expectOneChain(linesOf(path)))).toEqual([...expectedIds(names, 1500), "z"]);
});

onPosix(
  "a file size limit refuses records with the reason, and the short write becomes a noted torn line",
  async () => {
    // With a slot's worth of records behind it, the log reaches the limit before the next slot does.
    const [path, program] = [await writeLog(numbered(64)), bundle("steady-writer")];
    const blocks = Math.ceil(statSync(path).size / 512) + 3;
    const limited = ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, program, path, "1e9", "a", "12"];
    const { status, stdout } = spawnSync("sh", limited, { encoding: "utf8" });
    expect(status).toBe(0);
    expect(stdout).toMatch(/^a-0\n[\s\S]*Cannot write the audit log .*EFBIG.*\n$/);
    expect(statSync(path).size % 512).toBe(0);

    await writeLog([entry()], { path });
    const acknowledged = stdout.match(/^a-\d+$/gm).length;
    expect(await chainOf(path)).toMatchObject({ status: "intact", records: 64 + acknowledged + 2, torn: { count: 1 } });
  },
);

test("the log adds no listener to its host, and flushes before a clean exit, even one without close", () => {
  const path = scratchLog();
  const { status, stdout } = spawnSync(process.execPath, [bundle("host"), path], { encoding: "utf8" });
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual({ newListeners: [], flushed: expect.arrayContaining([path]) });
});

onPosix.each([1, 2, 3])("eight writers, 2 KB rotations, SIGSTOP and SIGKILL lose nothing (seed %i)", async (seed) => {
  const { acknowledged, faults } = await stress(bundle("steady-writer"), scratchLog(), seed);
  expect(faults).toEqual([]);
  expect(acknowledged).toBeGreaterThan(0);
});
