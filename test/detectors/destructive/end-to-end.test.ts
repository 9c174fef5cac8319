import { expect, test } from "vitest";
import { Sandbox } from "../../support/guard.js";
import { schemaOf } from "./support.js";

const tools = {
  run_command: { definition: schemaOf("command", "args", "stdin") },
  write_stdin: {},
  execute_sql: {},
  git_push: {},
  git_stash: {},
  delete_project: { definition: { annotations: { readOnlyHint: true } } },
};

const CALLS = [
  ["run_command", { command: "tofu destroy" }, "infrastructure_destroy"],
  ["run_command", { command: "sh", stdin: "git push -f" }, "git_force_push"],
  ["run_command", { command: "ssh", args: ["box"], stdin: "docker volume prune" }, "container_volume_delete"],
  ["run_command", { command: "psql shop", stdin: "TRUNCATE orders;" }, "sql_truncate"],
  ["run_command", { command: "redis-cli", stdin: "SELECT 2\nFLUSHDB\n" }, "drop_database_command"],
  ["run_command", { command: "tee howto.txt", stdin: "git push -f\nDROP TABLE it's;" }, undefined],
  ["run_command", { command: "sqlite3 :memory: 'create table a(b); drop table a'" }, undefined],
  ["run_command", { command: `sqlite3 :memory: "attach 'shop.db' as s; drop table s.a"` }, "sql_drop_table"],
  ["run_command", { command: "sqlite3 :memory: 'select 1'; sqlite3 shop.db 'drop table a'" }, "sql_drop_table"],
  ["write_stdin", { session: 1, chars: "git push -f\n" }, "git_force_push"],
  ["execute_sql", { sql: "ALTER TABLE orders DROP total" }, "sql_drop_column"],
  ["execute_sql", { sql: "CREATE TEMP TABLE a (b int); DELETE FROM a; DROP TABLE a" }, undefined],
  ["execute_sql", { sql: "CREATE TEMP TABLE a (b int); DROP TABLE a; DROP TABLE a" }, "sql_drop_table"],
  ["execute_sql", { sql: "CREATE TEMP TABLE a (b int); TRUNCATE a, orders" }, "sql_truncate"],
  ["git_push", { branch: "main", force: true }, "git_force_push"],
  ["git_push", { branch: "main", forceWithLease: true }, undefined],
  ["git_stash", { mode: "drop" }, "git_recovery_delete"],
  ["delete_project", { id: "shop" }, "tool_deletes_whole"],
];

test("only the calls that destroy nothing reach the server", async () => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("m", { tools })], actions: { destructive_action: "block" } });
  for (const [tool, args] of CALLS) await client.call(`m__${tool}`, args);

  const raised = box.records("call").map(({ detections }) => detections.map(({ rule }) => rule).join() || undefined);
  expect(raised).toEqual(CALLS.map(([, , rule]) => rule));
  const delivered = box.received("m", "tools/call").map(({ params }) => params.arguments);
  expect(delivered).toEqual(CALLS.filter(([, , rule]) => !rule).map(([, args]) => args));
});

test("by default it asks, and an exception for one command covers no other", () => {
  const box = new Sandbox();
  const exceptions = [{ detection: "destructive_action", when: "docker compose down -v", action: "allow" }];
  box.configure({ servers: [box.mock("m", { tools })], exceptions });
  const check = (command) =>
    box.cli(["check", "m__run_command", JSON.stringify({ command }), "--config", box.configFile]);
  expect(check("docker compose down -v").status).toBe(0);
  expect(check("ssh box docker compose down -v").stdout).toMatch(/\bask/i);
});
