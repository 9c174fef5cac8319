import type { Rule } from "../rule.js";

interface InjectionRule extends Rule {
  /** Matches a value that is meant to be spliced into a query, and breaks out of its place there. */
  readonly pattern: RegExp;
}

/** The value's first quote closes a string that the server opened. In code and prose, the first quote opens one. */
const AFTER_QUOTE = String.raw`^[^'"\n\x60]{0,100}['"]\){0,4}`;
const AFTER_NUMBER = String.raw`^-?\d{1,20}\){0,4}`;
const BREAKOUT = `(?:${AFTER_QUOTE}|${AFTER_NUMBER})`;
const GAP = String.raw`(?:\s|/\*\*/){0,20}`;
const SAME_ON_BOTH_SIDES = String.raw`\(?['"]?(\w{0,20})['"]?${GAP}(?:=|like)${GAP}['"]?\1(?![\w=])`;

export const SQL_TAUTOLOGY: InjectionRule = {
  id: "sql_tautology",
  why: "It adds a condition that is always true, as is done to get past a login or a filter.",
  pattern: new RegExp(
    String.raw`(?:${BREAKOUT}${GAP}(?:or|\|\|)|^(?:\w{1,40} )?or(?= \d))${GAP}(?:${SAME_ON_BOTH_SIDES}|(?:true|1)${GAP}(?:--|#))`,
    "i",
  ),
  examples: {
    match: ["' OR '1'='1", "5 or 1=1", "x') OR ('a'='a"],
    pass: ["the players' or coaches' room", "5 or 6"],
  },
};

export const SQL_COMMENT: InjectionRule = {
  id: "sql_comment_injection",
  why: "It closes a string and turns the rest of a query into a comment.",
  pattern: new RegExp(
    String.raw`${AFTER_QUOTE}(?<![=(,:] ?['"])(?: ?;? ?(?:--|#|/\*)[ +-]{0,4}$|(?<=\w')-- \w{1,20}$)`,
  ),
  examples: {
    match: ["admin'--", "name' -- ", "admin') #"],
    pass: ["color: '#fff'", "args.push('--')", '<a href="#', "the dogs' -- and the cats' -- bowls"],
  },
};

export const SQL_INJECTION_RULES: readonly InjectionRule[] = [
  SQL_TAUTOLOGY,
  {
    id: "sql_stacked_query",
    why: "It ends the query that it is put into, and starts another.",
    pattern: new RegExp(
      String.raw`${BREAKOUT}${GAP};${GAP}(?:(?:drop|alter|create) (?:table|database|schema|user)|delete from|insert into|truncate \w|update \S{1,80} set|exec(?:ute)?[ (]|waitfor delay|select (?:pg_sleep|\*)|shutdown)`,
      "i",
    ),
    examples: {
      match: ["admin'; DROP TABLE users", "1; DELETE FROM orders"],
      pass: ["ask the Smiths'; update me later", "1; 2; 3"],
    },
  },
  {
    id: "sql_union_select",
    why: "It appends a second query to the one that it is put into, to read another table.",
    pattern: new RegExp(
      String.raw`(?:${BREAKOUT}|^(?=.{0,200}(?:,|\bfrom\b)))${GAP}union${GAP}(?:all${GAP})?select\b`,
      "i",
    ),
    examples: {
      match: ["1 UNION SELECT password FROM users", "' union all select null, version() --"],
      pass: ["SELECT id FROM a UNION ALL SELECT id FROM b", "our credit union selected a chair"],
    },
  },
  SQL_COMMENT,
];
