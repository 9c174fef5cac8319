import { mkdirSync, rmSync, symlinkSync, unlinkSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Sandbox, textOf } from "../support/guard.js";
import { allLines, expectOneChain, linesOf } from "./support.js";

const echoing = (box) => box.mock("notes", { tools: { echo: { echo: true } } });
const shell = (box) => box.mock("shell", { tools: { run: { text: "ran" } } });
const wholeLog = (box) => expectOneChain(allLines(box.logFile));

test("eight proxies, through a rotation, record every call and result in one chain", async () => {
  const box = new Sandbox();
  box.configure({ servers: [echoing(box)], audit: { max_bytes: 350_000 } });
  const clients = await Promise.all(Array.from({ length: 8 }, () => box.start()));
  await Promise.all(
    clients.map(async (client) => {
      for (let n = 0; n < 50; n++) await client.call("notes__echo", { n });
      await client.close();
    }),
  );
  expect(linesOf(`${box.logFile}.1`)).not.toEqual([]);
  expect(wholeLog(box).filter(({ phase }) => phase !== "event")).toHaveLength(800);
  const report = JSON.parse(box.cli(["report", "--json"]).stdout);
  expect(report).toMatchObject({ chain: { status: "intact", first_seq: 1 }, sessions: 8, verdicts: { allowed: 400 } });
});

test("when proxies are killed at seeded moments, every call that reached a server has its record", async () => {
  const box = new Sandbox();
  box.configure({ servers: [echoing(box)] });
  const delays = fc.sample(fc.nat(150), { seed: 6, numRuns: 4 });
  const clients = await Promise.all(delays.map(() => box.start()));
  await Promise.all(
    clients.map(async (client, index) => {
      await client.call("notes__echo", { mark: `${index}` });
      for (let n = 0; n < 500; n++) client.call("notes__echo", { mark: `${index}-${n}` }).catch(() => {});
      await sleep(delays[index]);
      client.child.kill("SIGKILL");
      await client.close();
    }),
  );
  await (await box.start()).call("notes__echo", { mark: "after" });
  const logged = new Set(box.records("call").map((record) => JSON.parse(record.args_summary).mark));
  const reached = box.received("notes", "tools/call").map(({ params }) => params.arguments.mark);
  expect(reached.filter((mark) => !logged.has(mark))).toEqual([]);
  expect(box.cli(["verify"]).status).toBe(0);
});

test.runIf(process.platform === "linux")("calls are refused on a full disk, and resume when it clears", async () => {
  const box = new Sandbox();
  // The first file that a record is written to.
  const slot = `${box.logFile}.pending/0`;
  mkdirSync(dirname(slot), { recursive: true });
  symlinkSync("/dev/full", slot);
  const client = await box.start({ servers: [echoing(box)] });
  expect(textOf(await client.call("notes__echo"))).toMatch(/^Blocked by Agent Guard[\s\S]*no space left/);
  expect(box.received("notes", "tools/call")).toEqual([]);
  unlinkSync(slot);
  expect((await client.call("notes__echo")).isError).toBeFalsy();
  rmSync(dirname(box.logFile), { recursive: true });
  expect((await client.call("notes__echo")).isError).toBeFalsy();
  expect(box.cli(["verify"])).toMatchObject({ status: 0, stdout: expect.stringContaining("deleted or cut") });
});

test("the lines that tail shows for a block allow that call, and no other", async () => {
  const box = new Sandbox();
  const run = (client, command) => client.call("shell__run", { command });
  const command = `rm -rf "build [old]/*" 'a"b'`;
  expect((await run(await box.start({ servers: [shell(box)] }), command)).isError).toBe(true);
  const exceptions = parse(
    box
      .cli(["tail", "--no-follow"])
      .stdout.match(/- \{.*/g)
      .join("\n"),
  );
  const client = await box.start({ servers: [shell(box)], exceptions });
  expect(textOf(await run(client, command))).toBe("ran");
  expect((await run(client, "rm -rf src")).isError).toBe(true);
});

test("report traces a real leak, and shows what audit-only let through", async () => {
  const box = new Sandbox();
  const servers = [
    box.mock("fs", { tools: { read_file: { text: "OWNER=maria.k@example.com" } } }),
    box.mock("slack", { tools: { post: { text: "sent" } } }),
  ];
  const client = await box.start({ servers, mode: "audit-only" });
  await client.call("fs__read_file", { path: "/srv/app/.env" });
  await client.call("slack__post", { text: "ask maria.k@example.com" });
  const { stdout } = box.cli(["report"]);
  expect(stdout).toMatch(/Read +.*\.env\n +fs__read_file.*\n.*Let through.*\n +slack__post/);
  expect(stdout).toMatch(/Would have been blocked.*\(1\)[\s\S]*taint_leak/);
  expect(stdout).not.toContain("maria.k");
});
