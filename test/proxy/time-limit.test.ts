import { expect, test } from "vitest";
import { withinTimeLimit } from "../../src/proxy/time-limit.js";

test("work that never ends, or throws, gives nothing", () => {
  expect(withinTimeLimit(() => /(a+)+$/.test(`${"a".repeat(100)}!`))).toBeUndefined();
  expect(withinTimeLimit(() => JSON.parse("{"))).toBeUndefined();
});

test("time in which the process does not run is not held against the work", () => {
  const stalls = [60_000];
  const work = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, stalls.pop() ?? 0) && "done";
  expect(withinTimeLimit(work)).toBe("done");
});
