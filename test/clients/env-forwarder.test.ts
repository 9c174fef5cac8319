import fc from "fast-check";
import { expect, test } from "vitest";
import { EnvForwarder } from "../../src/clients/env-forwarder.js";
import { CLIENTS } from "../../src/clients/table.js";
import { expandVariables } from "../../src/config/variables.js";

const pieces = fc.constantFrom("$", "{", "}", "${", "${A}", "${env:A}", "${B:-x}", "$A", "${{ secrets.A }}", "a", " ");
const values = fc.array(pieces, { maxLength: 8 }).map((parts) => parts.join(""));

test.each(CLIENTS)("a value reaches its server as $name would have expanded it", ({ variable }) => {
  // The result looks like a variable, to show that nothing is expanded twice.
  const asClient = (text) => (variable ? text.replace(new RegExp(variable, "g"), (found) => `\${<${found}>}`) : text);
  const property = fc.property(values, (value) => {
    const forwarder = new EnvForwarder("notes", variable, {});
    const template = forwarder.rewrite(value);
    const env = Object.fromEntries([...forwarder.forwarded].map(([name, reference]) => [name, asClient(reference)]));
    expect(expandVariables(template, env)).toBe(asClient(value));
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
