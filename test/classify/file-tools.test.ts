import { expect, test } from "vitest";
import { createClassifier } from "../../src/classify/call.js";

function removalBy(declared, args) {
  const properties = Object.fromEntries(["path", ...declared].map((name) => [name, {}]));
  const classify = createClassifier({ name: "delete_directory", inputSchema: { properties } });
  return classify({ path: "src", ...args }, { home: "/home/ada", bases: ["/home/ada/shop"] }).removals[0]?.operation;
}

const WHOLE = { kind: "delete", recursive: true };

test.each([
  [["dryRun"], { dryRun: true }, undefined],
  [["dry_run"], { dry_run: "yes" }, undefined],
  [["dryRun"], { dryRun: "false" }, WHOLE],
  [[], { dryRun: true }, WHOLE],
  [["recursive"], { recursive: false }, { ...WHOLE, recursive: false }],
  [[], { recursive: false }, WHOLE],
])("only a declared argument makes a removal safer: %j, %j", (declared, args, operation) => {
  expect(removalBy(declared, args)).toEqual(operation);
});
