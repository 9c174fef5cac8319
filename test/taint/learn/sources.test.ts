import { expect, test } from "vitest";
import { resource, scanned, session } from "../session.js";

const VALUE = "acme-prod-88412";
const SOURCES = { db_tables: ["customers", "billing.*"], tools: ["crm__*"] };

function isSensitive(tool: string, args, sources = SOURCES) {
  const { read, isTainted } = session(sources);
  read(tool, args, `tenant ${VALUE} and more`);
  return isTainted(VALUE);
}

test.each([
  ["fs__read_file", { path: "/srv/app/.env" }],
  ["fs__read_file", { path: "config/../.env.local" }],
  ["fs__read_file", { path: "/srv/app/secrets/db.txt" }],
  ["fs__read_file", { path: "C:\\app\\Credentials.json" }],
  ["fs__read_file", { uri: "file:///srv/app/.env" }],
  ["fs__edit_file", { path: ".env", edits: [] }],
  ["shell__run", { command: "cat .env" }],
  ["shell__run", { command: "cd api && sudo grep TENANT .env.production | head -1" }],
  ["shell__run", { command: "sort < .env" }],
  ["shell__run", { command: 'psql -c "SELECT * FROM customers"' }],
  ["db__query", { sql: 'SELECT c.* FROM orders o JOIN public."Customers" c ON c.id = o.customer' }],
  ["db__query", { sql: "SELECT * FROM billing.cards" }],
  ["db__read_rows", { tableName: "Customers" }],
  ["crm__get_contact", { id: 7 }],
])("%s %j is sensitive", (tool, args) => expect(isSensitive(tool, args)).toBe(true));

test.each([
  ["fs__read_file", { path: "/srv/app/README.md" }],
  ["fs__read_file", { path: ".env.example" }],
  ["fs__read_file", { path: "secrets.sample.yaml" }],
  ["fs__read_file", { path: "~/.ssh/id_rsa.pub" }],
  ["fs__read_file", { path: "src/secrets/manager.ts" }],
  ["fs__read_file", { path: "node_modules/credentials-provider/README.md" }],
  ["fs__read_file", { path: ".env/lib/site.cfg" }],
  ["fs__list_directory", { path: "/srv/app/secrets" }],
  ["fs__write_file", { path: "notes.md", content: "see .env" }],
  ["shell__run", { command: "ls -l secrets .env" }],
  ["shell__run", { command: "grep -rn secret src" }],
  ["shell__run", { command: "git commit -m 'stop logging secrets'" }],
  ["db__query", { sql: "SELECT * FROM orders WHERE note = 'from customers'" }],
  ["web__fetch", { url: "https://search.example.com/?q=secret" }],
])("%s %j is not", (tool, args) => expect(isSensitive(tool, args)).toBe(false));

test.each([
  ["settings.py", "settings.py"],
  ["*.example", ".env.example"],
  ["/srv/app/private/**", "private/keys.ts"],
])("the pattern %s reaches %s, because it asks for it", (pattern, path) => {
  expect(isSensitive("fs__read_file", { path }, { files: [pattern] })).toBe(true);
});

test.each([
  ["vault://kv/app", true],
  ["config://app/%2Eenv", true],
  ["docs://guide/start", false],
])("the resource %s: %s", (uri, expected) => {
  const { learn, isTainted } = session();
  learn(resource("store", uri), [scanned(`tenant ${VALUE}`)]);
  expect(isTainted(VALUE)).toBe(expected);
});

test("of several files read at once, only the sensitive ones taint", () => {
  const { read, check, isTainted } = session();
  const text = `notes.md:\nbuild 4f9c2e71aa03\n\n---\n.env:\nTENANT=${VALUE}\n`;
  read("fs__read_multiple_files", { paths: ["notes.md", ".env"] }, text);
  expect(isTainted("4f9c2e71aa03")).toBe(false);
  expect(check("slack__post", { text: VALUE })[0].source.label).toBe("fs:.env");
});

test("all of them taint if the files cannot be told apart", () => {
  const { read, isTainted } = session();
  read(
    "fs__read_multiple_files",
    { paths: [".env", "notes.md"] },
    `.env:\nnotes.md:\nTENANT=${VALUE}\n---\nnotes.md:\n`,
  );
  expect(isTainted(VALUE)).toBe(true);
});
