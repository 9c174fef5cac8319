import type { Rule } from "../rule.js";

export const DROPPED_COLUMN: Rule = {
  id: "sql_drop_column",
  why: "It drops a column or a partition of a table, with every value in it.",
  examples: {
    match: [
      "ALTER TABLE customers DROP COLUMN phone",
      "alter table customers add note text, drop if exists phone",
      "ALTER TABLE events TRUNCATE PARTITION p2024",
      "DROP TYPE mood CASCADE",
    ],
    pass: [
      "ALTER TABLE customers ALTER COLUMN phone DROP NOT NULL",
      "ALTER TABLE customers DROP FOREIGN KEY plan_fk, DROP INDEX by_plan",
      "CREATE TEMP TABLE draft (a int, b int); ALTER TABLE draft DROP COLUMN b",
      "DROP TYPE mood",
    ],
  },
};
