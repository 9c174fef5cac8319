/** The ways in which databases disagree about where a string, a name or a comment ends. */
export interface Dialect {
  readonly backslashEscapes?: true;
  /** `$tag$…$tag$`, and backslash escapes in `E'…'`. */
  readonly postgresStrings?: true;
  /** `q'[…]'`. */
  readonly oracleStrings?: true;
  readonly backtickNames?: true;
  readonly bracketNames?: true;
  readonly nestedComments?: true;
  /** `#` starts a comment, `--` needs a space after it, and a comment that starts with `!` runs. */
  readonly mysqlComments?: true;
  readonly optionalSemicolons?: true;
}

export const DIALECTS = {
  sqlServer: { bracketNames: true, nestedComments: true, optionalSemicolons: true },
  postgres: { postgresStrings: true, nestedComments: true },
  mysql: { backslashEscapes: true, backtickNames: true, mysqlComments: true },
  sqlite: { backtickNames: true, bracketNames: true },
  oracle: { oracleStrings: true },
} as const satisfies Record<string, Dialect>;

const DISPUTED = /[\\#`[]|\$\w*\$|\/\*|--\S|\r(?!\n)|\bq'|^[ \t]*delimiter\b/im;

/** The dialects that may read this text differently. Where all agree, the one that finds the most statements. */
export function possibleDialects(source: string): readonly Dialect[] {
  return DISPUTED.test(source) ? Object.values(DIALECTS) : [DIALECTS.sqlServer];
}
