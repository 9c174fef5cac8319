import fc from "fast-check";
import { expect, test } from "vitest";
import { mcpPrefix } from "../../src/clients/rules/claude-code.js";
import { onPattern } from "../../src/clients/rules/patterns.js";

const pieces = (...parts) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 5 }).map((all) => all.join(""));

test("a pattern that lets a server move matches each of its tools as it did before", () => {
  const patterns = pieces("mcp__", "mcp__git", "m", "git", "hub", "__", "push", "*", "*", "?");
  const property = fc.property(patterns, pieces("git", "hub"), pieces("push", "git", "__"), (pattern, server, tool) => {
    fc.pre(!onPattern(pattern, mcpPrefix, { server, entryName: "agent-guard", guardName: server }));
    const matches = (name) => new RegExp(`^${pattern.replaceAll("?", ".").replace(/\*+/g, ".*")}$`).test(name);
    expect(matches(`mcp__agent-guard__${server}__${tool}`)).toBe(matches(`mcp__${server}__${tool}`));
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
