import { namesTestData } from "../test-names.js";
import { setOf } from "../words.js";
import { isName, syntaxAt, type Token } from "./tokens.js";

const BEFORE_TARGET = setOf("from table database if exists only");
/** All that stands before a temporary table's name. */
export const CREATE_TEMPORARY = "create (?:or replace )?temp(?:orary)? table (?:if not exists )?";
const CREATES_TEMPORARY = new RegExp(`^${CREATE_TEMPORARY}`);

/** The tables of one source that end with its session. */
export class TemporaryTables {
  readonly #names = new Set<string>();

  /** Notes the table that a `CREATE TEMP TABLE` makes. Until it is dropped, it hides a lasting one of its name. */
  note(tokens: readonly Token[]): void {
    const opening = tokens.slice(0, 8).map((_, index) => syntaxAt(tokens, index));
    const [head] = CREATES_TEMPORARY.exec(`${opening.join(" ")} `) ?? [];
    const name = head ? tokens[head.trimEnd().split(" ").length] : undefined;
    if (isName(name) && !tokens.some(({ value }) => value === "commit")) this.#names.add(name.value);
    if (/^(?:rollback|discard|use)$/.test(opening[0] ?? "") || tokens.some(({ value }) => value === "rename")) {
      this.#names.clear();
    }
  }

  /** True if a change reaches only temporary tables, such as SQL Server's `#table`, or drops a test database. */
  covers(change: readonly Token[]): boolean {
    const first = change.findIndex((_, index) => index > 0 && !BEFORE_TARGET.has(syntaxAt(change, index)));
    const verb = syntaxAt(change, 0);
    const isList = verb === "drop" || verb === "truncate";
    const targets = change.flatMap((_, index) =>
      index === first || (isList && syntaxAt(change, index - 1) === ",") ? index : [],
    );
    if (syntaxAt(change, 1) === "database") return targets.every((at) => namesTestData(change[at]?.value ?? ""));
    const isCovered = targets.length > 0 && targets.every((at) => this.#isTemporary(change, at));
    if (verb === "drop") for (const at of targets) this.#names.delete(change[at]?.value ?? "");
    return isCovered;
  }

  #isTemporary(tokens: readonly Token[], index: number): boolean {
    const token = tokens[index];
    if (token?.kind === "word" && /^[#@]./.test(token.value)) return true;
    return (
      isName(token) && (syntaxAt(tokens, index + 1) === "." ? token.value === "pg_temp" : this.#names.has(token.value))
    );
  }
}
