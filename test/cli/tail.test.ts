import { once } from "node:events";
import { appendFileSync, readFileSync, realpathSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { answered, blockedCommand, entry, originalLine, runStart } from "../audit/entries.js";
import { linesOf, numbered, runOnLog, scratchLog, startOnLog, writeLog } from "../audit/support.js";

const show = (log, ...args) => runOnLog(log, "tail", "--no-follow", ...args);
const idsIn = (output) =>
  output
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line).call_id);
const ids = (log, ...args) => idsIn(show(log, "--json", ...args).stdout);

test("shows time, verdict, tool, target and rule, and for a block why and how to allow it", async () => {
  const log = await writeLog([runStart(), ...answered({}), blockedCommand("rm -rf build", { call_id: "c2" })]);
  expect(show(log).stdout.replace(/\d/g, "0")).toBe(`0000-00-00
00:00:00  event    run_start               Started with fs, shell
00:00:00  allowed  fs__read_text_file      /srv/app/a.txt
00:00:00  allowed  fs__read_text_file      ↳ result after 00 ms
00:00:00  blocked  shell__run              rm -rf build  [dangerous_command/rm_rf]
          dangerous_command (rm_rf) in command
            It deletes a folder and everything in it.
          To allow it, add under exceptions:
            - { tool: "shell__run", detection: dangerous_command, rule: rm_rf, when: "rm -rf build", action: allow }
          Call c0
`);
});

test("shows everything with --no-follow, and the last records with -n, across a rotation", async () => {
  const log = await writeLog(numbered(30), { maxBytes: 14_000 });
  const all = numbered(30).map((item) => item.call_id);
  expect(show(log, "--json").stdout).toBe(readFileSync(`${log}.1`, "utf8") + readFileSync(log, "utf8"));
  for (const count of [0, 1, linesOf(log).length, 12, 99]) {
    expect(ids(log, "-n", String(count))).toEqual(all.slice(Math.max(0, 30 - count)));
  }
});

test("-n does not read the start of the file", async () => {
  const [log, small] = [scratchLog(), await writeLog(numbered(3))];
  writeFileSync(log, "");
  // A hole, which takes no space but would be reported as unreadable lines.
  truncateSync(log, 64 * 1024 * 1024);
  appendFileSync(log, `\n${readFileSync(small)}`);
  expect(show(log, "-n", "2", "--json")).toMatchObject({
    stdout: `${linesOf(small).slice(1).join("\n")}\n`,
    stderr: "",
  });
});

test("filters compose, and -n counts what passes them", async () => {
  const log = await writeLog([
    runStart(),
    entry({ call_id: "a", parent_run_id: "nightly" }),
    blockedCommand("rm -r x", { call_id: "b", parent_run_id: "nightly" }),
    blockedCommand("rm -r y", { call_id: "c", session_id: "other-session" }),
    entry({ call_id: "d", tool: "web__get", verdict: "warned" }),
  ]);
  expect(ids(log, "--verdict", "allowed")).toEqual(["a"]);
  expect(ids(log, "--verdict", "Blocked,warned", "-n", "2")).toEqual(["c", "d"]);
  expect(ids(log, "--tool", "*__get", "--tool", "fs__*")).toEqual(["a", "d"]);
  expect(ids(log, "--server", "shell", "--run-id", "nightly", "--since", "1h")).toEqual(["b"]);
  expect(ids(log, "--session", "other-se")).toEqual(["c"]);
  expect(ids(log, "--call-id", "d")).toEqual(["d"]);
  expect(show(log, "--since", "2999-01-01").stdout).toBe("No record matches --since 2999-01-01.\n");
});

test.each([
  [["--verdict", "denied"], "--verdict takes allowed, warned, blocked, error"],
  [["--access", "delete"], "--access takes read, write"],
  [["--since", "5"], "--since takes"],
  [["-n", "many"], "whole number"],
])("%j is refused with the reason", (args, reason) => {
  expect(show(scratchLog(), ...args)).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
});

test("reads the original's records, and skips and names a torn line", () => {
  const log = scratchLog();
  const detections = [{ type: "dangerous_command", rule: "dangerous_patterns", matched: "rm -rf", action: "block" }];
  writeFileSync(log, `${originalLine({ verdict: "blocked", detections })}\n{"session_id": "1c`);
  const { status, stdout } = show(log);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^2026-05-01\n10:00:00 {2}blocked .*a\.txt.*dangerous_patterns[\s\S]*torn.*audit\.log line 2\.\n$/,
  );
  expect(stdout).not.toContain("exceptions");
});

test("a missing log gives a helpful line, which stays out of JSON output", () => {
  expect(show(scratchLog())).toMatchObject({ status: 0, stdout: expect.stringContaining("No records yet") });
  expect(show(scratchLog(), "--json")).toMatchObject({ status: 0, stdout: "" });
});

