import { firstSentence, LANGUAGE_WORDS, SHELL_WORDS, SQL_WORDS, type ToolTraits } from "./tool.js";
import { lookupOf, setOf, wordsOf } from "./words.js";

/**
 * What an argument is for, before its value is known.
 * - `argv` holds the arguments of a program that a neighbour names.
 * - `query` is SQL if it looks like SQL, and `code` is a command if it reads as one.
 * - `address` is a URL or host if it looks like one: a `domain` may also be a field of study.
 * - `label` is a name, an id or a setting; `text` is content, whatever it says.
 */
export type Role =
  "path" | "command" | "argv" | "sql" | "query" | "code" | "url" | "address" | "label" | "text" | "unknown";

export interface Clues {
  readonly key: string;
  readonly description: string;
  readonly format: string;
}

const ROLE_BY_NOUN = lookupOf<Role>({
  path: "path file dir directory directories folder cwd pwd root",
  command: "command cmd cmdline commandline program executable exe binary bin shell bash sh exec entrypoint",
  argv: "arg argv argument flag",
  sql: "sql ddl dml",
  query: "query queries q statement stmt",
  code: "code script",
  url: "url uri href webhook dsn host hostname ip fqdn",
  address: "link endpoint website site domain server",
  text: `content text message msg body title subject description comment note summary caption prompt question answer
    reason rationale explanation thought observation instruction markdown html xml json yaml manifest css diff patch snippet template
    pattern regex regexp glob filter selector xpath expression function keyword term topic search replace replacement
    old new value str string line header env environment variable label tag metadata context feedback jql cql`,
  label: `name id uuid guid identifier ref reference sha hash key type kind mode format encoding status state level role color language lang
    locale timezone version branch commit commitish revision remote upstream owner repo repository org organization
    project workspace user username login author assignee reviewer email recipient cc bcc channel team namespace schema table
    column field database db collection index bucket region category priority sort order direction date time timestamp
    ts since until before after cursor token page number method element model slug unit currency city country
    container pod cluster milestone object password strategy point extension emoji`,
});
/** Nouns that take their meaning from the word before: `fileName`, `sql_text`, `command_line`. */
const SPELLS_OUT: Readonly<Record<string, readonly Role[]>> = {
  name: ["path", "url", "address"],
  location: ["path", "url"],
  address: ["url", "address", "label"],
  addr: ["url"],
  text: ["sql", "query", "command"],
  string: ["path", "sql", "query", "command", "url"],
  str: ["path", "sql", "query", "command", "url"],
  line: ["command"],
};
const ONE_WORD = /(?<!x|json|class)(?:path|dir)$|(?<!pro|docker|make)file(?:name)?$|^(?:path|dir)name$/;
const PREPOSITIONS = setOf("to for of in with");
const NOT_ON_DISK = setOf("api url uri route endpoint request http json x field property object node element menu");
const ENDS_OF_TRANSFER = setOf("source src destination dest dst target from to input output location name");
const FORMATS = lookupOf<Role>({
  url: "uri url iri uri-reference iri-reference hostname idn-hostname ipv4 ipv6",
  path: "path file-path directory-path",
  label: "date date-time time duration email idn-email uuid",
  text: "regex byte binary json-pointer",
});
/** Where the phrase that opens a description ends: "Absolute path" in "Absolute path to the file". */
const PHRASE_END =
  /[,(]| (?:to|for|of|in|on|from|with|by|at|as|or|that|which|where|if|when|such|\w+(?:ed|ing) (?:by|to|the|an?))\b/;
const CANNOT_BE_LABEL = /\b(?:paths?|urls?|uris?|hostname|command|sql)\b/;
const ROUTE =
  /\b(?:api|url|endpoint|request|http|route|json|dot[- ]separated) ?(?:path|route|pointer)|^(?:api )?(?:endpoint|route)\b/;

/** Weighs the schema's format, the argument's name, its description and the tool, in that order. */
export function roleOf({ key, description, format }: Clues, tool: ToolTraits): Role {
  const words = headWords(key);
  const said = firstSentence(description).toLowerCase();
  const phrase = said
    .replace(/^\W*(?:optional\W+)?(?:(?:an? )?(?:list|array) of )?/, "")
    .split(PHRASE_END, 1)[0] as string;
  const named = FORMATS.get(format) ?? roleOfName(words);
  const described = roleOfName(wordsOf(phrase));
  const isVague = named === undefined || (named === "label" && CANNOT_BE_LABEL.test(phrase));
  const role = isVague ? (described ?? named) : named;
  switch (role) {
    case "path":
      return isRoute(words, said, tool) ? "label" : "path";
    case "command":
      return /\bsql\b/.test(`${words.join(" ")} ${phrase}`) ? "sql" : "command";
    case "url":
      return said.startsWith("filter ") ? "label" : "url";
    case "query":
      return roleOfQuery(words, said, tool);
    case "code":
      return described === "path" ? "path" : roleOfCode(`${words.join(" ")} ${said}`, tool);
    case "label":
      if (key === "keys" && tool.isShell) return "code";
      return (said === "" && roleInTool(words, tool)) || "label";
    case undefined:
      return roleInTool(words, tool) ?? "unknown";
    default:
      return role;
  }
}

/** The words up to the noun that the name is about: `filesToStage` is about files. */
function headWords(key: string): string[] {
  const words = wordsOf(key);
  const preposition = words.findIndex((word, at) => at > 0 && PREPOSITIONS.has(word));
  const head = preposition === -1 ? words : words.slice(0, preposition);
  return head.length > 1 && /^(?:list|array)$/.test(head.at(-1) as string) ? head.slice(0, -1) : head;
}

function roleOfName(words: readonly string[]): Role | undefined {
  const noun = (words.at(-1) ?? "").replace(/s$/, "");
  const role = roleOfNoun(words.at(-1) ?? "");
  const before = roleOfNoun(words.at(-2) ?? "");
  if (before && Object.hasOwn(SPELLS_OUT, noun) && SPELLS_OUT[noun]?.includes(before)) return before;
  // `textGone`, `messageRaw`: an unknown word after content is still content.
  return role ?? (before === "text" && roleOfNoun(words[0] as string) === "text" ? "text" : undefined);
}

function roleOfNoun(word: string): Role | undefined {
  const noun = word.replace(/s$/, "");
  const listed = ROLE_BY_NOUN.get(word) ?? ROLE_BY_NOUN.get(noun);
  if (listed) return listed;
  if (ONE_WORD.test(noun)) return "path";
  return /ur[li]$/.test(noun) ? "url" : undefined;
}

function isRoute(words: readonly string[], said: string, tool: ToolTraits): boolean {
  if (tool.handlesFiles) return false;
  if (!/^paths?$/.test(words.at(-1) ?? "")) return ROUTE.test(said);
  return (
    NOT_ON_DISK.has(words.at(-2) ?? "") ||
    ROUTE.test(said) ||
    (words.length === 1 && tool.callsApi && !/\b(?:file|folder|director)/.test(said))
  );
}

function roleOfQuery(words: readonly string[], said: string, tool: ToolTraits): Role {
  if (/\b(?:natural language|keywords?|search (?:query|terms?|text))\b/.test(said) || words.includes("search")) {
    return "text";
  }
  if (SQL_WORDS.test(`${words.join(" ")} ${said}`)) return "sql";
  if (tool.searches) return tool.isDatabase ? "query" : "text";
  return tool.isDatabase ? "sql" : "query";
}

function roleOfCode(said: string, tool: ToolTraits): Role {
  if (SHELL_WORDS.test(said)) return LANGUAGE_WORDS.test(said) ? "code" : "command";
  if (SQL_WORDS.test(said)) return "sql";
  if (LANGUAGE_WORDS.test(said)) return "text";
  if (tool.isInterpreter) return tool.isShell ? "code" : "text";
  if (tool.isShell) return "command";
  if (tool.isDatabase) return "sql";
  return tool.stores && !tool.runs ? "text" : "code";
}

/** Vague names that the tool makes plain. */
function roleInTool(words: readonly string[], tool: ToolTraits): Role | undefined {
  const name = words.join(" ").replace(/s$/, "");
  const movesFiles = tool.handlesFiles && !(name === "input" && tool.stores);
  if (movesFiles && ENDS_OF_TRANSFER.has(name)) return "path";
  if (name === "input" && tool.isShell) return "command";
  if ((name === "data" || name === "payload") && tool.stores) return "text";
  return /^param(?:eter)?$/.test(name) && tool.isDatabase ? "text" : undefined;
}
