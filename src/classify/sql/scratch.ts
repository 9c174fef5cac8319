import type { ShellCommand, ShellScript } from "../shell/types.js";
import { setOf } from "../word-lists.js";
import { isName, syntaxAt, type Token } from "./tokens.js";

const TEST_WORD = /(?:^|[^a-z])(?:tests?|testing|testdb|e2e)(?:[^a-z]|$)/i;
const LIVE_WORD = /(?:^|[^a-z])(?:prod|production|live)(?:[^a-z]|$)/i;
const BEFORE_TARGET = setOf("from table database if exists only");
const EMBEDDED = /^(?:sqlite3?|duckdb)$/;
const OTHER_CLIENT = /sql|cli$|^(?:mariadb|cockroach|clickhouse.*|bq)$/;
const OPENS_FILE = /\battach\b|\.(?:op|rest|save|backup|read)/i;

/** True for `test`, `shop_test`, `.env.test`, and a path or URL that ends in such a name. */
export function namesTestData(text: string): boolean {
  const [path = ""] = text.split("?", 1);
  const name = path.slice(path.lastIndexOf("/") + 1);
  return name.includes(":memory:") || (TEST_WORD.test(name) && !LIVE_WORD.test(text));
}

/** The tables of one source that end with its session. */
export class TemporaryTables {
  readonly #names = new Set<string>();

  /** Notes the table that a `CREATE TEMP TABLE` makes. Until it is dropped, it hides a lasting one of its name. */
  note(tokens: readonly Token[]): void {
    const opening = tokens.slice(0, 3).map((_, index) => syntaxAt(tokens, index));
    const isTemporary = /^create temp(?:orary)? table$/.test(opening.join(" "));
    const name = tokens[syntaxAt(tokens, 3) === "if" ? 6 : 3];
    if (isTemporary && isName(name) && !tokens.some(({ value }) => value === "commit")) this.#names.add(name.value);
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

/** Where every database that a script opens lives in memory, its SQL changes nothing that lasts. */
export function withoutScratchChanges(script: ShellScript): ShellScript {
  if (script.statements.length === 0) return script;
  const clients = script.commands.filter(({ program }) => EMBEDDED.test(program) || OTHER_CLIENT.test(program));
  const texts = [script.source, ...script.statements.map(({ text }) => text)];
  if (clients.length === 0 || !clients.every(isInMemory) || texts.some((text) => OPENS_FILE.test(text))) return script;
  return { ...script, statements: script.statements.map((statement) => ({ ...statement, changes: [] })) };
}

function isInMemory({ program, args, operandsFrom }: ShellCommand): boolean {
  const operands = args.filter((arg, at) => !arg.startsWith("-") && !/^-(?:c|s|cmd)$/.test(args[at - 1] ?? ""));
  const [file = ":memory:"] = operands;
  return EMBEDDED.test(program) && file === ":memory:" && !operandsFrom;
}
