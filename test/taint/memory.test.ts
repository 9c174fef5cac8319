import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { callTo, mentionsIn, newPlaceholders, session } from "./session.js";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

function heapInUse() {
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

test("what is remembered does not keep the result that it was cut from alive", () => {
  const { readFile, tracker } = session();
  const placeholders = newPlaceholders();
  const megabyte = 2 ** 20;
  const before = heapInUse();
  for (let n = 10; n < 40; n++) {
    const text = `acme-prod-tenant-${n}\n[REDACTED:rule:000000${n}]\n${"-".repeat(megabyte)}`;
    readFile(".env", text);
    placeholders.noteLiterals(text);
    placeholders.issue(callTo("fs__read_file", { path: ".env" }), text, { start: 0, end: 19, rule: "rule" });
  }
  expect(heapInUse() - before).toBeLessThan(10 * megabyte);
  expect(tracker.find("acme-prod-tenant-10")).toHaveLength(1);
  expect(mentionsIn(placeholders, callTo("fs__write_file"), "[REDACTED:rule:00000010]")).toEqual([]);
});
