import { expect, test } from "vitest";
import { Sandbox, textOf } from "../../support/guard.js";

const MESSAGE = "explain why rm -rf cache is avoided";

async function start(config = {}) {
  const sandbox = new Sandbox();
  const names = ["run_command", "git_commit", "write_file", "execute_sql"];
  const tools = Object.fromEntries(names.map((name) => [name, { text: "done" }]));
  const client = await sandbox.start({ servers: [sandbox.mock("dev", { tools })], ...config });
  const call = async (tool, args) => textOf(await client.call(`dev__${tool}`, args));
  return { sandbox, call };
}

test("text that only mentions a command is delivered without a finding", async () => {
  const { sandbox, call } = await start();
  const calls = [
    ["run_command", { command: `git commit -m "${MESSAGE}"` }],
    ["run_command", { command: `git commit -F - <<'EOF'\n${MESSAGE}\nEOF` }],
    ["git_commit", { message: MESSAGE }],
    ["git_commit", { message: "drop table of contents" }],
    ["write_file", { path: "notes.md", content: "To clean up, run rm -rf dist" }],
    ["write_file", { path: "a.html", content: '<p class="truncate font-bold">' }],
    ["run_command", { command: 'grep -rn "DROP TABLE" migrations && git push --force-with-lease' }],
    ["execute_sql", { sql: "SELECT deleted_at FROM notes WHERE body = 'drop table later'" }],
  ];
  for (const [tool, args] of calls) expect(await call(tool, args)).toBe("done");
  expect(sandbox.records().flatMap(({ detections }) => detections)).toEqual([]);
});

test("a destructive call never reaches the server", async () => {
  const { sandbox, call } = await start();
  const calls = [
    ["run_command", { command: "rm -rf ./build" }],
    ["run_command", { command: "psql <<EOF\nTRUNCATE orders;\nEOF" }],
    ["run_command", { command: `${"echo $(".repeat(5000)}rm -rf x${")".repeat(5000)}` }],
    ["execute_sql", { sql: "DELETE FROM customers", database: "shop" }],
  ];
  for (const [tool, args] of calls) {
    expect(await call(tool, args)).toMatch(/^Blocked by Agent Guard: dangerous_command/);
  }
  expect(sandbox.received("dev", "tools/call")).toEqual([]);
});

test("one exception lifts one command, wherever it stands in the line", async () => {
  const { call } = await start({
    exceptions: [{ detection: "dangerous_command", when: "rm -rf ./build", action: "allow" }],
  });
  expect(await call("run_command", { command: "cd app && rm -rf ./build && npm run build" })).toBe("done");
  expect(await call("run_command", { command: "rm -rf ./build && rm -rf src" })).toMatch(/^Blocked/);
  expect(await call("run_command", { command: "ls | xargs rm -rf ./build" })).toMatch(/^Blocked/);
});
