import { parse } from "yaml";
import { attempt } from "../../util/errors.js";
import { isFields, type KeyPath, valueAt } from "../client.js";
import { type ClientFile, readClientFile } from "../client-file.js";
import type { Format } from "../formats/format.js";
import { script } from "../formats/script.js";
import { findFiles } from "../locations.js";

/** The settings at the top of an agent's, a skill's or a command's Markdown. */
const frontMatter: Format = {
  ...script,
  parse(text) {
    const [, block = ""] = /^\s*---[ \t]*\r?\n(.*?)^---/ms.exec(text) ?? [];
    // Clients accept much that is not YAML, such as a colon in a description, so each key is read by itself.
    const members = block.split(/^(?=[\w-]+\s*:)/m).map((member) => {
      const [, key = "", raw] = /^([\w-]+)\s*:(.*)$/s.exec(member) ?? [];
      return [
        key,
        valueAt(
          attempt(() => parse(member, { logLevel: "error" })),
          [key],
        ) ?? raw,
      ];
    });
    return Object.fromEntries(members);
  },
};

/** A plugin or a hook's script reads as its text. */
const source: Format = { ...script, parse: (text) => text };

// Every section of a client asks for the same files, and one of them may be megabytes long.
const opened = new Map<string, ClientFile>();

export function readSettings(path: string): ClientFile {
  const isData = /\.(?:jsonc?|toml|ya?ml)$/i.test(path);
  const file =
    opened.get(path) ?? readClientFile(path, isData ? undefined : /\.md$/i.test(path) ? frontMatter : source);
  opened.set(path, file);
  return file;
}

/** The strings in a list, or the keys of a map, that these files hold under one of `keys`. */
export function listedIn(files: readonly string[], ...keys: KeyPath[]): string[] {
  return findFiles(files, process.cwd())
    .flatMap((path) =>
      keys.map((key) =>
        valueAt(
          attempt(() => readSettings(path).root),
          key,
        ),
      ),
    )
    .flatMap((value) => (isFields(value) ? Object.keys(value) : value))
    .filter((item) => typeof item === "string");
}
