import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { escapeGlob } from "../../src/classify/glob.js";
import { compileWildcards } from "../../src/detectors/match/wildcard.js";
import { exceptionLine } from "../../src/report/exception.js";
import { printable } from "../../src/util/printable.js";
import { Sandbox } from "../support/guard.js";

const found = { type: "dangerous_command", rule: "rm_rf", action: "block", when: "rm -rf build" };

test("any rule and subject parse back exactly, from a line that is safe to print", () => {
  const text = fc.oneof(
    fc.string(),
    fc.string({ unit: "binary" }),
    fc.constantFrom("true", "Null", "1e3", "a: b", "\ud800"),
  );
  const property = fc.property(text, text, (name, subject) => {
    const [rule, when] = [name || "rule", escapeGlob(subject)];
    const line = exceptionLine("shell__run", { ...found, rule, when });
    expect(parse(line)).toEqual([{ tool: "shell__run", detection: found.type, rule, when, action: "allow" }]);
    expect(printable(line)).toBe(line);
  });
  fc.assert(property, { seed: 8, numRuns: 500 });
});

test.each(["guard_control", "guard_files"])("none is offered that would lift %s", (rule) => {
  expect(exceptionLine("shell__run", { ...found, rule })).toBeUndefined();
});

test.each(["a__*", "a__?", "a__[b]", "a__{b,c}"])("a tool named %s covers only itself", (tool) => {
  const matches = compileWildcards([parse(exceptionLine(tool, found))[0].tool]);
  expect([matches(tool), matches("a__b")]).toEqual([true, false]);
});

test.each(["kill_switch", "stale_placeholder", "inspection_failed"])("%s has no exception", (type) => {
  expect(exceptionLine("shell__run", { ...found, type })).toBeUndefined();
});

test.each([{ when: undefined }, { when: "*.com" }, { when: "{a,b}.com" }, { rule: "" }])(
  "no line is offered that would be wider than its finding: %o",
  (change) => {
    expect(exceptionLine("shell__run", { ...found, ...change })).toBeUndefined();
  },
);

test("a tool's name is enough for a finding in its definition", () => {
  expect(exceptionLine("a__b", { type: "tool_poisoning", rule: "secrecy", action: "block" })).toContain('tool: "a__b"');
});

test("tail, report and check offer one fingerprint for a command too long to quote", async () => {
  const box = new Sandbox();
  const definition = { inputSchema: { type: "object", properties: { command: { type: "string" } } } };
  const client = await box.start({ servers: [box.mock("shell", { tools: { run: { text: "ok", definition } } })] });
  const args = { command: `rm -rf /srv/${"x".repeat(1200)}` };
  await client.call("shell__run", args);
  const views = [
    ["tail", "--no-follow"],
    ["report"],
    ["report", "--json"],
    ["check", "shell__run", JSON.stringify(args)],
  ];
  const { fingerprint } = box.records("call")[0].detections[0].scope;
  for (const view of views)
    expect(box.cli(view).stdout).toMatch(new RegExp(`rm_rf, fingerprint: \\\\?"${fingerprint}`));
});
