import { attempt } from "../../util/errors.js";
import { isObject } from "../../util/json-value.js";

/** One string, number or boolean in a call's arguments. */
export interface Leaf {
  /** The nearest object key. */
  readonly key: string;
  /** The member whose object holds this one. */
  readonly parent: Omit<Leaf, "text"> | undefined;
  readonly text: string;
}

const JSON_TEXT = /^\s*(?:\{\s*["}]|\[\s*[-"[\]{\dtf])/;

/** Every value, at any depth. Many servers take a list or an object as JSON in a string, so that is opened too. */
export function leavesOf(args: unknown): Leaf[] {
  const leaves: Leaf[] = [];
  const pending: [unknown, Leaf["parent"]][] = [[args, undefined]];
  for (const [value, member] of pending) {
    if (Array.isArray(value)) for (const item of value) pending.push([item, member]);
    else if (isObject(value)) {
      for (const [key, inner] of Object.entries(value)) pending.push([inner, { key, parent: member }]);
    } else if (member && value !== null && value !== undefined) {
      const inner = typeof value === "string" ? parseJsonText(value) : undefined;
      if (inner !== undefined) pending.push([inner, member]);
      leaves.push({ ...member, text: String(value) });
    }
  }
  return leaves;
}

/** One spelling for `dryRun`, `dry_run` and `dry-run`. */
export function keyName(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, "");
}

/** Servers that coerce their input take more than `true` for yes. */
export function isSet(value: unknown): boolean {
  return /^(?:true|yes|y|on|1)$/i.test(String(value));
}

export function parseJsonText(text: string): unknown {
  return JSON_TEXT.test(text) ? attempt(() => JSON.parse(text)) : undefined;
}
