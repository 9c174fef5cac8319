import { exert } from "../../util/effort.js";
import type { Argument, ArgumentKind, CommandUse } from "../types.js";
import { findInvocation } from "./argv.js";
import type { Field } from "./field.js";
import { kindOf } from "./shape.js";

interface Walked {
  readonly arguments: Argument[];
  /** The arguments that may hold something to parse. */
  readonly targets: FieldArgument[];
  /** Commands that several strings make up. */
  readonly commands: CommandUse[];
}

export interface FieldArgument {
  readonly argument: Argument;
  readonly field: Field;
}

/** A key is repeated in the name of every string under it, so its length is capped. */
const MAX_KEY_LENGTH = 100;
const MAX_NAME_LENGTH = 300;

/** Gives every string its class. */
export function walkArguments(args: unknown, root: Field): Walked {
  const walked: Walked = { arguments: [], targets: [], commands: [] };
  walk(args, root, "", walked);
  return walked;
}

/** A string that is part of a command has its class `settled`, and is not parsed again on its own. */
function walk(value: unknown, field: Field, name: string, walked: Walked, settled?: ArgumentKind): void {
  exert(typeof value === "string" ? 5 + value.length / 100 : 1);
  if (typeof value === "string") {
    const argument = { name, key: field.key, value, kind: settled ?? kindOf(field, value) };
    walked.arguments.push(argument);
    if (!settled && argument.kind !== "text") walked.targets.push({ argument, field });
  } else if (Array.isArray(value)) {
    const item = field.item();
    for (let at = 0; at < value.length; at++) walk(value[at], item, extend(name, `[${at}]`), walked, settled);
  } else if (typeof value === "object" && value !== null) {
    walkMembers(value as Record<string, unknown>, field, name === "" ? "" : extend(name, "."), walked);
  }
}

function walkMembers(members: Record<string, unknown>, holder: Field, prefix: string, walked: Walked): void {
  const invocation = findInvocation(holder, members);
  for (const script of invocation?.scripts ?? []) {
    walked.commands.push({ argument: prefix + invocation?.keys[0], script, guessed: false });
  }
  for (const key of Object.keys(members)) {
    const name = extend(prefix, key.length > MAX_KEY_LENGTH ? "…" : key);
    if (holder.namesFile(key)) {
      walked.targets.push({ argument: { name, key: holder.key, value: key, kind: "path" }, field: holder });
    }
    const settled = invocation?.keys.includes(key) ? "command" : key === invocation?.stdinKey ? "text" : undefined;
    walk(members[key], holder.property(key), name, walked, settled);
  }
}

function extend(name: string, part: string): string {
  return name.length > MAX_NAME_LENGTH ? name : name + part;
}
