export interface SqlStatement {
  readonly text: string;
  /** Tables that the statement names, in lower case and without quotes; a schema stays in front (`app.users`). */
  readonly tables: readonly string[];
}
