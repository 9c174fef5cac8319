import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { scanMessage } from "../../../src/guard/scanned-message.js";
import { expand } from "../../support/fake.js";
import { session } from "../../taint/session.js";
import { credentialsIn, scan, secretsIn } from "./support.js";

const LAYOUTS = {
  JSON: (password) => JSON.stringify({ user: "app", password, port: 1 }, null, 2),
  YAML: (password) => stringify({ db: { password, port: 1 } }),
  "single-quoted YAML": (password) => stringify({ password }, { defaultStringType: "QUOTE_SINGLE" }),
  INI: (password) => `[db]\r\npassword = ${password}\r\nport = 1\r\n`,
  dotenv: (password) => `PORT=1\nDB_PASSWORD=${password} # rotated\n`,
  "quoted dotenv": (password) => `DB_PASSWORD=${JSON.stringify(password)}\nPORT=1`,
};

describe.each(Object.entries(LAYOUTS))("a password in %s", (_name, layout) => {
  test.each([..." \\'\"é密,;<(`$&|*", "🔑"])("is masked whole with %j in it", (sign) => {
    const missed = [];
    for (let seed = 0; seed < 40; seed++) {
      const [first, second] = [expand("{alnum:12}", seed), expand("{alnum:14}", seed)];
      const plain = layout(first + sign + second);
      for (const text of [plain, JSON.stringify({ content: plain })]) {
        const [secret = ""] = secretsIn(text);
        if (!secret.startsWith(first) || !secret.endsWith(second)) missed.push(text);
      }
    }
    expect(missed).toEqual([]);
  });

  test.each(["Fern's-Lantern-4471", "Fern\\Lantern4471", "Fern密码Lantern4471", "Fougère-4471"])(
    "is remembered whole as %s",
    (password) => {
      const { readFile, tracker } = session();
      readFile("/srv/app/notes.txt", layout(password));
      expect(tracker.find(password)).toMatchObject([{ start: 0, end: password.length }]);
    },
  );
});

test.each([
  ['{"password": "Fern Lantern 4471"}', ["Fern Lantern 4471"]],
  ["password: violet tractor under glass", ["violet tractor under glass"]],
  ["PGPASSWORD=Fern-4471 psql shop", ["Fern-4471"]],
  ["password: Fern-4471 (until Friday)", ["Fern-4471"]],
  ["curl -d 'password=Fern-4471' https://example.com", ["Fern-4471"]],
  ["password: must contain special characters", []],
  ["password: see ticket OPS-4471", []],
])("where the value ends in %j", (text, values) => expect(credentialsIn(text)).toEqual(values));

test.each(["<password>@</password>", "Server=db;Password=@;User Id=app", "- **Password**: @", "DB password: @\n"])(
  "a random password with a space is masked whole in %j",
  (layout) => {
    const password = expand("{alnum:12} {alnum:13}");
    expect(secretsIn(layout.replace("@", password))).toEqual([password]);
  },
);

describe("UTF-16 that is read as UTF-8", () => {
  const token = expand("ghp_{alnum:36}");
  const misread = Buffer.from(`\ufeffDB_PASSWORD=Fern-4471\r\nBOT=${token}\r\n`, "utf16le").toString();

  test.each([misread, JSON.stringify({ misread })])("hides nothing", (text) => {
    expect(scan(text)).toMatchObject({ secrets: [{ value: token }], credentials: [{ value: "Fern-4471" }] });
  });

  test("is not what parts the output of env -0", () => {
    expect(secretsIn(`A=1\0BOT=${token}\0HOME=/root\0`)).toEqual([token]);
  });
});

describe("rows as arrays", () => {
  const [key, hash] = [expand("{alnum:32}"), expand("{hex:40}")];
  const rows = [[7, hash, key]];
  test.each([
    { columns: ["id", "commit", "api_key"], rows },
    { rows, fields: ["id", "commit", "api_key"].map((name) => ({ name, type: "text" })) },
    { meta: { columns: ["id", "commit", "api_key"] }, result: { data: rows } },
    { values: [["id", "commit", "API key"], ...rows] },
    {
      columns: ["name", "value"],
      rows: [
        ["commit", hash],
        ["smtp_password", key],
      ],
    },
  ])("%j", (table) => {
    const json = JSON.stringify(table);
    for (const body of [table, json, `Result:\n${JSON.stringify(table, null, 2)}`, JSON.stringify({ json })]) {
      const { texts } = scanMessage(body, { scan });
      expect(texts.flatMap(({ scan }) => scan.secrets.map(({ value }) => value))).toEqual([key]);
    }
  });
});
