import { existsSync, readdirSync, readFileSync, realpathSync } from "node:fs";
import { join, relative } from "node:path";
import { z } from "zod";

export interface Row {
  readonly text: string;
  /** The data set that the row was taken from. */
  readonly from: string;
}

/** The texts under one key of each line. */
export function readRows(file: string, field: string): Row[] {
  const row = z.object({ [field]: z.string(), from: z.coerce.string().default("unnamed") });
  return readLines(file, row).map((line) => ({ text: line[field] as string, from: line.from as string }));
}

/** Reads one JSON object a line. A file that is not there has none. */
export function readLines<Line>(file: string, schema: z.ZodType<Line>): Line[] {
  if (!existsSync(file)) return [];
  const lines = new TextDecoder().decode(readFileSync(file)).split("\n");
  return lines.flatMap((line, index) => (line.trim() === "" ? [] : [parseLine(line, schema, `${file}:${index + 1}`)]));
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

function parseLine<Line>(line: string, schema: z.ZodType<Line>, where: string): Line {
  try {
    const { data, error } = schema.safeParse(JSON.parse(line));
    if (error) throw new Error(`the row has no valid "${error.issues[0]?.path.join(".")}"`);
    return data;
  } catch (error) {
    throw new Error(`${where}: ${(error as Error).message}`);
  }
}
