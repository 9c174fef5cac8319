import { parse } from "yaml";
import { attempt } from "../../util/errors.js";
import { isObject } from "../../util/json-value.js";
import { getOrMake } from "../../util/lazy.js";
import { type KeyPath, valueAt } from "../client.js";
import { type ClientFile, readClientFile } from "../client-file.js";
import { type Format, script } from "../formats/format.js";
import { findFiles, isAbsolutePattern } from "../locations.js";

/** The settings at the top of an agent's, a skill's or a command's Markdown. */
const frontMatter: Format = {
  ...script,
  parse(text) {
    const [, block = ""] = /^\s*---[ \t]*\r?\n(.*?)^---/ms.exec(text) ?? [];
    // Clients accept much that is not YAML, such as a colon in a description, so each key is read by itself.
    const members = block.split(/^(?=[\w-]+\s*:)/m).map((member) => {
      const [, key = "", raw] = /^([\w-]+)\s*:(.*)$/s.exec(member) ?? [];
      const parsed = attempt(() => parse(member, { logLevel: "error" }));
      return [key, valueAt(parsed, [key]) ?? raw];
    });
    return Object.fromEntries(members);
  },
};

/** A plugin or a hook's script reads as its text. */
const source: Format = { ...script, parse: (text) => text };

// Each of a client's projects asks for the same files, of which there may be hundreds, and one may be megabytes long.
const found = new Map<string, string[]>();
const opened = new Map<string, ClientFile>();

/** The files that match: in `project` if one is given, and else those that belong to none. */
export function findSettings(patterns: readonly string[], project?: string): string[] {
  return patterns
    .filter((pattern) => isAbsolutePattern(pattern) === (project === undefined))
    .flatMap((pattern) => getOrMake(found, `${project}\0${pattern}`, () => findFiles([pattern], project)));
}

export function readSettings(path: string): ClientFile {
  return getOrMake(opened, path, () => readClientFile(path, formatOf(path)));
}

function formatOf(path: string): Format | undefined {
  if (/\.(?:jsonc?|toml|ya?ml)$/i.test(path)) return undefined;
  return /\.md$/i.test(path) ? frontMatter : source;
}

/** The strings in a list, or the keys of a map, that these files hold under one of `keys`. */
export function listedIn(files: readonly string[], ...keys: KeyPath[]): string[] {
  return findFiles(files, process.cwd())
    .map((path) => attempt(() => readSettings(path).root))
    .flatMap((root) => keys.map((key) => valueAt(root, key)))
    .flatMap((value) => (isObject(value) ? Object.keys(value) : value))
    .filter((item) => typeof item === "string");
}
