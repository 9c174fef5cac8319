import { setOf } from "../words.js";
import { isName, nestingAt, syntaxAt, type Token } from "./tokens.js";

/** What `ALTER TABLE … DROP` can remove without touching a stored value. */
const HOLDS_NO_DATA = setOf(`constraint index key primary foreign unique check default not identity expression
  projection statistics trigger policy period system clustering row masking search all ttl generated view
  procedure function`);
/** With `CASCADE`, dropping one of these drops each column of its type. */
const TYPES = setOf("type domain extension");

/** True if the `ALTER TABLE` or `DROP TYPE` that opens these tokens drops a column or a partition. */
export function dropsColumn(tokens: readonly Token[]): boolean {
  if (syntaxAt(tokens, 0) === "drop") return TYPES.has(syntaxAt(tokens, 1)) && tokens.at(-1)?.value === "cascade";
  let depth = 0;
  return tokens.some((_, index) => {
    depth += nestingAt(tokens, index);
    const [verb, next] = [syntaxAt(tokens, index), syntaxAt(tokens, index + 1)];
    if (depth > 0 || (verb !== "drop" && verb !== "truncate")) return false;
    if (verb === "truncate") return next === "partition";
    const object = next === "if" ? index + 3 : index + 1;
    return next === "(" || (isName(tokens[object]) && !HOLDS_NO_DATA.has(syntaxAt(tokens, object)));
  });
}

/** True where a statement starts that may drop a column. */
export function startsAlteration(tokens: readonly Token[], index: number): boolean {
  const [verb, next] = [syntaxAt(tokens, index), syntaxAt(tokens, index + 1)];
  return (verb === "alter" && next === "table") || (index === 0 && verb === "drop" && TYPES.has(next));
}
