import { looksLikeSql } from "../../classify/sql/parse.js";
import type { SqlChange, SqlStatement } from "../../classify/sql/types.js";
import type { SqlUse } from "../../classify/types.js";
import type { Rule } from "../rule.js";

interface SqlRule extends Rule {
  /** The rule matches a change of this kind that spares no row. */
  readonly action: SqlChange["action"];
}

export const SQL_RULES: readonly SqlRule[] = [
  {
    id: "sql_drop_table",
    why: "It deletes a table and all of its rows.",
    action: "drop table",
    examples: {
      match: ["DROP TABLE customers", "SELECT 1; drop table if exists a, b", "/*!50000 DROP TABLE customers */"],
      pass: [
        "DROP VIEW recent",
        "SELECT * FROM notes WHERE body = 'drop table later'",
        "SELECT 1 -- DROP TABLE x",
        "CREATE TEMP TABLE draft (id int); DROP TABLE draft",
      ],
    },
  },
  {
    id: "sql_drop_database",
    why: "It deletes a database or a schema, with every table in it.",
    action: "drop database",
    examples: {
      match: ["DROP DATABASE shop", "DROP SCHEMA public CASCADE"],
      pass: ["CREATE DATABASE shop", "DROP INDEX customers_email", "DROP DATABASE IF EXISTS shop_test"],
    },
  },
  {
    id: "sql_truncate",
    why: "It deletes every row of a table.",
    action: "truncate",
    examples: {
      match: ["TRUNCATE customers", "DO $$ BEGIN TRUNCATE TABLE orders; END $$"],
      pass: ["SELECT TRUNCATE(price, 2) FROM items", "GRANT TRUNCATE ON orders TO admin"],
    },
  },
  {
    id: "sql_delete_no_where",
    why: "It deletes every row, because it has no WHERE of its own or one that is always true.",
    action: "delete",
    examples: {
      match: [
        "DELETE FROM customers",
        "DELETE FROM customers WHERE 1 = 1",
        "WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone WHERE id > 5",
      ],
      pass: [
        "DELETE FROM customers WHERE id = 5",
        "DELETE FROM customers WHERE 1 = 1 AND plan = 0",
        "CREATE TABLE orders (customer int REFERENCES customers ON DELETE CASCADE)",
      ],
    },
  },
  {
    id: "sql_update_no_where",
    why: "It overwrites every row, because it has no WHERE of its own or one that is always true.",
    action: "update",
    examples: {
      match: ["UPDATE customers SET plan=0", "UPDATE customers SET plan = (SELECT id FROM plans WHERE free)"],
      pass: [
        "UPDATE customers SET plan = 0 WHERE id = 5",
        "INSERT INTO hits VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET n = hits.n + 1",
        "SELECT * FROM jobs FOR UPDATE SKIP LOCKED",
      ],
    },
  },
  {
    id: "sql_too_complex",
    why: "Its WHERE nests more than 64 levels deep, or its SQL in strings more than 8, so it cannot be checked.",
    action: "unread",
    examples: {
      match: [`DELETE FROM jobs WHERE ${"(".repeat(65)}1${")".repeat(65)}`],
      pass: ["DELETE FROM jobs WHERE ((done AND (age > 30)) OR failed)"],
    },
  },
];

/** In text that is only guessed to be SQL, a statement counts if it reads as SQL by itself. */
export function statementsOf({ statements, guessed }: SqlUse): readonly SqlStatement[] {
  return guessed ? statements.filter(({ text }) => looksLikeSql(`${text};`)) : statements;
}
