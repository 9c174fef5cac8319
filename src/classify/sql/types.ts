export interface SqlStatement {
  readonly text: string;
  /** Tables that the statement names, in lower case and without quotes; a schema stays in front (`app.users`). */
  readonly tables: readonly string[];
  /** Several, if they are nested in `WITH` or follow each other without semicolons. */
  readonly changes: readonly SqlChange[];
  /** True if one side of an `OR` holds for every row, as in `OR 1=1`. */
  readonly hasTautology: boolean;
}

/** A part of a statement that removes or overwrites lasting data. */
export interface SqlChange {
  /** An `unread` part nests too deeply to tell what it does. */
  readonly action: "drop table" | "drop database" | "drop column" | "truncate" | "delete" | "update" | "unread";
  readonly text: string;
  /** True unless a `WHERE` of its own can spare a row. */
  readonly everyRow: boolean;
}
