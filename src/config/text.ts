import { readFileSync } from "node:fs";
import { resolve } from "node:path";

export function readConfigText(file: string): string {
  let text: string;
  try {
    text = readFileSync(file, "utf8");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT") throw new Error(`Cannot read the config ${resolve(file)}: ${message}`);
    throw new Error(
      `There is no config at ${resolve(file)}. Name one with --config, or make one with agent-guard init.`,
    );
  }
  if (text.includes("\0")) throw new Error(`${file}: is not UTF-8 text. Save it as UTF-8.`);
  return text;
}
