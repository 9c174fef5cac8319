import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { compileWildcards } from "../../src/detectors/match/wildcard.js";
import { exceptionLine } from "../../src/report/exception.js";
import { printable } from "../../src/util/printable.js";

const found = { type: "dangerous_command", rule: "rm_rf", action: "block" };

test("any rule and subject parse back exactly, from a line that is safe to print", () => {
  const text = fc.oneof(
    fc.string(),
    fc.string({ unit: "binary" }),
    fc.constantFrom("true", "Null", "1e3", "a: b", "\ud800"),
  );
  const property = fc.property(text, text, (rule, when) => {
    const line = exceptionLine("shell__run", { ...found, rule, when });
    expect(parse(line)).toEqual([{ tool: "shell__run", detection: found.type, rule, when, action: "allow" }]);
    expect(printable(line)).toBe(line);
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test.each(["a__*", "a__?", "a__[b]", "a__{b,c}"])("a tool named %s covers only itself", (tool) => {
  const matches = compileWildcards([parse(exceptionLine(tool, found))[0].tool]);
  expect([matches(tool), matches("a__b")]).toEqual([true, false]);
});

test.each(["kill_switch", "stale_placeholder", "inspection_failed"])("%s has no exception", (type) => {
  expect(exceptionLine("shell__run", { ...found, type })).toBeUndefined();
});
