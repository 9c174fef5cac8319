import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { attempt } from "../util/errors.js";
import { makePrivateFolder } from "../util/files.js";
import { statePath } from "./folder.js";

const DIGEST_BYTES = 32;

/**
 * What `make` gives, kept in a file for as long as `stamp` stays the same. The file begins with a digest of the stamp
 * and the content, so one that is stale, damaged or half written is simply made again.
 */
export function cached(name: string, stamp: string, make: () => Buffer): Buffer {
  const file = statePath(name);
  const saved = attempt(() => readFileSync(file));
  const known = saved?.subarray(DIGEST_BYTES);
  if (known && digestOf(stamp, known).equals((saved as Buffer).subarray(0, DIGEST_BYTES))) return known;
  const content = make();
  attempt(() => {
    makePrivateFolder(dirname(file));
    writeFileSync(file, Buffer.concat([digestOf(stamp, content), content]), { mode: 0o600 });
  });
  return content;
}

function digestOf(stamp: string, content: Buffer): Buffer {
  return createHash("sha256").update(stamp).update(content).digest();
}
