import { isUtf8 } from "node:buffer";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { extname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Fields, valueAt } from "./client.js";
import type { Change, Format } from "./formats/format.js";
import { json } from "./formats/json.js";
import { toml } from "./formats/toml.js";
import { yaml } from "./formats/yaml.js";

const MAX_MEBIBYTES = 64;
const BOM = "\uFEFF";
const FORMATS: Record<string, Format> = { ".json": json, ".jsonc": json, ".toml": toml, ".yaml": yaml, ".yml": yaml };

export interface ClientFile {
  /** With symbolic links resolved, so that writing it leaves them in place. */
  path: string;
  /** Every character of the file, a byte order mark included. */
  text: string;
  format: Format;
  root: unknown;
}

export function readClientFile(path: string): ClientFile {
  const text = readText(path);
  const format = formatOf(path, text);
  return { path: realpathSync(path), text, format, root: parse(format, text) };
}

/** What the file at `path` would say if it held `text`. */
export function parseClientText(path: string, text: string): unknown {
  return parse(formatOf(path, text), text);
}

/** Gives the file's new text, once parsing that has shown the changes to be the only difference. */
export function editClientFile(file: ClientFile, changes: readonly Change[]): string {
  const edited = (file.text.startsWith(BOM) ? BOM : "") + file.format.edit(withoutBom(file.text), changes);
  const expected = structuredClone(file.root);
  for (const change of changes) applyToValue(valueAt(expected, change.path) as Fields, change);
  if (isDeepStrictEqual(parse(file.format, edited), expected)) return edited;
  throw new Error("it cannot be edited without changing other settings; look for a repeated key");
}

function readText(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Error(stats ? "it is not a file" : "it does not exist");
  if (stats.size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEBIBYTES} MiB`);
  const bytes = readFileSync(path);
  if (!isUtf8(bytes)) throw new Error("it is not UTF-8 text; save it as UTF-8");
  return bytes.toString();
}

function formatOf(path: string, text: string): Format {
  return FORMATS[extname(path).toLowerCase()] ?? guessFormat(text);
}

function guessFormat(text: string): Format {
  if (/^\s*[{/]/.test(text)) return json;
  return /^[ \t]*(?:\[[\w"]|[\w.-]+ *=)/m.test(text) ? toml : yaml;
}

function parse(format: Format, text: string): unknown {
  try {
    return format.parse(withoutBom(text));
  } catch (error) {
    throw error instanceof RangeError ? new Error("it is nested too deeply") : error;
  }
}

function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

function applyToValue(servers: Fields, { remove, add }: Change): void {
  for (const name of remove) delete servers[name];
  Object.defineProperties(servers, Object.getOwnPropertyDescriptors(structuredClone(add)));
}
