// How fast the text scanner reads, with every built-in rule on. Usage: npm run bench:scan
// It is bundled first, as the product is: tsx would add a cost to every closure.
import { createScanner } from "../src/detectors/text/scanner.js";
import { formatTable } from "../src/report/table.js";
import { figure, median } from "./support/statistics.js";
import { base64Noise, cjkNoise, RealText } from "./support/texts.js";

const BYTES = 4_000_000;
const ROUNDS = 9;

const real = (extension: string): (() => string) => {
  const text = new RealText(new RegExp(`\\.${extension}$`));
  return () => text.take(BYTES);
};
const markdown = real("md");
const SAMPLES = {
  TypeScript: real("ts"),
  JavaScript: real("js"),
  Markdown: markdown,
  JSON: real("json"),
  CJK: () => cjkNoise(BYTES),
  "Base64 of random bytes": () => base64Noise(BYTES),
  "Base64 of Markdown": () => Buffer.from(markdown()).toString("base64").slice(0, BYTES),
  "Nothing but escapes": () => "%41 ".repeat(BYTES / 4),
};

const scanner = createScanner({ secrets: [], injection: [] });
const rows = Object.entries(SAMPLES).map(([title, take]) => {
  const speeds = Array.from({ length: ROUNDS }, () => {
    const text = Buffer.from(take()).toString();
    const startedAt = performance.now();
    scanner.scan(text);
    return Buffer.byteLength(text) / 1000 / (performance.now() - startedAt);
  });
  return [title, figure(median(speeds))];
});
console.log(formatTable([["Text", "MB/s"], ...rows]));
