import { isKnownProgram } from "../programs/known.js";
import { looksLikeSql } from "../sql/parse.js";
import type { ArgumentKind } from "../types.js";
import { isNetworkUrl, withoutBlanks } from "../url.js";
import type { Field } from "./field.js";

const MAX_PATH_LENGTH = 4096;
const PLAINLY_LOCAL = String.raw`file:[\\/]|(?:~[\w.-]*|\.\.?|\$HOME|\$\{HOME\}|%USERPROFILE%|[a-z]:)[\\/]|/(?:home|users|root|etc|tmp|var|srv|opt|mnt|proc|private|volumes)/`;
const LOCAL_PATH = new RegExp(String.raw`^(?:${PLAINLY_LOCAL}|(?:[\w./-]*/)?\.[\w-]+/)`, "i");
/** `/a/b`, `a/b.txt` or `.env`; not `/help`, `and/or` or `text/html`. */
const PATH = /^(?:\/[^\s/?]+\/[^\s?]*|[\w.@-]+(?:[\\/][\w.@-]+){1,64}\.[a-z]\w{0,7}|\.[a-z][\w.-]*)$/i;
const ROUTE = /^\/(?:api|rest|v\d+)\//;
const PROSE = /\n|\s\S+\s+\S+\s/;
const FIRST_WORDS = /(?:^|[;&|(\n])[ \t]*(?:\w+=\S* +)*(?:\S{0,64}\/)?([\w.-]+)(?=[ \t]+\S)/g;
const STARTS_AS_COMMAND = /^\s*(?:#!.*sh\b|:\(\)|\w+=|[\w./~-]+ *(?:&&|\|| -))/;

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
      return readsAsCommand(value) && field.traits.runs ? "command" : "unclassified";
    case "url":
    case "host":
      return LOCAL_PATH.test(withoutBlanks(value)) ? "path" : "url";
    case "label":
      return !PROSE.test(value.slice(0, MAX_PATH_LENGTH)) && LOCAL_PATH.test(value) ? "path" : "text";
    case "argv":
    case "unknown":
      return kindOfShape(value);
  }
}

/** True if the text starts with a well-known program, or starts as shell and runs one later. */
export function readsAsCommand(text: string): boolean {
  const isShell = STARTS_AS_COMMAND.test(text.slice(0, 256));
  const head = text.trimStart().slice(0, isShell ? MAX_PATH_LENGTH : 256);
  for (const match of head.matchAll(FIRST_WORDS)) {
    if (match.index > 0 && !isShell) return false;
    if (isKnownProgram(match[1] as string)) return true;
  }
  return /^(?:#!.*sh\b|:\(\))/.test(head.slice(0, 64));
}

function kindOfShape(text: string): ArgumentKind {
  const value = text.trim();
  if (isNetworkUrl(value)) return /\s/.test(value) ? "unclassified" : "url";
  if (value.length > MAX_PATH_LENGTH || PROSE.test(value)) return "unclassified";
  const isPath = LOCAL_PATH.test(value) || (PATH.test(value) && !ROUTE.test(value));
  return isPath && !readsAsCommand(value) ? "path" : "unclassified";
}
