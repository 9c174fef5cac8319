import fc from "fast-check";
import { expect, test } from "vitest";
import { escapeGlob } from "../../src/classify/glob.js";
import { compilePathFilter } from "../../src/report/path-filter.js";

test.each([
  ["/srv/*", "/srv/a.ts", true],
  ["/srv/*", "/srv/src/a.ts", false],
  ["/srv/**", "/srv/src/a.ts", true],
  ["/src", "/srv/src/a.ts", false],
  ["src", "/srv/src/a.ts", true],
  ["src", "/srv/src-old/a.ts", false],
  ["s*c/", "/srv/src/a.ts", true],
  ["*.{js,ts}", "/srv/src/A.TS", true],
  ["*", "/srv/.env", true],
  ["app/[id]/page.tsx", "/srv/app/[id]/page.tsx", true],
  ["C:\\Users\\*\\a.ts", "c:/users/ann/a.ts", true],
  ["/", "/srv/a.ts", true],
])("%s on %s: %s", (glob, path, expected) => {
  expect(compilePathFilter([glob])(path)).toBe(expected);
});

test("the page's link to any path finds that path", () => {
  const path = fc.string({ unit: fc.constantFrom(..."aB/\\.*?[]{},!$ é"), minLength: 1 });
  fc.assert(
    fc.property(path, (text) => compilePathFilter([escapeGlob(text)])(text)),
    { seed: 14, numRuns: 2000 },
  );
});
