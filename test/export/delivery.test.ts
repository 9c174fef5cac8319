import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http2";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { entry } from "../audit/entries.js";
import { allLines, archiveOf, daysLater, editLines, numbered, scratchLog, writeLog } from "../audit/support.js";
import { lastingPort } from "../support/listen.js";
import { lengthDelimited, numberAndText, startReceiver } from "./receiver.js";
import { exportOnce, startExport } from "./support.js";

/** About four records to a file. */
const addRotating = (path, count) => writeLog(numbered(count), { path, maxBytes: 2500 });
const saying = (text) => expect.stringContaining(text);

describe("nothing is missing, and nothing is sent twice", () => {
  test("however many rotations lie between two exports", async () => {
    const property = fc.asyncProperty(fc.array(fc.nat(30), { minLength: 3, maxLength: 3 }), async (counts) => {
      const log = await addRotating(scratchLog(), 1);
      const { url, bodies } = await startReceiver();
      for (const count of counts) {
        await addRotating(log, count);
        expect(await exportOnce(log, url)).toMatchObject({ status: 0, stderr: "" });
        expect(bodies()).toEqual(allLines(log));
      }
    });
    await fc.assert(property, { seed: 19, numRuns: 3, examples: [[[0, 40, 0]]] });
  });

  test("when it follows a log that begins later, and rotates into the archive during an outage", async () => {
    const log = scratchLog();
    const before = await startReceiver(undefined, { port: await lastingPort() });
    const { output } = startExport(log, ["--otlp", before.url]);
    await expect.poll(() => output.stderr).toMatch(/No records yet[\s\S]*following/);
    await addRotating(log, 10);
    await expect.poll(before.bodies).toEqual(allLines(log));
    await before.close();

    await addRotating(log, 2);
    await expect.poll(() => output.stderr).toContain("refused the connection. Trying again.");
    await addRotating(log, 40);
    expect(archiveOf(log).filter((file) => file.endsWith(".gz")).length).toBeGreaterThan(5);
    const after = await startReceiver(undefined, { port: before.port });
    await expect.poll(() => [...new Set([...before.bodies(), ...after.bodies()])]).toEqual(allLines(log));
    expect(output.stderr).toContain("is back.");
  });

  test.skipIf(process.platform === "win32")("when it is asked to stop in the middle of a request", async () => {
    const log = await writeLog(numbered(3));
    const { url, bodies } = await startReceiver(async () => {
      void exporter.stop("SIGTERM");
      await new Promise((resolve) => setTimeout(resolve, 100));
    });
    const exporter = startExport(log, ["--otlp", url]);
    expect(await exporter.ended).toMatchObject({ status: 0, stdout: "Exported 3 records.\n" });
    await exportOnce(log, url);
    expect(bodies()).toEqual(allLines(log));
  });

  test("when the last line is still being written", async () => {
    const log = await writeLog(numbered(2));
    const whole = readFileSync(log);
    writeFileSync(log, whole.subarray(0, -40));
    const { url, bodies } = await startReceiver();
    expect(await exportOnce(log, url)).toMatchObject({ stdout: "Exported 1 record.\n", stderr: "" });
    appendFileSync(log, whole.subarray(-40));
    await exportOnce(log, url);
    expect(bodies()).toEqual(allLines(log));
  });

  test("to each of two collectors", async () => {
    const log = await writeLog(numbered(2));
    for (const { url, bodies } of [await startReceiver(), await startReceiver()]) {
      await exportOnce(log, url);
      expect(bodies()).toEqual(allLines(log));
    }
  });
});

test("after a kill, only the request that was under way is sent again", async () => {
  const log = await writeLog(Array.from({ length: 5 }, () => entry({ args_summary: "x".repeat(300_000) })));
  const { url, requests, bodies } = await startReceiver(({ number }) => (number === 2 ? "hang" : undefined));
  const exporter = startExport(log, ["--otlp", url]);
  await expect.poll(() => requests.length).toBe(2);
  await exporter.stop();
  await addRotating(log, 12);
  expect((await exportOnce(log, url)).stdout).toBe("Exported 15 records.\n");
  expect(bodies().join() === allLines(log).join()).toBe(true);
});

test("a backlog larger than its heap goes through, also after an outage", async () => {
  const log = await writeLog(Array(160).fill(entry({ args_summary: "x".repeat(250_000) })));
  const { url, records } = await startReceiver(({ number }) => (number < 3 ? { status: 503 } : undefined));
  const { status } = await exportOnce(log, url, { NODE_OPTIONS: "--max-old-space-size=24" });
  expect([status, records.length]).toEqual([0, 160]);
});

