import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { JsonObject } from "../util/json-value.js";
import type { Client } from "./client.js";
import { Unmovable } from "./entry.js";
import { freeName } from "./names.js";

// An entry and a config that a team commits. They must work in any clone, and give nothing away.

/** Says whether a text, under its key if it has one, holds a secret. */
export type SecretTest = (text: string, key?: string) => boolean;

type Labelled = [key: string | undefined, value: unknown];

/** `init` gives a private entry no name that begins so, and a teammate's would otherwise hide this one. */
export const SHARED_ENTRY_NAME = "guard-0";

export const SHARED_TEMPLATE = `# Written by agent-guard init --shared, to be committed. Give each secret as a \${VARIABLE}.

servers: []
`;

const ABSOLUTE_PATH = /(?:^|[\s=,;]|file:\/\/|:(?!\/\/))(?:\/[\w.]|[A-Za-z]:[\\/]|\\\\)/;
const SECRET_NAME = /token|secret|passw|credential|auth|cookie|key\b/i;
const REFERENCE = /\$\{[^}]*\}/g;

export function sharedConfigPath(client: Client, project: string): string {
  const pathOf = (name: string): string => join(project, `agent-guard.${name}.yaml`);
  return pathOf(freeName(client.id, (name) => existsSync(pathOf(name))));
}

/** How the entry names its config. Clients without a variable for the project start their servers in it. */
export function sharedConfigArgument({ projectVariable }: Client, config: string): string {
  return projectVariable ? `${projectVariable}/${basename(config)}` : basename(config);
}

/** Throws `Unmovable` unless a server's item in the config, and the references that go in the entry, can be committed. */
export function checkShareable(server: JsonObject, references: readonly string[], holdsSecret: SecretTest): void {
  const defaults = references.map((reference): Labelled => [reference, /:-(.*)\}/s.exec(reference)?.[1]]);
  for (const [key, value = ""] of [...valuesOf(server), ...defaults]) {
    const literal = String(value).replace(REFERENCE, "$");
    if (ABSOLUTE_PATH.test(literal))
      throw new Unmovable("it holds an absolute path; make that relative, or a variable");
    const isNamedSecret = SECRET_NAME.test(key ?? "") && /\w/.test(literal) && !literal.includes("$");
    if (isNamedSecret || holdsSecret(literal, key))
      throw new Unmovable("it may hold a secret; give that as a variable");
  }
}

function valuesOf({ command = [], env, headers, url = "", cwd, env_file }: JsonObject): Labelled[] {
  const query = [...String(url).matchAll(/[?&]([\w-]+)=([^&]*)/g)];
  return [
    ...Object.entries({ ...(env as JsonObject), ...(headers as JsonObject) }),
    ...(command as string[]).map((word, at, words) => labelArgument(word, words[at - 1])),
    ...query.map(([, key, value]): Labelled => [key, value]),
    ...[url, cwd, env_file].map((value): Labelled => [undefined, value]),
  ];
}

/** `--key=value`, or a value after its option. */
function labelArgument(word: string, previous = ""): Labelled {
  const [, key, value] = /^([\w-]+)=(.*)$/s.exec(word) ?? [];
  if (key !== undefined) return [key, value];
  return [previous.startsWith("-") && !word.startsWith("-") ? previous : undefined, word];
}
