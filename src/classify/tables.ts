import { getOrMake } from "../util/lazy.js";
import type { Argument, ClassifiedCall } from "./types.js";
import { wordsOf } from "./words.js";

/** They are asked for again for each file that a result shows. */
const tablesByCall = new WeakMap<ClassifiedCall, readonly string[]>();

const TABLE = /^(?:\w+_)?(?:table|collection)s?(?:_names?)?$/;

/** The tables that a call names, each once: in SQL, also SQL inside a command, and in arguments such as `table`. */
export function tablesOf(call: ClassifiedCall): readonly string[] {
  return getOrMake(tablesByCall, call, () => findTables(call));
}

function findTables(call: ClassifiedCall): string[] {
  const statements = [
    ...call.sql.flatMap((use) => use.statements),
    ...call.commands.flatMap((use) => use.script.statements),
  ];
  const named = call.arguments.filter(namesTable).map(({ value }) => value.toLowerCase());
  return [...new Set([...statements.flatMap((statement) => statement.tables), ...named])];
}

function namesTable({ key, value }: Argument): boolean {
  return /table|collection/i.test(key) && TABLE.test(wordsOf(key).join("_")) && /^[^\n]{1,256}$/.test(value);
}