describe("a collector that", () => {
  test("drops, hangs, throttles or shows a web page is tried again, no sooner than it asks", async () => {
    const page = { status: 203, headers: { "content-type": "text/html" }, body: "<h1>Sign in</h1>" };
    const answers = ["drop", { status: 429, headers: { "retry-after": "1" } }, "hang", page];
    const log = await writeLog(numbered(2));
    const { url, requests, bodies } = await startReceiver(({ number }) => answers[number - 1]);
    const { output } = startExport(log, ["--otlp", url], { OTEL_EXPORTER_OTLP_TIMEOUT: "1000" });
    await expect
      .poll(() => output.stderr)
      .toMatch(/dropped[\s\S]*429[\s\S]*within 1000 ms[\s\S]*web page[\s\S]*is back/);
    expect(requests[2].time - requests[1].time).toBeGreaterThan(990);
    expect(bodies()).toEqual(allLines(log));
  });

  test("is named by its gRPC port is told from one that is away", async () => {
    const server = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void server.close());
    await once(server, "listening");
    const { output } = startExport(await writeLog(numbered(1)), [
      "--otlp",
      `http://127.0.0.1:${server.address().port}`,
    ]);
    await expect.poll(() => output.stderr).toContain("If this is its gRPC port");
  });

  test.each([
    [400, 1, "--since"],
    [404, 1, "port 4318"],
    [500, 1, "Internal Server Error"],
    [307, 1, "Temporary Redirect"],
    [503, 5, "Service Unavailable"],
  ])("answers %i ends --no-follow after %i tries, and costs no record", async (status, tries, advice) => {
    const log = await writeLog(numbered(2));
    const { url, requests, bodies } = await startReceiver(({ number }) => (number <= tries ? { status } : undefined));
    expect(await exportOnce(log, url)).toMatchObject({ status: 1, stderr: saying(advice) });
    expect(requests).toHaveLength(tries);
    await exportOnce(log, url);
    expect(bodies()).toEqual(allLines(log));
  });

  test.each([
    ["http/protobuf", lengthDelimited(1, numberAndText(2, "too old"))],
    ["http/json", JSON.stringify({ partialSuccess: { rejectedLogRecords: "2", errorMessage: "too old" } })],
  ])("takes only some records over %s is reported, and not sent them again", async (protocol, body) => {
    const log = await writeLog(numbered(5));
    const { url, requests } = await startReceiver(() => ({ body }));
    expect(await exportOnce(log, url, { OTEL_EXPORTER_OTLP_PROTOCOL: protocol })).toEqual({
      status: 1,
      stdout: "Exported 3 records.\n",
      stderr: saying("rejected 2 of records 1 to 5 (too old)."),
    });
    await exportOnce(log, url);
    expect(requests).toHaveLength(1);
  });

  test("limits a request's size gets smaller ones, and the hash of a record that is too large by itself", async () => {
    const log = await writeLog([...numbered(9), entry({ args_summary: "x".repeat(9000) }), ...numbered(2)]);
    const { url, records, bodies } = await startReceiver(({ size }) => (size > 4000 ? { status: 413 } : undefined));
    expect(await exportOnce(log, url)).toMatchObject({ status: 1, stderr: saying("found record 10 too large") });
    expect(bodies()).toEqual(allLines(log).with(9, undefined));
    expect(records[9].attributes["log.record.uid"]).toBe(JSON.parse(allLines(log)[9]).hash);
  });
});

describe("it says so, and sends all that is left,", () => {
  async function exported(count) {
    const log = await addRotating(scratchLog(), count);
    const receiver = await startReceiver();
    await exportOnce(log, receiver.url);
    receiver.records.length = 0;
    return { log, ...receiver };
  }

  test("when records expired before they were sent", async () => {
    const { log, url, bodies } = await exported(2);
    await addRotating(log, 20);
    await daysLater(9, () => writeLog(numbered(1), { path: log, keepDays: 7 }));
    const first = JSON.parse(allLines(log)[0]).seq;
    expect(await exportOnce(log, url)).toMatchObject({ status: 1, stderr: saying(`Records 3 to ${first - 1} are no`) });
    expect(bodies()).toEqual(allLines(log));
  });

  test("when a segment is damaged", async () => {
    const { log, url, bodies } = await exported(5);
    await addRotating(log, 20);
    const last = allLines(log).at(-1);
    writeFileSync(archiveOf(log)[2], "damaged");
    expect(await exportOnce(log, url)).toMatchObject({ status: 1, stderr: saying("cannot be read") });
    expect(bodies().at(-1)).toBe(last);
  });

  test.each([
    ["the log was begun afresh", (log) => rmSync(log)],
    ["the log's end was replaced", (log) => editLines(log, (lines) => lines.slice(0, -1))],
  ])("when %s", async (_name, damage) => {
    const { log, url, bodies } = await exported(2);
    damage(log);
    await addRotating(log, 9);
    expect(await exportOnce(log, url)).toMatchObject({ status: 0, stderr: saying("no longer in the log") });
    expect(bodies()).toEqual(allLines(log));
  });

  test("when its bookmark is damaged", async () => {
    const { log, url, bodies } = await exported(2);
    const folder = join(dirname(log), ".agent-guard", "export");
    writeFileSync(join(folder, readdirSync(folder)[0]), "");
    expect((await exportOnce(log, url)).stderr).toContain("is damaged");
    expect(bodies()).toEqual(allLines(log));
  });
});

test("--since leaves older records out, with or without a bookmark", async () => {
  const log = scratchLog();
  const { url, bodies } = await startReceiver();
  const expected = [];
  for (const _round of [1, 2]) {
    await daysLater(-3, () => addRotating(log, 14));
    await addRotating(log, 2);
    expected.push(...allLines(log).slice(-2));
    expect(await exportOnce(log, url, {}, "--since", "1d")).toMatchObject({ status: 0, stderr: "" });
    expect(bodies()).toEqual(expected);
  }
});
