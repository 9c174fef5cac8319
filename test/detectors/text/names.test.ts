import { expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { scan } from "./support.js";

function namesIn(template: string, key?: string) {
  const { secrets, credentials } = scan(expand(template), key);
  return [...secrets, ...credentials].map(({ name }) => name);
}

test.each([
  ["PORT=1\nDB_PASSWORD=Plum-Orchard-5518", "DB_PASSWORD"],
  ["export CI_BOT='ghp_{alnum:36}'", "CI_BOT"],
  ['{"out":"A=1\\nCI_BOT=ghp_{alnum:36}"}', "CI_BOT"],
  ['{"bot":"ghp_{alnum:36}"}', "bot"],
  ["DATABASE_URL=postgres://app:{alnum:12}@db.example.com/shop", "DATABASE_URL"],
  ["curl -H 'Authorization: Bearer {alnum:40}'", "Authorization"],
  ["deploy --api-key {alnum:32}", "api-key"],
  ["\x1b[32mCI_BOT\x1b[m=ghp_{alnum:36}", "CI_BOT"],
  ['{"name": "SESSION_SECRET", "value": "{hex:48}"}', "SESSION_SECRET"],
  ["login,api_key\nmaria,{alnum:24}", "api_key"],
  ["kind: Secret\nstringData:\n  cookie: {alnum:32}", "cookie"],
  ["use ghp_{alnum:36} for now", undefined],
  ["postgres://app:{alnum:12}@db.example.com/shop", undefined],
  ["{alnum:30}=ghp_{alnum:36}", undefined],
  ["Plum-5518: ghp_{alnum:36}", undefined],
])("the value in %j is named %s", (template, name) => expect(namesIn(template)).toEqual([name]));

test("a value is named by its object key", () => expect(namesIn("{alnum:32}", "apiKey")).toEqual(["apiKey"]));

test("one secret never names another", () => {
  expect(namesIn(`AKIA${"HERONSTONEANDRED"}: ghp_{alnum:36}`)).toEqual([undefined, undefined]);
});
