import { looksLikeSql } from "../../classify/sql/parse.js";
import type { SqlStatement } from "../../classify/sql/types.js";
import type { SqlUse } from "../../classify/types.js";

/** In text that is only guessed to be SQL, a statement counts if it reads as SQL by itself. */
export function statementsOf({ statements, guessed }: SqlUse): readonly SqlStatement[] {
  return guessed ? statements.filter(({ text }) => looksLikeSql(`${text};`)) : statements;
}
