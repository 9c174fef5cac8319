import { createHash, type Hash, hash as hashOnce } from "node:crypto";
import { type AuditEntry, FORMAT_VERSION } from "./record.js";

/** A place in the chain: a record's number and hash. Before the first record, `seq` is 0. */
export interface Head {
  readonly seq: number;
  readonly hash: string;
}

/** The fields that end every chained line. */
export interface Link extends Head {
  readonly prevHash: string;
  readonly rotated: boolean;
}

const SEQ_KEY = ',"seq":';
const PREV_HASH_KEY = ',"prev_hash":"';
const HASH_KEY = '","hash":"';
const ROTATED = ',"rotated":true';
const HASH_LENGTH = 64;
const MAX_LINK_BYTES = 192;
const UNHASHED_BYTES = ',"hash":""}'.length + HASH_LENGTH;

/** Makes the line that follows `head`, or that begins a new `segment`. Its hash covers every byte before `,"hash":`. */
export function seal(entry: AuditEntry, head: Head, segment?: number): { line: string; head: Head } {
  const seq = head.seq + 1;
  const start = `{"v":${FORMAT_VERSION},"ts":"${new Date().toISOString()}"`;
  const rotation = segment === undefined ? "" : `,"segment":${segment}${ROTATED}`;
  const link = `${rotation}${SEQ_KEY}${seq}${PREV_HASH_KEY}${head.hash}"`;
  const hashed = `${start},${JSON.stringify(entry).slice(1, -1)}${link}`;
  const hash = hashOnce("sha256", hashed);
  return { line: `${hashed},"hash":"${hash}"}`, head: { seq, hash } };
}

/** Reads the end of a line without parsing the rest. Gives undefined if the line is not chained. */
export function readLink(line: Buffer): Link | undefined {
  const end = line.toString("latin1", Math.max(0, line.length - MAX_LINK_BYTES));
  const hashAt = end.length - HASH_LENGTH - '"}'.length;
  const prevHashAt = hashAt - HASH_KEY.length - HASH_LENGTH;
  const seqKeyAt = end.lastIndexOf(SEQ_KEY, prevHashAt);
  const seq = Number(end.slice(seqKeyAt + SEQ_KEY.length, prevHashAt - PREV_HASH_KEY.length));
  const hasKeys = seqKeyAt !== -1 && end.endsWith(PREV_HASH_KEY, prevHashAt) && end.endsWith(HASH_KEY, hashAt);
  if (!hasKeys || !end.endsWith('"}') || !Number.isSafeInteger(seq)) return undefined;
  const prevHash = end.slice(prevHashAt, prevHashAt + HASH_LENGTH);
  return { seq, prevHash, hash: end.slice(hashAt, hashAt + HASH_LENGTH), rotated: end.endsWith(ROTATED, seqKeyAt) };
}

/** The same from a line that has been parsed anyway, which is faster. */
export function linkOf({
  seq,
  prev_hash: prevHash,
  hash,
  rotated,
}: Readonly<Record<string, unknown>>): Link | undefined {
  const isChained = typeof seq === "number" && typeof prevHash === "string" && typeof hash === "string";
  return isChained ? { seq, prevHash, hash, rotated: rotated === true } : undefined;
}

export function matchesHash(line: Buffer, link: Link): boolean {
  return hashOnce("sha256", line.subarray(0, -UNHASHED_BYTES)) === link.hash;
}

/** The hash by which a record vouches for unchained lines before it: torn ones, or ones older than the chain. */
export class LinesDigest {
  readonly #hash: Hash = createHash("sha256");

  add(line: Buffer): void {
    this.#hash.update(line).update("\n");
  }

  hex(): string {
    return this.#hash.copy().digest("hex");
  }
}

export const NO_LINES = new LinesDigest().hex();
