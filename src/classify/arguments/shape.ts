import { isKnownProgram } from "../programs/known.js";
import { readsAsCommand } from "../shell/prose.js";
import { looksLikeSql } from "../sql/parse.js";
import type { ArgumentKind } from "../types.js";
import { isNetworkUrl, withoutBlanks } from "../url.js";
import type { Field } from "./field.js";

const MAX_PATH_LENGTH = 4096;
const ANCHORED = /^(?:file:|~[\w.-]*|\.\.?|\$HOME|\$\{HOME\}|%USERPROFILE%|[a-z]:)[\\/]/i;
const WELL_KNOWN_FOLDER =
  /^(?:\/(?:home|Users|root|etc|tmp|var|srv|opt|mnt|proc|private|Volumes)|(?:[\w./-]*\/)?\.(?!well-known)[\w-]+)\//;
/** `/a/b`, `a/b.txt` or `.env`; not `/help`, `and/or` or `text/html`. */
const PATH = /^(?:\/[^\s/?]+\/[^\s?]*|[\w.@-]+(?:[\\/][\w.@-]+){1,64}\.[a-z]\w{0,7}|\.[a-z][\w.-]*)$/i;
const ROUTE = /^\/(?:api|rest|v\d+)\//;
const PROSE = /\n|\s\S+\s+\S+\s/;
const FIRST_WORD = /^\s*(?:\S*\/)?([\w.-]+)[ \t]+\S/;
const SHELL_SYNTAX = /^#!.*sh\b|^\s*(?:\w+=\S* \S|.*(?: -{1,2}[a-z]|&&|\||; |\$\(| >))/i;

/** Settles the class of one value. Its shape counts only where the field leaves room for doubt. */
export function kindOf(field: Field, value: string): ArgumentKind {
  if (field.choices.has(value) && !(field.role === "path" || field.role === "url")) return "text";
  switch (field.role) {
    case "text":
    case "path":
    case "sql":
      return field.role;
    case "command":
      return field.traits.isDatabase && !field.traits.isShell && looksLikeSql(value) ? "sql" : "command";
    case "query":
      return looksLikeSql(value) ? "sql" : "text";
    case "code":
      return looksLikeCommand(value) && field.traits.runs ? "command" : "unclassified";
    case "url":
    case "host":
      return isPlainlyPath(withoutBlanks(value)) ? "path" : "url";
    case "label":
      return !PROSE.test(value.slice(0, MAX_PATH_LENGTH)) && isPlainlyPath(value) ? "path" : "text";
    case "argv":
    case "unknown":
      return kindOfShape(value);
  }
}

/** True for text that is no sentence, and opens with a well-known program or with the shell's own syntax. */
export function looksLikeCommand(text: string): boolean {
  const opening = text.slice(0, 256);
  const isLikely = isKnownProgram(FIRST_WORD.exec(opening)?.[1] ?? "") || SHELL_SYNTAX.test(opening);
  return isLikely && readsAsCommand(text);
}

/** True for text that no route, id or address looks like. */
function isPlainlyPath(text: string): boolean {
  const opening = text.slice(0, MAX_PATH_LENGTH);
  return ANCHORED.test(opening) || WELL_KNOWN_FOLDER.test(opening);
}

function kindOfShape(text: string): ArgumentKind {
  const value = text.trim();
  if (isNetworkUrl(value)) return /\s/.test(value) ? "unclassified" : "url";
  if (value.length > MAX_PATH_LENGTH || PROSE.test(value)) return "unclassified";
  const isPath = isPlainlyPath(value) || (PATH.test(value) && !ROUTE.test(value));
  return isPath && !looksLikeCommand(value) ? "path" : "unclassified";
}
