import { describe, expect, test } from "vitest";
import { SECRET_FORMATS } from "../../../src/detectors/text/formats/index.js";
import { expand } from "../../support/fake.js";

const SEEDS = Array.from({ length: 50 }, (_, seed) => seed);

const standingAlone = ({ pattern }) => new RegExp(`(?<![A-Za-z\\d])(?:${pattern.source})(?![A-Za-z\\d])`);
const PATTERNS = SECRET_FORMATS.map((format) => ({ id: format.id, pattern: standingAlone(format) }));

describe.each(SECRET_FORMATS)("$id", (format) => {
  test("takes the whole of each of its keys, and no other format takes it", () => {
    for (const key of format.examples.match.flatMap((template) => SEEDS.map((seed) => expand(template, seed)))) {
      const takers = PATTERNS.filter(({ pattern }) => pattern.exec(`a "${key}", b`)?.[0] === key);
      expect(
        takers.map(({ id }) => id),
        key,
      ).toEqual([format.id]);
      expect(
        format.keywords.some((keyword) => key.includes(keyword)),
        key,
      ).toBe(true);
    }
  });

  test("has near misses that no format takes", () => {
    for (const text of format.examples.pass.map((template) => expand(template))) {
      expect(
        PATTERNS.filter(({ pattern }) => pattern.test(text)),
        text,
      ).toEqual([]);
    }
  });

  test("is bounded, names its source and has keywords of three characters or more", () => {
    expect(format.pattern.source.replace(/\\.|\[[^\]]*\]/g, "_")).not.toMatch(/[*+]|,\}/);
    expect(format.pattern.flags).toBe("");
    expect(new URL(format.reference).protocol).toBe("https:");
    expect(format.keywords.filter((keyword) => keyword.length < 3)).toEqual([]);
  });
});
