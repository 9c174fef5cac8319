import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of the package in each folder. Throws if one has none to pass on. */
export function licenceNotices(folders: readonly string[]): string {
  const notices = folders.map(noticeOf).sort();
  return `${["The files in this folder include code from these packages.", ...notices].join("\n\n-----\n\n")}\n`;
}

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(?:licen[cs]e|copying|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, but has no licence file`);
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}
