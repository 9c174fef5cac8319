import { lookupOf, setOf, wordsOf } from "../words.js";
import { isStdinKey } from "./input.js";
import { headWords, type Role, roleOfName } from "./nouns.js";
import { firstSentence, LANGUAGE_WORDS, SHELL_WORDS, SQL_WORDS, type ToolTraits } from "./tool.js";

interface Clues {
  readonly key: string;
  readonly description: string;
  readonly format: string;
}

const NOT_ON_DISK = setOf("api url uri route endpoint request http json x field property object node element menu");
const ENDS_OF_TRANSFER = setOf("source src destination dest dst target from to input output location name");
const FORMATS = lookupOf<Role>({
  url: "uri url iri uri-reference iri-reference hostname idn-hostname ipv4 ipv6",
  path: "path file-path directory-path",
  label: "date date-time time duration email idn-email uuid",
  text: "regex byte binary json-pointer",
});
const PHRASE_LEAD = /^\W*(?:optional\W+)?(?:(?:an? )?(?:list|array) of )?/;
/** Where the phrase that opens a description ends: "Absolute path" in "Absolute path to the file". */
const PHRASE_END =
  /[,(]| (?:to|for|of|in|on|from|with|by|at|as|or|that|which|where|if|when|such|\w+(?:ed|ing) (?:by|to|the|an?))\b/;
const CANNOT_BE_LABEL = /\b(?:paths?|urls?|uris?|hostname|command|sql)\b/;
const ROUTE =
  /\b(?:api|url|endpoint|request|http|route|json|dot[- ]separated) ?(?:path|route|pointer)|^(?:api )?(?:endpoint|route)\b/;
/**
 * An address that selects records, as in "Filter by source address", is compared and never contacted. Verbs such as
 * "search" are left out, because the tool may well fetch what it searches.
 */
const FILTERS_RECORDS = /^filter /;
/** Input for a terminal, named as in `tmux send-keys`. In any other tool, `keys` are identifiers. */
const KEYSTROKES = /^keys$/;
/** Names for plain input, which a terminal or an interpreter runs. */
const TYPED_TEXT = /^(?:text|line)$/;
const TYPED_INPUT = /^(?:chars|data|input|text|line)$/;

/** Weighs the schema's format, the argument's name, its description and the tool, in that order. */
export function roleOf({ key, description, format }: Clues, tool: ToolTraits): Role {
  // With no command beside it, the input goes to a process that an earlier call started.
  if (isStdinKey(key) || (tool.words.includes("stdin") && TYPED_INPUT.test(key))) return "code";
  const words = headWords(key);
  const summary = firstSentence(description).toLowerCase();
  const [phrase = ""] = summary.replace(PHRASE_LEAD, "").split(PHRASE_END, 1);
  const named = FORMATS.get(format) ?? roleOfName(words);
  const described = roleOfName(wordsOf(phrase));
  const isVague = named === undefined || (named === "label" && CANNOT_BE_LABEL.test(phrase));
  const role = isVague ? (described ?? named) : named;
  switch (role) {
    case "path":
      return isRoute(words, summary, tool) ? "label" : "path";
    case "command":
      return /\bsql\b/.test(`${words.join(" ")} ${phrase}`) ? "sql" : "command";
    case "url":
      return FILTERS_RECORDS.test(summary) ? "label" : "url";
    case "query":
      return roleOfQuery(words, summary, tool);
    case "code":
      return described === "path" ? "path" : roleOfCode(`${words.join(" ")} ${summary}`, tool);
    case "label":
      if (KEYSTROKES.test(key) && tool.isShell) return "code";
      return (summary === "" && roleInTool(words, tool)) || "label";
    case "text":
      return TYPED_TEXT.test(key) && runsItsText(tool) ? "code" : "text";
    case undefined:
      return roleInTool(words, tool) ?? "unknown";
    default:
      return role;
  }
}

/** A terminal runs what is typed into it, and a tool called just `run` or `query` has no other use for text. */
function runsItsText({ words, isShell, isDatabase, runs }: ToolTraits): boolean {
  return isShell || (runs && isDatabase) || /^(?:run|exec|execute|query)$/.test(words.join(" "));
}

function isRoute(words: readonly string[], summary: string, tool: ToolTraits): boolean {
  if (tool.handlesFiles) return false;
  if (!/^paths?$/.test(words.at(-1) ?? "")) return ROUTE.test(summary);
  return (
    NOT_ON_DISK.has(words.at(-2) ?? "") ||
    ROUTE.test(summary) ||
    (words.length === 1 && tool.callsApi && !/\b(?:file|folder|director)/.test(summary))
  );
}

function roleOfQuery(words: readonly string[], summary: string, tool: ToolTraits): Role {
  if (/\b(?:natural language|keywords?|search (?:query|terms?|text))\b/.test(summary) || words.includes("search")) {
    return "text";
  }
  if (SQL_WORDS.test(`${words.join(" ")} ${summary}`)) return "sql";
  if (tool.searches) return tool.isDatabase ? "query" : "text";
  return tool.isDatabase ? "sql" : "query";
}

function roleOfCode(summary: string, tool: ToolTraits): Role {
  if (SHELL_WORDS.test(summary)) return LANGUAGE_WORDS.test(summary) ? "code" : "command";
  if (SQL_WORDS.test(summary)) return "sql";
  if (LANGUAGE_WORDS.test(summary)) return "text";
  if (tool.isInterpreter) return tool.isShell ? "code" : "text";
  if (tool.isShell) return "command";
  if (tool.isDatabase) return "sql";
  return tool.stores && !tool.runs ? "text" : "code";
}

/** The role of a vague name, such as `source` or `input`, given the kind of tool that takes it. */
function roleInTool(words: readonly string[], tool: ToolTraits): Role | undefined {
  const name = words.join(" ").replace(/s$/, "");
  const movesFiles = tool.handlesFiles && !(name === "input" && tool.stores);
  if (movesFiles && ENDS_OF_TRANSFER.has(name)) return "path";
  if (name === "input" && tool.isShell) return "command";
  if ((name === "data" || name === "payload") && tool.stores) return "text";
  return /^param(?:eter)?$/.test(name) && tool.isDatabase ? "text" : undefined;
}
