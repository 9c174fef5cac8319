import { describe, expect, test } from "vitest";
import { contentOf, scanMessage } from "../../../src/guard/scanned-message.js";
import { scan } from "../../detectors/text/support.js";
import { expand } from "../../support/fake.js";
import { callTo, session } from "../session.js";

function isTaintedBy(result: unknown, value: string) {
  const { learn, isTainted } = session();
  learn(callTo("crm__lookup"), contentOf(scanMessage(result, { scan })));
  return isTainted(value);
}

describe("any result", () => {
  test.each([
    [`paid with 4716 2093 5581 ${withCheckDigit("471620935581740").slice(-4)}.`, withCheckDigit("471620935581740")],
    [
      { card: Number(withCheckDigit("531872904416283")) },
      withCheckDigit("531872904416283").replace(/.{4}(?!$)/g, "$& "),
    ],
    [JSON.stringify({ out: `card\n${withCheckDigit("37419280553162")}\n` }), withCheckDigit("37419280553162")],
    ['[{"ssn":"912-34-5678"}]', "912345678"],
    ["Her Social Security number is 536 90 4172.", "536 90 4172"],
    ["National Insurance no: JG 10 37 59 A", "JG 10 37 59 A"],
    [{ passportNumber: "X4820175" }, "X4820175"],
    [{ customer_ssn: 536904172 }, "536-90-4172"],
    [" id | cpf\n----+----\n  1 | 390.533.447-05\n", "390.533.447-05"],
    [{ columns: ["id", "ssn"], rows: [[1, "536-90-4172"]] }, "536-90-4172"],
    [JSON.stringify({ columns: ["id", "ssn"], rows: [[1, "536-90-4172"]] }), "536-90-4172"],
  ])("taints the number in %j", (result, value) => expect(isTaintedBy(result, value)).toBe(true));

  test.each([
    ["card @", "4242424242424242"],
    ["card @", "378282246310005"],
    ["card @", withCheckDigit("971620935581740")],
    ["card @", String(BigInt(withCheckDigit("471620935581740")) ^ 1n)],
    ['{"order_id": "@"}', withCheckDigit("471620935581740")],
    ["ratio 0.@", withCheckDigit("471620935581740")],
    ["invoice @", "536-90-4172"],
    ["ssn: @", "123-45-6789"],
    ["passport: @", "2031-05-17"],
  ])("does not taint %s with %s", (text, value) => expect(isTaintedBy(text.replace("@", value), value)).toBe(false));
});

describe("a sensitive file", () => {
  const taints = (line: string) => {
    const { readFile, isTainted } = session();
    readFile("/srv/app/.env", `${line}\n`);
    return [isTainted(line), isTainted(line.slice(line.indexOf("=") + 1))];
  };

  test.each([
    "S3_BUCKET=shop-uploads-eu2031",
    "S3_BUCKET_UPLOADS=shop-uploads-eu2031",
    "K8S_NAMESPACE=shop-staging01",
    "STRIPE_PRICE_ID=price_{alnum:24}",
    "AWS_ACCOUNT_ID=481920375561",
    "GOOGLE_CLIENT_ID=481920375561-{lower:32}.apps.googleusercontent.com",
    "SUPPORT_EMAIL=care@shop.example",
    "NOTIFY=no-reply@shop.example",
    "SENTRY_DSN=https://{hex:32}@o450.ingest.example.com/4507",
    "STRIPE_KEY=pk_live_{alnum:24}",
    "NEXT_PUBLIC_MAP_TOKEN={alnum:32}",
    "FIREBASE_API_KEY=AIza{alnum:35}",
    "THEME=midnight",
  ])("does not taint %s", (line) => expect(taints(expand(line))).toEqual([false, false]));

  test.each([
    "VAULT_SECRET_ID={hex:32}",
    "SESSION_ID={hex:32}",
    "PEPPER=a7{alnum:20}",
    "OWNER_EMAIL=ann.lee@shop.example",
    "DB_PASSWORD=blue horse stapler",
  ])("taints %s", (line) => expect(taints(expand(line))).toEqual([true, true]));
});

test("a sensitive table keeps its ids and addresses tainted", () => {
  const { read, isTainted } = session({ db_tables: ["customers"] });
  read("db__query", { sql: "SELECT * FROM customers" }, '[{"id": "cus_48f19a2c77d0", "email": "info@lee.example"}]');
  expect(["cus_48f19a2c77d0", "info@lee.example"].map(isTainted)).toEqual([true, true]);
});

function withCheckDigit(digits: string) {
  const doubled = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 === 0 ? 2 : 1));
  const sum = [...doubled.join("")].reduce((total, digit) => total + Number(digit), 0);
  return digits + ((10 - (sum % 10)) % 10);
}
