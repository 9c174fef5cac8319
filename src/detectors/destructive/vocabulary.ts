import { setOf, wordsOf } from "../../classify/words.js";

/** What a phrase such as `delete_project`, `volumeDelete` or "Deletes the cluster" says that it removes. */
export interface StatedRemoval {
  readonly verb: string;
  /** In the singular. Empty if the phrase names nothing. */
  readonly noun: string;
  /** True if the noun comes before the verb, where it may only name a family of tools, as in `vault_delete`. */
  readonly isPrefix: boolean;
  /** True for "all" and "many", which leave the choice to a filter. */
  readonly isBulk: boolean;
}

const VERBS = setOf(`delete del destroy drop remove rm purge wipe truncate terminate erase flush reset clear empty prune
  teardown uninstall deprovision decommission nuke rebuild flushall flushdb`);
/** These leave a thing in place, and matter only if it is a store of data. */
const EMPTIES = setOf("reset clear empty flush");
const ONLY_READS = setOf(`get list describe show search find read check preview plan estimate count cancel restore undo
  undelete recover can is validate explain generate create add enable disable set drag`);
const ENDS_OBJECT = setOf("from in by for of with and or to on at that which using via if including permanently");
const FILLERS = setOf(`a an the this existing specified given entire whole its your tool api v id name force hard
  completely now async`);
const BULK = setOf("all many every everything bulk");

const STORES = setOf("database db bucket disk datastore keyspace vault trash");
const WHOLES =
  setOf(`volume queue project repository repo organization organisation org workspace tenant account cluster namespace
  stack droplet vm backup dataset warehouse registry infrastructure pv pvc persistentvolume persistentvolumeclaim ns
  resourcegroup volumeclaim filesystem fileshare app application site website mailbox`);
/** A table may be in a document, and an instance in a drawing. */
const WHOLES_IN_CONTEXT = setOf(`table collection index indice schema column instance server environment service zone
  domain snapshot store base drive topic stream linode team`);
const CAN_BE_EMPTIED = setOf("table collection index schema namespace queue data redis");
const DEPLOYMENTS = /^(?:|terraform|terragrunt|tofu|pulumi|cdk|deployment)$/;
const HOLDERS = setOf("firewall lb balancer tag group team project");
/** Rebuilding one of these erases its disk. */
const MACHINES = setOf("droplet server instance vm linode");
const RESTORES = setOf("restore rollback revert");
const HOLDS_STATE = setOf("disk volume database db vps");
const COPIES = setOf("snapshot backup");
const SPARES_ORIGINAL = setOf("new deleted trash paused archived");

export function readRemoval(words: readonly string[]): StatedRemoval | undefined {
  const at = words.findIndex((word) => VERBS.has(word));
  const verb = words[at];
  if (verb === undefined || words.slice(0, at).some((word) => ONLY_READS.has(word))) return undefined;
  const before = words.slice(0, at);
  const end = words.findIndex((word, index) => index > at && ENDS_OBJECT.has(word));
  const after = words.slice(at + 1, end < 0 ? undefined : end);
  const meaningful = (word: string): boolean => !FILLERS.has(word) && !BULK.has(word) && !VERBS.has(word);
  const object = after.filter(meaningful);
  const named = (object.length > 0 ? object : before.filter(meaningful)).map(singular);
  // `firewall_remove_servers` and `remove_project_from_team` only part one thing from another.
  const hasHolder = words[end] === "from" || (object.length > 0 && before.some((word) => HOLDERS.has(word)));
  if (verb === "remove" && hasHolder && !STORES.has(named.at(-1) ?? "")) return undefined;
  const compound = named.slice(-2).join("");
  const noun = WHOLES.has(compound) ? compound : (named.at(-1) ?? "");
  return { verb, noun, isPrefix: object.length === 0, isBulk: [...before, ...after].some((word) => BULK.has(word)) };
}

/** `isAboutData` says that the tool or API belongs to a database or to infrastructure. */
export function takesWhole({ verb, noun }: Pick<StatedRemoval, "verb" | "noun">, isAboutData: boolean): boolean {
  if (verb === "rebuild") return isAboutData && MACHINES.has(noun);
  if (verb === "uninstall") return /^(?:release|chart|helm)$/.test(noun);
  if (STORES.has(noun) || /^flush./.test(verb)) return true;
  if (EMPTIES.has(verb)) return isAboutData && CAN_BE_EMPTIED.has(noun);
  if ((verb === "destroy" || verb === "teardown") && DEPLOYMENTS.test(noun)) return true;
  return WHOLES.has(noun) || (isAboutData && WHOLES_IN_CONTEXT.has(noun));
}

/** True for `restore_droplet` or `rollback_vm_snapshot`, unless the summary says that it restores to something new. */
export function restoresOver(words: readonly string[], summary: string): boolean {
  const at = words.findIndex((word) => RESTORES.has(word));
  if (at < 0 || words.slice(0, at).some((word) => ONLY_READS.has(word))) return false;
  const said = wordsOf(summary).map(singular);
  const isDiskOrDatabase = (word: string): boolean => MACHINES.has(word) || HOLDS_STATE.has(word);
  const [noun = ""] = words
    .filter((word) => !RESTORES.has(word) && !FILLERS.has(word))
    .slice(-1)
    .map(singular);
  const isNamed = isDiskOrDatabase(noun) || (COPIES.has(noun) && said.some(isDiskOrDatabase));
  return isNamed && !said.some((word) => SPARES_ORIGINAL.has(word));
}

export function singular(word: string): string {
  if (word === "redis" || word === "postgres") return word;
  return word.replace(/ies$/, "y").replace(/(?<=x)es$|(?<=[^s])s$/, "");
}