test("follows from before the log exists, through rotations, half-written lines and deletion", async () => {
  const log = scratchLog();
  const { output } = startOnLog(log, "tail", "--json");
  await expect.poll(() => output.stderr).toContain("No records yet");
  const expected = [];
  const arrives = async (...added) =>
    expected.push(...added) && (await expect.poll(() => idsIn(output.stdout)).toEqual(expected));
  for (let round = 0; round < 4; round++) {
    const names = [0, 1, 2].map((n) => `${round}-${n}`);
    await writeLog(
      names.map((call_id) => entry({ call_id })),
      { path: log, maxBytes: 2300 },
    );
    await arrives(...names);
  }
  const line = JSON.stringify(entry({ call_id: "slow" }));
  appendFileSync(log, `${JSON.stringify(entry({ call_id: "before" }))}\n${line.slice(0, 40)}`);
  await arrives("before");
  appendFileSync(log, `${line.slice(40)}\n`);
  await arrives("slow");
  rmSync(log);
  await writeLog([entry({ call_id: "again" })], { path: log });
  await arrives("again");
});

test("starts with the last 20 records when it follows", async () => {
  const { output } = startOnLog(await writeLog(numbered(25)), "tail", "--json");
  await expect
    .poll(() => idsIn(output.stdout))
    .toEqual(
      numbered(25)
        .slice(5)
        .map((item) => item.call_id),
    );
});

test.each([[["tail", "--no-follow"]], [["tail", "-n", "3000"]], [["report"]], [["report", "--json"]], [["verify"]]])(
  "a closed pipe is no error for %j",
  async (args) => {
    const log = await writeLog(
      Array.from({ length: 2000 }, (_, n) => blockedCommand(`rm -r ${n}`)),
      { maxBytes: 1e6 },
    );
    const { child, output } = startOnLog(log, ...args);
    child.stdout.destroy();
    expect([(await once(child, "close"))[0], output.stderr]).toEqual([0, ""]);
  },
);

test("tells reads from writes, and shows the arguments that matter", async () => {
  const call = (args_summary, targets) => entry({ call_id: null, client: "codex", args_summary, targets });
  const log = await writeLog([
    call('{"repo_path": "/srv/shop", "options": {"force": true}, "branch": "main", …}', { paths: ["/srv/shop"] }),
    call('{"path": "a", "content": "Hello"}', { paths: ["/srv/a"], writes: ["/srv/a"] }),
    call('{"command": "cp a b"}', { commands: ["cp a b"], paths: ["/srv/a", "/srv/b"], writes: ["/srv/b"] }),
    call('{"to": ["ann@example.com"]}', { hosts: ["mcp.example.com"] }),
  ]);
  expect(show(log).stdout.match(/(?<=fs__read_text_file +)\S.*/g)).toEqual([
    'read /srv/shop  branch: "main", options.force: true',
    "write /srv/a",
    "cp a b  write /srv/b",
    'mcp.example.com  to: ["ann@example.com"]',
  ]);
});

test("--path and --client keep a result with its call, and ~ and . are expanded", async () => {
  const path = scratchLog();
  const own = { paths: [join(realpathSync(dirname(path)), "notes.md"), join(dirname(path), "notes.md")] };
  await writeLog([...answered({ call_id: "a", client: "codex" }), ...answered({ call_id: "b", targets: own })], {
    path,
  });
  expect(ids(path, "--path", "/srv/**/*.txt")).toEqual(["a", "a"]);
  expect(ids(path, "--client", "codex")).toEqual(["a", "a"]);
  expect(ids(path, "--path", "~/*.md")).toEqual(["b", "b"]);
  expect(ids(path, "--path", "./notes.md")).toEqual(["b", "b"]);
});

test("a call that ran is never shown like one that did not", async () => {
  const log = await writeLog([
    ...answered({ call_id: "a" }, { verdict: "blocked" }),
    ...answered({ call_id: "b" }, { verdict: "error", args_summary: "[error] ENOENT" }),
    entry({ call_id: "c", verdict: "error" }),
    entry({ call_id: "d" }),
    { ...runStart(), event: "run_end" },
    entry({ call_id: "e" }),
  ]);
  const { stdout } = show(log);
  expect(stdout).toMatch(/withheld fs__read_text_file +↳ ran, result withheld after 12 ms/);
  expect(stdout).toContain("↳ failed after 12 ms: ENOENT");
  expect(stdout).toMatch(/error .* did not run: \/srv/);
  expect(stdout.match(/(?<=No result is recorded for call )\w|run_end/g)).toEqual(["d", "run_end", "e"]);
});
