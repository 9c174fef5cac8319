import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../util/json-value.js";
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
  /** True if it does not exist yet. */
  isNew?: boolean;
}

export function readClientFile(path: string, knownFormat?: Format): ClientFile {
  const text = readText(path);
  const format = knownFormat ?? formatOf(path, text);
  return { path: realpathSync(path), text, format, root: parse(format, text) };
}

/** The same, but a file that does not exist reads as empty. */
export function openClientFile(path: string, format?: Format): ClientFile {
  if (lstatSync(path, { throwIfNoEntry: false })) return readClientFile(path, format);
  return { path: futurePath(path), text: "", format: format ?? formatOf(path, ""), root: undefined, isNew: true };
}

/** What the file at `path` would say if it held `text`. */
export function parseClientText(path: string, text: string): unknown {
  return parse(formatOf(path, text), text);
}

/** Gives the file's new text, once parsing that has shown the changes to be the only difference. */
export function editClientFile(file: ClientFile, changes: readonly Change[]): string {
  const edited = keepingBom(file.text, (text) => file.format.edit(text, changes));
  const [expected = {}, found = {}] = [structuredClone(file.root), parse(file.format, edited)];
  for (const change of changes) {
    applyToValue(expected as JsonObject, change);
    // In TOML a table goes with its last entry.
    applyToValue(found as JsonObject, { ...change, remove: [], add: {} });
  }
  if (isDeepStrictEqual(found, expected)) return edited;
  throw new Error("it cannot be edited without changing other settings; look for a repeated key");
}

/** Edits what follows the byte order mark, if there is one, and keeps that. */
export function keepingBom(text: string, edit: (text: string) => string): string {
  return (text.startsWith(BOM) ? BOM : "") + edit(withoutBom(text));
}

function futurePath(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? realpathSync(path)
    : join(futurePath(dirname(path)), basename(path));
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

function applyToValue(root: JsonObject, { path, remove, add }: Change): void {
  let servers = root;
  for (const key of path) {
    servers[key] ??= {};
    servers = servers[key] as JsonObject;
  }
  for (const name of remove) delete servers[name];
  Object.defineProperties(servers, Object.getOwnPropertyDescriptors(structuredClone(add)));
}
