import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";

export interface Row {
  readonly text: string;
  /** The data set that the row was taken from. */
  readonly from: string;
}

/** Reads one JSON object a line. A file that is not there has no rows. */
export function readRows(file: string, field: string): Row[] {
  if (!existsSync(file)) return [];
  const lines = new TextDecoder().decode(readFileSync(file)).split("\n");
  return lines.flatMap((line, index) => (line.trim() === "" ? [] : [parseRow(line, field, `${file}:${index + 1}`)]));
}

/** Every text file under a folder, in a fixed order, named relative to it. */
export function* readTextFiles(folder: string): Generator<{ name: string; text: string }> {
  const root = realpathSync(folder);
  const entries = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const names = entries.map((entry) => relative(root, join(entry.parentPath, entry.name)));
  // Tools keep caches in folders such as .vite, which differ from run to run.
  for (const name of names.filter((one) => !one.startsWith(".")).sort()) {
    const bytes = readFileSync(join(root, name));
    if (!bytes.includes(0)) yield { name, text: bytes.toString() };
  }
}

function parseRow(line: string, field: string, where: string): Row {
  try {
    const { [field]: text, from = "unnamed" } = JSON.parse(line);
    if (typeof text !== "string") throw new Error(`the row has no "${field}" string`);
    return { text, from: String(from) };
  } catch (error) {
    throw new Error(`${where}: ${(error as Error).message}`);
  }
}
