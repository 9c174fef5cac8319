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

test("a bad row is named by file and line", () => {
  const box = new Sandbox();
  const file = box.write("shell.jsonl", '{"command":"ls"}\n{"cmd":"ls"}\n');
  expect(evaluate(box.home)).toMatchObject({ status: 1, stderr: `${file}:2: the row has no valid "command"\n` });
});
