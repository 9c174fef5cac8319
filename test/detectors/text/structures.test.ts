import { describe, expect, test } from "vitest";
import { stringify } from "yaml";
import { scanMessage } from "../../../src/guard/scanned-message.js";
import { expand } from "../../support/fake.js";
import { credentialsIn, scan, secretsIn } from "./support.js";

const KEY = expand("{alnum:32}");
const HASH = expand("{hex:40}");
const CHOSEN = "Fern-Lantern-4471";

const secretsInData = (body) =>
  scanMessage(body, { scan }).texts.flatMap(({ text, scan }) => scan.secrets.map((at) => text.slice(at.start, at.end)));

describe.each([
  ["psql", " id | password | note\n----+----------+-----\n  1 | @ | first one\n(1 row)\n"],
  ["psql, one column", "    password    \n----------------\n @\n(1 row)\n"],
  ["psql, unaligned", "id|smtp_password\n1|@\n"],
  ["psql, expanded", "-[ RECORD 1 ]---\nid       | 1\npassword | @\n"],
  ["psql, expanded pairs", "-[ RECORD 1 ]---\nname  | smtp_password\nscope | all\nvalue | @\n"],
  ["psql, rows only", "smtp_password|@\nport|25\n"],
  ["mysql", "+----+----------+\n| id | password |\n+----+----------+\n|  1 | @ |\n+----+----------+\n"],
  ["mysql, batch", "id\tpassword\n1\t@\n"],
  ["mysql, vertical", "*********** 1. row ***********\n option_name: smtp_pass\noption_value: @\n"],
  ["box-drawn", "┌────┬──────────┐\n│ id │ password │\n├────┼──────────┤\n│ 1  │ @ │\n└────┴──────────┘\n"],
  ["box-drawn pairs", "│ DB_PASSWORD │ @ │\n"],
  ["Markdown", "Accounts:\n\n| User | **Password** |\n|:--|--|\n| maria | `@` |\n"],
  ["Markdown pairs", "| Name | Scope | Value |\n|--|--|--|\n| DB_PASSWORD | all | @ |\n"],
  ["CSV", 'login,password,note\r\nmaria,"@","a, b"\r\n'],
  [
    "PowerShell",
    "\nName                           Value\n----                           -----\nDB_PASSWORD                    @\n",
  ],
  ["PowerShell, list", "Name    : PATH\nValue   : /bin\n\nName    : DB_PASSWORD\nValue   : @\n"],
  ["padded columns", "USER    PASSWORD\nmaria   @\n"],
  ["JSON pairs", '[{"name": "DB_PASSWORD", "type": "plain", "value": "@"}]'],
  ["JSON pairs, value first", '[{"value": "@", "key": "DB_PASSWORD"}, {"value": "on-42-ab", "key": "MODE"}]'],
  ["JSON under a name", '{"db_password": {"sensitive": true, "value": "@"}}'],
  ["YAML pairs", "env:\n  - value: @\n    name: DB_PASSWORD\n  - value: build-2210\n    name: RELEASE\n"],
  ["a stack's parameters", '{"ParameterKey": "DbPassword", "ParameterValue": "@"}'],
])("%s", (_name, layout) => {
  test("masks a random value, and remembers a chosen one", () => {
    expect(secretsIn(layout.replace("@", KEY))).toEqual([KEY]);
    expect(credentialsIn(layout.replace("@", CHOSEN))).toEqual([CHOSEN]);
  });

  test("is read inside a JSON string too", () => {
    expect(secretsIn(JSON.stringify({ stdout: layout.replace("@", KEY) }))).toEqual([KEY]);
  });

  test("passes under another name", () => {
    expect(secretsIn(layout.replace(/pass(?:word)?/i, "revision").replace("@", HASH))).toEqual([]);
  });
});

test("a name labels no value of the next record", () => {
  expect(secretsIn(`- name: DB_PASSWORD\n  from: vault\n- value: ${HASH}\n  name: COMMIT\n`)).toEqual([]);
  expect(secretsIn(`[{"name": "DB_PASSWORD"}, {"value": "${HASH}"}]`)).toEqual([]);
});

test("pairs in structured data", () => {
  const env = [
    { value: KEY, name: "API_KEY" },
    { name: "COMMIT", value: HASH },
  ];
  expect(secretsInData({ env })).toEqual([KEY]);
  expect(secretsInData({ outputs: { db_password: { value: KEY }, commit: { value: HASH } } })).toEqual([KEY]);
});

describe("a Kubernetes Secret", () => {
  const data = { "smtp.relay": btoa(CHOSEN), cookie: btoa(KEY), username: btoa("shop_app") };
  const values = [data["smtp.relay"], data.cookie];
  const secret = { apiVersion: "v1", data, kind: "Secret", metadata: { name: "shop", labels: { commit: HASH } } };
  const configMap = { data: { build: HASH }, kind: "ConfigMap" };
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": `${JSON.stringify(secret)}\n` };
  const numbered = (text) => text.replace(/^.+/gm, (line, at) => `${String(at).padStart(6)}\t${line}`);

  describe.each([
    ["alone", secret, values],
    ["in a list", { items: [configMap, secret, configMap], kind: "List" }, values],
    ["in the API's list", { kind: "SecretList", items: [{ data }] }, values],
    ["with stringData", { kind: "Secret", stringData: { cookie: KEY, host: "db.internal" } }, [KEY]],
    ["as last applied", { ...secret, metadata: { annotations } }, [...values, ...values]],
    ["but not a ConfigMap that names one", { ...configMap, spec: { ref: { kind: "Secret", name: "shop" } } }, []],
  ])("%s", (_name, object, expected) => {
    const yaml = stringify(object, { indentSeq: false, lineWidth: 0, aliasDuplicateObjects: false });
    test.each([
      ["YAML", yaml],
      ["YAML among other documents", `${stringify(configMap)}---\n${yaml}---\n${stringify(configMap)}`],
      ["numbered YAML with CRLF", numbered(yaml).replaceAll("\n", "\r\n")],
      ["YAML with inline values", yaml.replace(/^data:\n {2}(.*)\n {2}(.*)\n {2}(.*)$/m, "data: { $1, $2, $3 }")],
      ["JSON", JSON.stringify(object, null, 4)],
      ["YAML inside JSON", JSON.stringify({ stdout: yaml })],
      ["JSON inside JSON", JSON.stringify({ stdout: JSON.stringify(object) })],
    ])("%s", (_format, text) => expect(secretsIn(text)).toEqual(expected));

    test("structured", () => expect(secretsInData({ structuredContent: object })).toEqual(expected));
  });

  test("the secret is the decoded value", () => {
    expect(scan(stringify(secret)).secrets.map(({ value }) => value)).toEqual([CHOSEN, KEY]);
  });
});
