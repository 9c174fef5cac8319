import { describe, expect, test } from "vitest";
import { INJECTION_RULES } from "../../../src/detectors/text/injection/rules.js";
import { SECRET_RULES } from "../../../src/detectors/text/secrets/rules.js";
import { expand } from "../../support/fake.js";
import { scan } from "./support.js";

describe.each([
  ["secrets", SECRET_RULES],
  ["injections", INJECTION_RULES],
])("the examples of %s", (list, rules) => {
  test.each(rules)("$id", ({ id, examples }) => {
    const rulesIn = (example) => scan(expand(example))[list].map((match) => match.rule);
    for (const example of examples.match) expect.soft(rulesIn(example), example).toContain(id);
    for (const example of examples.pass) expect.soft(rulesIn(example), example).not.toContain(id);
  });
});
