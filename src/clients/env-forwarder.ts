import type { JsonObject } from "../util/json-value.js";
import { freeName } from "./names.js";

export const FORWARDED_PREFIX = "AGENT_GUARD_VAR_";

/**
 * Rewrites one server's values for the guard's config. A reference that the client expands stays in the client's file,
 * in the `env` of the guard's entry, under a name that only this server's config refers to.
 */
export class EnvForwarder {
  /** The new variables of the guard's entry, each with its reference. */
  readonly forwarded = new Map<string, string>();
  readonly #server: string;
  readonly #reference: RegExp | undefined;
  readonly #taken: JsonObject;

  constructor(server: string, variable: RegExp | undefined, taken: JsonObject) {
    this.#server = server;
    // A `$` just before a reference is forwarded with it, because `$${` in the config is an escape.
    this.#reference = variable && new RegExp(`((?<!\\$)\\$*(?:${variable.source}))`);
    this.#taken = taken;
  }

  /** `isLiteral` picks out references, by their variable's name, that should reach the server as they are. */
  rewrite(value: string, isLiteral: (variable: string) => boolean = () => false): string {
    const parts = this.#reference ? value.split(this.#reference) : [value];
    return parts
      .map((part, index) =>
        index % 2 === 0 || isLiteral(variableIn(part)) ? escapeVariables(part) : `\${${this.#forward(part)}}`,
      )
      .join("");
  }

  #forward(reference: string): string {
    const name = `${FORWARDED_PREFIX}${this.#server}_${variableIn(reference)}`.toUpperCase().replace(/\W+/g, "_");
    const isTaken = (candidate: string): boolean =>
      (this.forwarded.get(candidate) ?? this.#taken[candidate] ?? reference) !== reference;
    const free = freeName(name, isTaken, `${name}_`);
    this.forwarded.set(free, reference);
    return free;
  }
}

export function escapeVariables(text: string): string {
  return text.replaceAll("${", () => "$${");
}

/** Leaves out a default value, which may be a secret. */
export function withoutDefault(reference: string): string {
  return reference.replace(/:-[^}]*/, "");
}

function variableIn(reference: string): string {
  return /([\w-]+)\W*$/.exec(withoutDefault(reference))?.[1] ?? "value";
}
