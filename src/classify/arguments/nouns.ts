import { lookupOf, setOf, wordsOf } from "../words.js";

/**
 * What an argument is for, before its value is known.
 * - `argv` holds the arguments of a program that a neighbour names.
 * - `query` is SQL if it looks like SQL, and `code` is a command if it reads as one.
 * - `address` is a URL or host if it looks like one: a `domain` may also be a field of study.
 * - `label` is a name, an id or a setting; `text` is content, whatever it says.
 */
export type Role =
  "path" | "command" | "argv" | "sql" | "query" | "code" | "url" | "address" | "label" | "text" | "unknown";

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
    reason rationale explanation thought observation instruction markdown html xml json yaml manifest css diff patch
    snippet template pattern regex regexp glob filter selector xpath expression function keyword term topic search
    replace replacement old new value str string line header env environment variable label tag metadata context
    feedback jql cql`,
  label: `name id uuid guid identifier ref reference sha hash key type kind mode format encoding status state level
    role color language lang locale timezone version branch commit commitish revision remote upstream owner repo
    repository org organization project workspace user username login author assignee reviewer email recipient cc bcc
    channel team namespace schema table column field database db collection index bucket region category priority sort
    order direction date time timestamp ts since until before after cursor token page number method element model slug
    unit currency city country container pod cluster milestone object password strategy point extension emoji`,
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

/** The words up to the noun that the name is about: `filesToStage` is about files. */
export function headWords(key: string): string[] {
  const words = wordsOf(key);
  const preposition = words.findIndex((word, at) => at > 0 && PREPOSITIONS.has(word));
  const head = preposition === -1 ? words : words.slice(0, preposition);
  return head.length > 1 && /^(?:list|array)$/.test(head.at(-1) as string) ? head.slice(0, -1) : head;
}

export function roleOfName(words: readonly string[]): Role | undefined {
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
