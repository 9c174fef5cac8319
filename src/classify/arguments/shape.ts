import { MAX_PATH_LENGTH } from "../paths/spelling.js";
import { isKnownProgram } from "../programs/known.js";
import { readsAsCommand } from "../shell/prose.js";
import { looksLikeSql } from "../sql/parse.js";
import type { ArgumentKind } from "../types.js";
import { isNetworkUrl, withoutBlanks } from "../url.js";
import type { Field } from "./field.js";

const ANCHORED = /^%2f|^(?:(?:view-source:)?file:|~[\w.-]*|\.\.?|\$HOME|\$\{HOME\}|%USERPROFILE%|[a-z]:)[\\/]/i;
const WELL_KNOWN_FOLDER =
  /^(?:\/(?:home|Users|root|etc|tmp|var|srv|opt|mnt|proc|private|Volumes)|(?:[\w./-]*\/)?\.(?!well-known)[\w-]+)\//;
/** `/a/b`, `a/b.txt` or `.env`; not `/help`, `and/or` or `text/html`. */
const PATH = /^(?:\/[^\s/?]+\/[^\s?]*|[\w.@-]+(?:[\\/][\w.@-]+){1,64}\.[a-z]\w{0,7}|\.[a-z][\w.-]*)$/i;
const ROUTE = /^\/(?:api|rest|v\d+)\//;

const HOST_FIRST = /^\s*(?:\/\/|localhost\b|[^\s/.:]*[.:]\S)/;
const REPOSITORY = /remote|repo|upstream|origin/i;
const GIT_REMOTE = /^[\w.-]+@[\w.-]+:/;
const OPENING_LENGTH = 256;
const FIRST_WORD = /^(?:\S*\/)?([\w.-]+)[ \t]+\S/;
const SHELL_SYNTAX = /^(?:\w+=\S* \S|.*(?: -{1,2}[a-z]|&&|\||; |\$\(| >))/i;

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
      return field.traits.runs && opensWithProgram(value) && readsAsCommand(value) ? "command" : "unclassified";
    case "url":
      return isPlainlyPath(withoutBlanks(value)) ? "path" : "url";
    case "address":
      return kindOfLabel(value, HOST_FIRST.test(value) || isNetworkUrl(withoutBlanks(value)));
    case "label":
      return kindOfLabel(value, REPOSITORY.test(field.key) && (isNetworkUrl(value) || GIT_REMOTE.test(value)));
    case "argv":
    case "unknown":
      return kindOfShape(value);
  }
}

/** True for text that is no sentence, and opens with a well-known program or with the shell's own syntax. */
export function looksLikeCommand(text: string): boolean {
  return (
    (opensWithProgram(text) || SHELL_SYNTAX.test(text.trimStart().slice(0, OPENING_LENGTH))) && readsAsCommand(text)
  );
}

function opensWithProgram(text: string): boolean {
  const opening = text.trimStart().slice(0, OPENING_LENGTH);
  return /^#!.*sh\b/.test(opening) || isKnownProgram(FIRST_WORD.exec(opening)?.[1] ?? "");
}

function kindOfLabel(value: string, isAddress: boolean): ArgumentKind {
  if (isPlainlyPath(value) && !isProse(value)) return "path";
  return isAddress ? "url" : "text";
}

/** True for text that no route, id or address looks like. */
function isPlainlyPath(text: string): boolean {
  const opening = text.slice(0, MAX_PATH_LENGTH);
  return ANCHORED.test(opening) || WELL_KNOWN_FOLDER.test(opening);
}

/** Folder names may hold spaces, so only the text after the last slash is tested for prose. */
function isProse(text: string): boolean {
  const name = text.slice(Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\")) + 1);
  return text.includes("\n") || name.split(" ", 4).length > 3;
}

function kindOfShape(text: string): ArgumentKind {
  const value = text.trim();
  if (isNetworkUrl(value)) return /\s/.test(value) ? "unclassified" : "url";
  const isPath = isPlainlyPath(value) || (value.length <= MAX_PATH_LENGTH && PATH.test(value) && !ROUTE.test(value));
  return isPath && !isProse(value) && !looksLikeCommand(value) ? "path" : "unclassified";
}
