import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { addExceptions } from "../../src/config/add-exceptions.js";
import { Sandbox } from "../support/guard.js";

const NEW = '{ when: "a", action: allow }';
const OLD = "{ when: b, action: block }";

// Each is the file afterwards. «…» is what comes in, and ‹…› what goes.
const LAYOUTS = [
  `«exceptions:\n  - ${NEW}\n»`,
  `# only a comment«\nexceptions:\n  - ${NEW}\n»`,
  `mode: enforce # why\n«exceptions:\n  - ${NEW}\n»\n# the end\n`,
  `mode: enforce«\nexceptions:\n  - ${NEW}\n»`,
  `---\n  mode: enforce\n«  exceptions:\n    - ${NEW}\n»...\n`,
  `exceptions:«\n  - ${NEW}»\nmode: enforce\n`,
  `exceptions:   # none yet«\n  - ${NEW}»\n  # - ${OLD}\nmode: enforce\n`,
  `exceptions:‹ []› # none yet«\n  - ${NEW}»\nmode: enforce\n`,
  `exceptions:‹ ~›«\n  - ${NEW}»`,
  `exceptions: # ours«\n    - ${NEW}»\n    # about b\n    - ${OLD}\n`,
  `exceptions:«\n- ${NEW}»\n- when: b\n  action: block\nmode: enforce\n`,
  `"exceptions": [«${NEW}, »${OLD}]\n`,
  `exceptions: [«${NEW}»\n  # none\n  ]\n`,
  `{«"exceptions": [${NEW}], »"mode": "enforce"}`,
  `{"exceptions": [«${NEW}»]}`,
  `{"exceptions": ‹null›«[${NEW}]»}`,
];

const SAVED_AS = {
  plain: (text) => Buffer.from(text),
  "a BOM": (text) => Buffer.from(`\uFEFF${text}`),
  CRLF: (text) => Buffer.from(`# Windows\n${text}`.replaceAll("\n", "\r\n")),
  CR: (text) => Buffer.from(`# café\n${text}`.replaceAll("\n", "\r")),
};

test.each(Object.keys(SAVED_AS))("every other byte stays, in a file saved with %s", (name) => {
  const box = new Sandbox();
  for (const layout of LAYOUTS) {
    const file = box.write("a.yaml", SAVED_AS[name](layout.replace(/«[^»]*»|[‹›]/g, "")));
    expect.soft(addExceptions(file, [NEW]), layout).toBe(true);
    expect
      .soft(readFileSync(file, "latin1"))
      .toBe(SAVED_AS[name](layout.replace(/‹[^›]*›|[«»]/g, "")).toString("latin1"));
  }
});

test("a file that cannot take it, or that has mistakes, is left as it is", () => {
  const box = new Sandbox();
  const shared = "policy: { tools: &none [] }\nexceptions: *none\n";
  expect(addExceptions(box.write("a.yaml", shared), [NEW])).toBe(false);
  expect(readFileSync(box.path("a.yaml"), "utf8")).toBe(shared);
  expect(() => addExceptions(box.write("b.yaml", "mode: sideways\n"), [NEW])).toThrow(/b\.yaml:1: mode/);
});
