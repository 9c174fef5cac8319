import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { overlap } from "../../src/evidence/places.js";
import { project } from "./project.js";

/** Takes the place of `rm -rf`, and only prints what it is given. */
const RECORDER = `rm() { shift; local path; for path; do printf '%s\\t%s\\n' "$PWD" "$path" >&3; done; }; export -f rm`;
const PRECIOUS = ["src", "web", "uploads", "data", ".git"];

const oneOf = fc.constantFrom;
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));

// Each of these is harmless from some folder, or with some value, and not from another.
const removal = joined(
  oneOf("rm -rf "),
  oneOf("src", "*", '"$a"', '"$a"/src', '"$a"/*', "$b", '"$1"', `"$\{list[@]}"`, '"$PWD"/src'),
);
const value = oneOf("dist", "dist", "src", "$PWD", "$(pwd)", '"$PWD/dist"', "$a", "$(cd .. && pwd)", "$OLDPWD");
const simple = fc.oneof(
  joined(
    oneOf("cd ", "cd ", "pushd "),
    oneOf("dist", "dist", "docs", "..", "missing", "../dist", "di*", '"$a"', '"$PWD/.."'),
  ),
  oneOf(
    "cd dist",
    "cd ..",
    "cd -",
    "popd",
    "true",
    "false",
    "step",
    "step dist",
    "step src dist",
    'step "$a"',
    "shift",
    "set -e",
    "set +e",
    "unknown",
    "(exit)",
    "continue",
  ),
  joined(oneOf("a=", "a=", "b="), value),
  joined(oneOf("list=(dist ", "list+=("), value, oneOf(")")),
);
const separator = oneOf("; ", " && ", " && ", " || ");
const list = joined(
  fc.oneof(simple, joined(simple, separator, simple)),
  separator,
  fc.oneof(simple, simple, removal, oneOf("exit")),
);
const frame = oneOf(
  "step() { @; }",
  "step() { local a=dist; @; }",
  "step() { false || return; @; }",
  "trap '@' EXIT",
  "(@)",
  "(@) || true",
  "{ @; } && true",
  "if @; then true; fi",
  "if false; then @; fi",
  "for n in 1 2; do @; done",
  "for b in dist; do @; done",
  "for a in docs dist; do (@); done",
  "bash -c '@'",
  'bash -c "@"',
);
const compound = fc
  .tuple(
    frame,
    fc.oneof(simple, list, removal).filter((body) => !body.includes("step")),
  )
  .map(([around, body]) => around.replace("@", () => (around.includes('"') ? body.replaceAll('"', "") : body)));
const script = joined(
  oneOf("a=dist; b=dist; list=(dist); "),
  fc
    .array(joined(fc.oneof(simple, list, compound), oneOf("; ")), { minLength: 1, maxLength: 4 })
    .map((steps) => steps.join("")),
  removal,
);

test.skipIf(process.platform === "win32")(
  "`rm -rf` passes only where bash would hand it none of the user's work",
  async () => {
    const { actionOf, box, folder, user } = await project({ local: "certain" });
    // No real `rm` can be found from there.
    const PATH = box.path("only-bash");
    await user(`mkdir '${PATH}' && ln -s "$(command -v bash)" '${PATH}'`);
    const takenBy = (line) => {
      const stdio = ["ignore", "ignore", "ignore", "pipe"];
      const { output } = spawnSync("bash", ["-c", `${RECORDER}\n${line}`], { cwd: folder, env: { PATH }, stdio });
      const records = [...String(output[3]).matchAll(/^(.+)\t(.+)$/gm)];
      return records.map(([, from, path]) => resolve(from, path)).filter(existsSync);
    };
    const holdsWork = (path) => PRECIOUS.some((name) => overlap(path, resolve(folder, name)));
    expect(takenBy("cd docs; rm -rf ../src").filter(holdsWork)).toHaveLength(1);

    let passed = 0;
    const property = fc.asyncProperty(script, async (line) => {
      if ((await actionOf(line)) !== "allow") return;
      passed++;
      expect(takenBy(line).filter(holdsWork)).toEqual([]);
    });
    await fc.assert(property, { seed: 15, numRuns: 300 });
    expect(passed).toBeGreaterThan(30);
  },
);
