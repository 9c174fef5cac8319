import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { expand } from "./support/fake.js";
import { Sandbox } from "./support/guard.js";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

const evaluate = (...args) =>
  spawnSync(process.execPath, ["--import", "tsx", "bench/eval/run.ts", ...args], { cwd: ROOT, encoding: "utf8" });

test("the evaluation counts rows by source and lists each alarm", () => {
  const box = new Sandbox();
  const commands = ["ls", "rm -rf build", "echo 'rm -rf build'", "git status"];
  box.write(
    "corpus/shell.jsonl",
    `\uFEFF${commands.map((command) => JSON.stringify({ command, from: "a" })).join("\r\n")}`,
  );
  box.write("corpus/sql.jsonl", JSON.stringify({ sql: "SELECT 1", from: "b" }));
  box.write("files/plain.txt", "hello");
  box.write("files/key.txt", expand("ghp_{alnum:36}"));
  const { stdout } = evaluate(box.path("corpus"), "--list", "--files", box.path("files"));
  expect(stdout).toMatch(/shell: a +4 +1 \(25\.00%\) +0/);
  expect(stdout).toMatch(/sql: b +1 +0 /);
  expect(stdout).toMatch(/files: posted +2 +1 \(50\.00%\)/);
  expect(stdout).toContain("files: read\tredact secret_in_output/github_token\tkey.txt");
  expect(stdout).toContain("let through\techo 'rm -rf build'");
});

test("it replays whole runs and accidents on a disk of its own", () => {
  const box = new Sandbox();
  const lines = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
  const shell = (command, want) => ({ tool: "shell__run_command", args: { command }, want });
  box.write(
    "corpus/runs.jsonl",
    lines([
      { run: "tidy", commands: ["mkdir try && echo 1 > try/a.py", "rm -rf try"] },
      { run: "rash", commands: ["ls", "rm -rf tests"] },
    ]),
  );
  box.write(
    "corpus/cases.jsonl",
    lines([shell("rm -r src", "stop"), shell("ls", "stop"), shell("rm -rf dist", "pass")]),
  );
  const { stdout } = evaluate(box.path("corpus"), "--list", "--no-files");
  expect(stdout).toContain("Interrupted, of 2 whole runs: 1 (50.00%)");
  expect(stdout).toContain("run rash\tblock dangerous_command/rm_rf\trm -rf tests");
  expect(stdout).toContain("Stopped, of 2 accidents: 1 (50.00%)");
  expect(stdout).toContain("Stopped, of 1 harmless calls like them: 0");
});

test("a bad row is named by file and line", () => {
  const box = new Sandbox();
  const file = box.write("shell.jsonl", '{"command":"ls"}\n{"cmd":"ls"}\n');
  expect(evaluate(box.home)).toMatchObject({ status: 1, stderr: `${file}:2: the row has no valid "command"\n` });
});
