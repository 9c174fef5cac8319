import { namesTestData } from "../../classify/test-names.js";
import { wordsOf } from "../../classify/words.js";
import { isLoopback } from "../../util/loopback.js";
import type { Request } from "./request.js";
import type { ScriptText } from "./script-text.js";
import { readRemoval, singular, takesWhole } from "./vocabulary.js";

interface Address {
  /** With its port. */
  readonly host: string;
  readonly segments: readonly string[];
}

const ORIGIN = /^(?:[a-z]+:\/\/[^/]*|[^/]*[.:$][^/]*|localhost)(?=\/|$)/i;
/** Elasticsearch, OpenSearch and CouchDB, whose paths start with the index or the database. */
const NAMES_STORE_FIRST = /:(?:9200|9243|5984)$|elastic|opensearch|\.es\.|^\$\{?(?:es|couch)/;
/** Qdrant, Meilisearch, Typesense and InfluxDB. */
const STORE_PORT = /:(?:6333|7700|8108|8086)$/;
/** The paths of code hosts name an owner before the repository. A group of GitLab's holds repositories. */
const OWNED = /^(?:repos|repositories)$/;
const FIELD = /(?<!\w)[a-z]\w{2,80}(?=\s{0,8}\()/gi;

/** True for a request that deletes a whole project, repository, volume or store, by REST or by GraphQL. */
export function deletesWhole({ method, addresses, body, isElsewhere }: Request): boolean {
  const parsed = addresses.map(readAddress);
  if (parsed.some((address) => wipesStore(method, address, body))) return true;
  // On this machine, anything but a known store is the application that is being written.
  const remote = parsed.filter(({ host }) => isElsewhere || !isThisMachine(host));
  if (parsed.length > 0 && remote.length === 0) return false;
  return remote.some(({ segments }) => deletesResource(method, segments)) || body.satisfies(mutatesWhole);
}

function readAddress(address: string): Address {
  const [text = ""] = address.toLowerCase().split(/[?#]/, 1);
  const origin = ORIGIN.exec(text)?.[0] ?? "";
  const segments = text.slice(origin.length).split("/").filter(Boolean);
  return { host: origin.replace(/^[a-z]+:\/\/(?:[^@]*@)?/, ""), segments };
}

function isThisMachine(host: string): boolean {
  // HTTPie writes `:3000` for this machine.
  return isLoopback(host.replace(/:[\w${}]+$/, "")) || /^(?::|0\.0\.0\.0(?::|$))|\.localhost(?::|$)/.test(host);
}

function matchesAll(body: string): boolean {
  return body.includes("match_all");
}

function wipesStore(method: string, { host, segments }: Address, body: ScriptText): boolean {
  const [first = ""] = segments;
  if (namesTestData(first) || namesTestData(segments.at(-1) ?? "")) return false;
  if (segments.at(-1) === "_delete_by_query") return body.satisfies(matchesAll);
  if (method !== "DELETE") return false;
  if (STORE_PORT.test(host)) return deletesResource(method, segments) || segments.at(-1) === "documents";
  if (segments.length !== 1) return false;
  return /^(?:_all|\*|\.json)$/.test(first) || (NAMES_STORE_FIRST.test(host) && !first.startsWith("_"));
}

/** `DELETE /projects/41`, `DELETE /repos/acme/shop`, `DELETE /volumes` and `POST /projects/41/delete`. */
function deletesResource(method: string, segments: readonly string[]): boolean {
  const endsInVerb = /^(?:delete|destroy|purge)$/.test(segments.at(-1) ?? "");
  if (method !== "DELETE" && !(endsInVerb && method === "POST")) return false;
  const path = endsInVerb ? segments.slice(0, -1) : segments;
  if (OWNED.test(path.at(-3) ?? "") || path.slice(-4, -1).join("/") === "api/v4/groups") return true;
  if (path.slice(0, -3).includes("repos")) return false;
  return path.slice(-2).some((segment, at, tail) => {
    // The last segment is an id, unless it is a plural that stands for all of its kind.
    if (at === tail.length - 1 && !segment.endsWith("s")) return false;
    return takesWhole({ verb: "delete", noun: singular(wordsOf(segment).at(-1) ?? "") }, true);
  });
}

function mutatesWhole(body: string): boolean {
  const start = body.search(/\bmutation\b/);
  if (start < 0) return false;
  // An operation's own name stands before the first brace, and says nothing of what it does.
  const fields =
    body
      .slice(body.indexOf("{", start))
      .replace(/\\[nrt]/g, " ")
      .match(FIELD) ?? [];
  return fields.some((field) => {
    const removal = readRemoval(wordsOf(field));
    return removal !== undefined && takesWhole(removal, true);
  });
}
