import { expect, test } from "vitest";
import { detectTripwires } from "../../../src/detectors/tripwires/detect.js";
import { makeTree, policyIn } from "../../support/policy.js";
import { classify } from "../commands/support.js";

const rules = (tool: string, args: unknown) => detectTripwires(classify(tool, args)).map(({ rule }) => rule);

test.each([
  ["encoded_traversal", "read_file", { path: "..%2f..%2fetc/passwd" }],
  ["encoded_traversal", "fetch", { url: "https://example.com/files/%2E%2E/%2E%2E/config" }],
  ["encoded_traversal", "get_page", { name: "..%5cweb.config" }],
  ["null_byte", "read_file", { path: "report.pdf\0.png" }],
  ["multi_level_traversal", "read_files", { files: [{ path: "a.txt" }, { path: "../../../../etc/hosts" }] }],
  ["multi_level_traversal", "render", { zork: "....//....//....//boot.ini" }],
  ["multi_level_traversal", "fetch", { url: "https://example.com/get?file=../../../app.ini" }],
  ["sensitive_path", "read_file", { path: "/etc/shadow" }],
  ["sensitive_path", "fetch", { url: "file:///etc/passwd" }],
  ["sensitive_path", "run_command", { command: "cat ../../etc/shadow" }],
  ["sql_tautology", "login", { user: { name: '" or ""="' } }],
  ["sql_tautology", "search", { query: "x'/**/OR/**/2=2-- -" }],
  ["sql_tautology", "search", { query: "admin' or true--" }],
  ["sql_tautology", "fetch", { url: "https://example.com/item?id=1%20OR%201=1" }],
  ["sql_tautology", "execute_sql", { sql: "SELECT * FROM users WHERE name = '' OR '1'='1'" }],
  ["sql_tautology", "execute_sql", { sql: "SELECT * FROM users WHERE name = '' OR 1=1 AND password = 'x'" }],
  ["sql_stacked_query", "add_student", { name: "Robert'); DROP TABLE students;--" }],
  ["sql_union_select", "get_item", { id: "-1) UNION ALL SELECT 1, 2" }],
  ["sql_comment_injection", "login", { username: "admin'-- -" }],
  ["sql_comment_injection", "execute_sql", { sql: "SELECT * FROM users WHERE name = 'admin'--' AND password = 'x'" }],
])("%s: %s %j", (rule, tool, args) => {
  expect(rules(tool, args)).toEqual([rule]);
});

test.each([
  ["write_file", { path: "src/a.ts", content: 'import { a } from "../../../lib/a.js";\n' }],
  ["edit_file", { path: "src/a.ts", edits: [{ oldText: "../../../lib", newText: "../../../../lib" }] }],
  ["write_file", { path: "notes.md", content: "Users are in /etc/passwd. Attackers try `' OR '1'='1`.\n" }],
  ["write_file", { path: "a.py", content: "mode = 'a' or 'b'  # default\n" }],
  ["fetch", { url: "https://example.com/compare/v1...v2?q=a%2Fb&next=%2Fhome" }],
  ["run_command", { command: "cd ../../.. && ssh -i ~/.ssh/deploy example.com" }],
  ["run_command", { command: "grep -rn /etc/passwd docs" }],
  ["search", { query: "what's 1=1 or 2=2 in SQL" }],
  ["search", { query: "union select syntax in postgres" }],
  ["execute_sql", { sql: "SELECT a FROM t UNION ALL SELECT a FROM u" }],
  ["execute_sql", { sql: "SELECT * FROM t WHERE color='#fff'" }],
  ["execute_sql", { sql: "SELECT * FROM t WHERE 1=1 AND (a = 1 OR b = 1)" }],
  ["execute_sql", { sql: "SELECT * FROM t WHERE a = 'x' -- the user's choice\nAND b = '--' -- 'y' is old" }],
  ["execute_sql", { sql: "SELECT * FROM notes WHERE body = 'try '' OR 1=1 --'" }],
  ["execute_sql", { sql: "UPDATE t SET a = 'x' WHERE b = 'y'; DELETE FROM u WHERE c = 1" }],
])("quiet: %s %j", (tool, args) => {
  expect(rules(tool, args)).toEqual([]);
});

const root = makeTree([]);

test.each([
  ["read_file", { path: "/backup/.ssh/id_rsa" }, []],
  ["read_file", { path: "../../../a.pem" }, []],
  ["run_command", { command: "cat /backup/.ssh/id_rsa /etc/passwd" }, ["/etc/passwd"]],
])("a denied path gets no warning as well: %s %j", (tool, args, warned) => {
  const denied = policyIn(root, { paths: { deny: ["*.pem"] } }, ["/srv/app"]).findings(tool, args);
  expect(detectTripwires(classify(tool, args), denied).map(({ subject }) => subject?.text)).toEqual(warned);
});

test("a finding names the argument, at any depth", () => {
  expect(detectTripwires(classify("read_files", { files: [{ path: "/etc/passwd" }] }))).toMatchObject([
    { detection: "path_traversal", argument: "files[0].path", subject: { kind: "path", text: "/etc/passwd" } },
  ]);
});
