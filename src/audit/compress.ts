import { randomUUID } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { appendFile, open, rename, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { compressedPath, type Segment } from "./archive.js";
import { flushFile, flushFolder } from "./flush.js";
import { BLOCK_BYTES, compressBlock } from "./gzip-blocks.js";
import { namesIn } from "./paths.js";

const DRAFT = /\.(?:draft|paused-at-(\d+))$/;
const APPEND_ONLY = constants.O_WRONLY | constants.O_APPEND;

/**
 * Replaces a segment by its compressed form. The plain file goes last, so being killed at any point loses nothing.
 * Once `mayGoOn` says no, the draft is left for another process to finish: a short-lived one must not be held up.
 */
export async function compress(segment: Segment, mayGoOn: (bytes: number) => boolean): Promise<void> {
  const stem = `${segment.path}.${randomUUID()}`;
  const draft = `${stem}.draft`;
  try {
    if (!existsSync(compressedPath(segment))) {
      const pausedAt = await fillDraft(segment, draft, await takeOverDraft(segment, draft), mayGoOn);
      await flushFile(draft);
      if (pausedAt !== undefined) return await rename(draft, `${stem}.paused-at-${pausedAt}`);
      // With their drafts gone, rivals cannot publish, and so none renames over another's file.
      await removeDrafts(segment, draft);
      if (existsSync(compressedPath(segment)) || !existsSync(segment.path)) return;
      await rename(draft, compressedPath(segment));
    }
    await flushFolder(dirname(segment.path));
    await rm(segment.path, { force: true });
  } finally {
    await rm(draft, { force: true });
  }
}

export async function removeDrafts(segment: Segment, except?: string): Promise<void> {
  for (const draft of draftsOf(segment)) if (draft !== except) await rm(draft, { force: true });
}

export function isDraft(name: string): boolean {
  return DRAFT.test(name);
}

/** Gives the offset in the segment at which to go on. */
async function takeOverDraft(segment: Segment, draft: string): Promise<number> {
  const paused = draftsOf(segment).map((path) => ({ path, offset: Number(DRAFT.exec(path)?.[1] ?? 0) }));
  const [furthest] = paused.sort((a, b) => b.offset - a.offset);
  if (furthest?.offset) await rename(furthest.path, draft);
  else await appendFile(draft, "", { mode: 0o600 });
  return furthest?.offset ?? 0;
}

/** Gives the offset at which it paused, if it did. */
async function fillDraft(
  segment: Segment,
  draft: string,
  from: number,
  mayGoOn: (bytes: number) => boolean,
): Promise<number | undefined> {
  const plain = await open(segment.path);
  try {
    const { size } = await plain.stat();
    const buffer = Buffer.allocUnsafe(Math.min(size, BLOCK_BYTES));
    let offset = from;
    do {
      const { bytesRead } = await plain.read(buffer, 0, buffer.length, offset);
      if (bytesRead === 0 && offset < size) throw new Error(`${segment.path} was cut while it was being compressed`);
      // Never created here: a draft that a rival has removed must not come back without its beginning.
      await appendFile(draft, await compressBlock(buffer.subarray(0, bytesRead)), { flag: APPEND_ONLY });
      offset += bytesRead;
      if (!mayGoOn(bytesRead) && offset < size) return offset;
    } while (offset < size);
    return undefined;
  } finally {
    await plain.close();
  }
}

function draftsOf({ path }: Segment): string[] {
  const names = namesIn(dirname(path)).filter((name) => name.startsWith(basename(path)) && isDraft(name));
  return names.map((name) => join(dirname(path), name));
}
