import { describe, expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { callTo, scanned, session } from "../session.js";

// Keeps a result from being short, so that only its values are remembered.
const PADDING = `\n${"# nothing to see on this line\n".repeat(20)}`;

function isTaintedBy(content: string, value: string) {
  const { readFile, isTainted } = session();
  readFile("/srv/app/secrets.txt", content + PADDING);
  return isTainted(value);
}

describe("a sensitive result gives up", () => {
  const hook = expand("{alnum:12}7{alnum:12}");
  const slashed = expand("/{alnum:10}+7{alnum:20}=");
  test.each([
    ["DB_PASSWORD=Plum-Orchard-5518", "Plum-Orchard-5518"],
    ['\uFEFFexport TENANT="acme-prod-88412"\r\nPORT=1\r\n', "acme-prod-88412"],
    ["SALT=ab:cd(12)ef;gh # keep", "ab:cd(12)ef;gh"],
    [`SEED=${slashed}`, slashed],
    ["[db]\npassword = swordfish", "swordfish"],
    ["db:\n  password: swordfish", "swordfish"],
    ['{"db":{"password":"blue horse stapler"}}', "blue horse stapler"],
    [JSON.stringify({ password: 'pe"ar\\tree' }), 'pe"ar\\tree'],
    ["{'passcode': '482913'}", "482913"],
    ['{"stdout":"A=1\\nTENANT=acme88412prod\\nB=2"}', "acme88412prod"],
    [".env:12:DB_PASS=swordfish", "swordfish"],
    ["DATABASE_URL=postgres://app:Kestrel77@db.example.test/app", "Kestrel77"],
    [`HOOK=https://hooks.example.test/in/${hook}`, hook],
    ['name,password\n"Lee, Ann",swordfish\n', "swordfish"],
    [" id | password\n----+----------\n  1 | swordfish\n", "swordfish"],
    ["| user | api key |\n|---|---|\n| ann | kestrelnest |\n", "kestrelnest"],
    ["[(17, 'ann.lee@example.com')]", "Ann.Lee@example.com"],
    ["17,ann@example.com,415-555-0134", "415-555-0134"],
    ["17 415-555-0134", "4155550134"],
    ["Call +1 (415) 555-0134.", "(415) 555-0134"],
    ["ssn: 078-05-1120", "078051120"],
    ["card 4111 1111 1111 1234 on file", "4111111111111234"],
    ["The door code is **north7gate42west**.", "north7gate42west"],
    ["番号はnorth7gate42westです", "north7gate42west"],
  ])("%j: %s", (content, value) => expect(isTaintedBy(content, value)).toBe(true));
});

describe("a sensitive result does not taint", () => {
  test.each([
    ["MODE", "production"],
    ["PORT", "3000"],
    ["KDF", "PBKDF2-HMAC-SHA256"],
    ["SINCE", "2024-01-15"],
    ["SINCE", "2024-01-15T10:30:00.000Z"],
    ["SINCE", "20240115T103000Z"],
    ["SINCE", "15-Jan-2024"],
    ["SINCE", "1705314600"],
    ["DATA", "/var/lib/postgresql/15/main"],
    ["DATA", "./build/x86_64-linux/out"],
    ["DATA", "C:\\Users\\ann\\Project2024\\out"],
    ["LOG", "logs/server2024.log"],
    ["API", "https://api2.example.com:8443/v1/orders?limit=100"],
    ["SMTP", "smtp.office365.example.com"],
    ["API_KEY", "nvapi-"],
    ["CACHE", "localhost:6379"],
    ["HOSTS", "localhost,127.0.0.1"],
    ["BIND", "192.168.100.200"],
    ["REGION", "ap-southeast-2"],
    ["IMAGE", "postgres:15.4-alpine"],
    ["MODEL", "gpt-4o-mini-2024-07-18"],
    ["MAX_BYTES", "1073741824"],
    ["RATIO", "0.123456789"],
    ["DB_PASSWORD", "postgres"],
    ["API_KEY", "${OTHER_API_KEY}"],
    ["PAGE_TOKEN", "nextpage"],
  ])("%s=%s", (name, value) => expect(isTaintedBy(`${name}=${value}`, value)).toBe(false));

  test("the names of its values", () => {
    expect(isTaintedBy("OAUTH2_CLIENT_ID=x\nS3_BUCKET_NAME=", "OAUTH2_CLIENT_ID and S3_BUCKET_NAME")).toBe(false);
    expect(isTaintedBy('{"address_line1": "x"}', "address_line1")).toBe(false);
  });

  test("the plain cells of structured content", () => {
    const { learn, isTainted } = session({ db_tables: ["customers"] });
    const cells = [scanned("awaiting review", "status"), scanned("ann@example.com", "email")];
    learn(callTo("db__query", { sql: "SELECT * FROM customers" }), cells);
    expect([isTainted("awaiting review"), isTainted("ann@example.com")]).toEqual([false, true]);
  });
});

describe("a short sensitive result", () => {
  test.each([
    ["swordfish\n", true],
    ["the launch moves to the old harbour", true],
    ["production\n", false],
    ["MODE=production", false],
    ["/var/lib/app", false],
    ["No results found", false],
    ["Successfully wrote to /srv/app/secrets.txt", false],
  ])("%j is remembered whole: %s", (content, expected) => {
    const { readFile, isTainted } = session();
    readFile("/srv/app/secrets.txt", content);
    expect(isTainted(content.trim())).toBe(expected);
  });
});

describe("any other result", () => {
  test("gives up a labelled password and nothing else", () => {
    const { read, isTainted } = session();
    read(
      "wiki__get_page",
      { title: "Runbook" },
      "DB password: Tr0ub4dor-horse-91\nAsk ann@example.com, rack b12-row44-x7",
    );
    expect(["Tr0ub4dor-horse-91", "ann@example.com", "b12-row44-x7"].map(isTainted)).toEqual([true, false, false]);
  });

  test("does not taint a handle or a cursor", () => {
    const { read, isTainted } = session();
    const [tab, cursor] = [expand("{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"), expand("{alnum:40}")];
    read("browser__open", {}, JSON.stringify({ tabId: tab, nextPageToken: cursor }));
    expect([tab, cursor].map(isTainted)).toEqual([false, false]);
  });
});
