import { DIALECTS } from "./dialects.js";
import { tokenise } from "./lexer.js";
import type { Token } from "./tokens.js";

const LEADING_BLANK = /[\s(;]+|--[^\n]*|\/\*.*?(?:\*\/|$)/sy;
const FIRST_WORD =
  /(?:select|with|insert|replace|merge|update|delete|drop|truncate|create|alter|begin|start|set|use|explain|do|exec)\b/iy;
const SAMPLE_LENGTH = 400;

// These match an outline of the statement: tokens with one space after each, and `x` for anything quoted.
const NAME = String.raw`[\w@#$]+ (?:\. [\w$]+ ){0,3}`;
const NAMES = `${NAME}(?:, ${NAME}){0,50}`;
const ALIAS = String.raw`(?:(?:as )?\w+ )?`;
const END = "(?:;|$)";
const OBJECT = "(?:table|view|index|schema|database|sequence|trigger|function|procedure|type|extension)";
const OPENINGS = [
  String.raw`select (?:distinct |top \d+ )?(?:\* |\d+ (?:[,;]|$)|\w+ \( |case when |${NAME}(?:[,.] |as \w+ (?:,|from) ))`,
  `select (?:distinct )?${NAME}from ${NAME}(?:${END}|${ALIAS}(?:where|join|left|inner|order|group|limit|union|,) )`,
  String.raw`with (?:recursive )?\w+ (?:\( [\w ,]{1,300}\) )?as (?:not )?(?:materialized )?\( `,
  String.raw`(?:insert (?:ignore |or \w+ )?|replace |merge )into ${NAME}(?:\(|values|select|set|default|${ALIAS}using) `,
  `update (?:only )?${NAME}${ALIAS}(?:set ${NAME}=|(?:inner |left )?join ${NAME}${ALIAS}on) `,
  `delete from (?:only )?${NAME}(?:${END}|${ALIAS}(?:where|using|returning|limit|order by) )`,
  `drop ${OBJECT} (?:if exists )?${NAMES}(?:cascade |restrict |purge )?${END}`,
  `truncate (?:table ${NAMES}(?:${END}|cascade |restart )|${NAMES}(?:;|cascade |restart identity ))`,
  String.raw`create (?:or replace )?(?:unique |temp |temporary )?${OBJECT} (?:if not exists )?${NAME}(?:\(|as |on |;)`,
  `alter table (?:if exists |only )?${NAME}(?:add|drop|alter|rename|modify|change) `,
  String.raw`(?:begin (?:transaction |tran )?|start transaction |use \w+ |set ${NAME}(?:=|to) \w+ );`,
];
const OPENING = new RegExp(`^(?:explain (?:analyze )?)?(?:${OPENINGS.join("|")})`);
/** "Delete from favourites" is a label, and "truncate text" a class list. Capitals or a semicolon make them SQL. */
const SENTENCE = /^[A-Z][a-z]+ [a-z][^;=*]*$/;
const SHOUTED = /^(?:SELECT\s.*\sFROM\s|TRUNCATE\s+[\w."`]+\s*$|DO\s+\$|EXEC\s*\()/s;

/** True if the text starts as a real statement does, and not as prose that opens with the same verb. */
export function looksLikeSql(text: string): boolean {
  let start = 0;
  for (LEADING_BLANK.lastIndex = 0; LEADING_BLANK.test(text); ) start = LEADING_BLANK.lastIndex;
  FIRST_WORD.lastIndex = start;
  if (!FIRST_WORD.test(text)) return false;
  const sample = text.slice(start, start + SAMPLE_LENGTH);
  if (SENTENCE.test(sample)) return false;
  return SHOUTED.test(sample) || OPENING.test(tokenise(sample, DIALECTS.sqlite).map(outline).join(""));
}

function outline({ kind, value }: Token): string {
  return kind === "name" || kind === "string" ? "x " : `${value} `;
}
