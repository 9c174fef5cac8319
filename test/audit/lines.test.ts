import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { MAX_LINE_BYTES, readLines, readLinesBackwards } from "../../src/audit/lines.js";
import { withLogFile } from "../../src/audit/log-file.js";
import { scratchLog } from "./support.js";

function readBothWays(path, text) {
  writeFileSync(path, text);
  const copy = (line) => ({ ...line, bytes: line.bytes.toString() });
  return withLogFile(path, (file) => [
    Array.from(readLines(file), copy),
    Array.from(readLinesBackwards(file), copy).reverse(),
  ]);
}

test("both directions give the same lines, whatever their lengths", () => {
  const path = scratchLog();
  const length = fc.oneof(fc.nat(3), fc.integer({ min: 4090, max: 4100 }), fc.integer({ min: 262_140, max: 262_148 }));
  const property = fc.property(fc.array(length, { maxLength: 8 }), (lengths) => {
    const text = lengths.map((count) => "x".repeat(count)).join("\n");
    const [forward, backward] = readBothWays(path, text);
    expect(forward.map((line) => line.bytes + (line.terminated ? "\n" : "")).join("")).toBe(text);
    expect(backward).toEqual(forward);
  });
  fc.assert(property, { seed: 3, numRuns: 150 });
});

test("a line past the limit comes in pieces", () => {
  for (const lines of readBothWays(scratchLog(), `${"x".repeat(MAX_LINE_BYTES + 5)}\nlast\n`)) {
    expect(lines.map((line) => line.bytes.length > MAX_LINE_BYTES)).toEqual([false, false, false]);
    expect(lines[2].bytes).toBe("last");
  }
});
