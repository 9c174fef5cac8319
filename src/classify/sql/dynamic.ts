import { setOf } from "../words.js";
import { syntaxAt, type Token } from "./tokens.js";

const RUNNERS = setOf("do exec execute prepare");
const BEFORE_CODE = setOf("( immediate sp_executesql sys . format language plpgsql from");
const CONCATENATION = setOf("|| +");

/** The SQL in strings that a statement runs: `DO $$…$$`, `EXEC('…')`, `EXECUTE IMMEDIATE '…'`, `PREPARE s FROM '…'`. */
export function findDynamicSql(tokens: readonly Token[]): string[] {
  const found: string[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const runner = syntaxAt(tokens, index);
    if (!RUNNERS.has(runner)) continue;
    index += runner === "prepare" ? 2 : 1;
    while (BEFORE_CODE.has(syntaxAt(tokens, index))) index++;
    const first = tokens[index];
    if (first?.kind !== "string") {
      index--;
      continue;
    }
    let code = first.value;
    // What is concatenated into the string is unknown, so it is parsed as an identifier.
    for (
      let next = tokens[index + 2];
      next && CONCATENATION.has(syntaxAt(tokens, index + 1));
      next = tokens[index + 2]
    ) {
      code += next.kind === "string" ? next.value : "unknown";
      index += 2;
      while (next.kind !== "string" && continuesOperand(tokens, index + 1)) index++;
    }
    found.push(code);
  }
  return found;
}

function continuesOperand(tokens: readonly Token[], index: number): boolean {
  const joins = (at: number): boolean => ["(", "."].includes(syntaxAt(tokens, at));
  return index < tokens.length && (joins(index) || joins(index - 1) || syntaxAt(tokens, index) === ")");
}
