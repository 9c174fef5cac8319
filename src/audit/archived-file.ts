import { existsSync, statSync } from "node:fs";
import { compressedPath, type Segment } from "./archive.js";
import { type Block, findBlocks, inflateBlock } from "./gzip-blocks.js";
import { type LogFile, withLogFile } from "./log-file.js";

/** What cannot be inflated reads as a line of zeros, of this length if its own is unknown. */
const UNREADABLE_BYTES = 2;

/** The block that was inflated last. The files of one log share it, so that memory does not grow with their number. */
export interface BlockCache {
  block?: Block;
  bytes?: Buffer;
}

interface PlacedBlock extends Block {
  /** Where its plain bytes lie in the segment. */
  readonly start: number;
  readonly end: number;
}

/** A segment in the archive. It is opened for each read: there may be thousands, and any may be compressed meanwhile. */
export class ArchivedFile implements LogFile {
  damage: string | undefined;
  readonly #segment: Segment;
  readonly #cache: BlockCache;
  #path: string | undefined;
  #size: number | undefined;
  #blocks: PlacedBlock[] | undefined;

  constructor(segment: Segment, cache: BlockCache = {}) {
    this.#segment = segment;
    this.#cache = cache;
  }

  /** The same before and after compression. */
  get id(): string {
    return this.#segment.path;
  }

  get path(): string {
    this.#path ??= existsSync(this.#segment.path) ? this.#segment.path : compressedPath(this.#segment);
    return this.#path;
  }

  get size(): number {
    this.#size ??= statSync(this.#segment.path, { throwIfNoEntry: false })?.size ?? this.#index().at(-1)?.end;
    return this.#size ?? 0;
  }

  read(buffer: Buffer, offset: number): number {
    const plain = this.#blocks ? undefined : withLogFile(this.#segment.path, (file) => file.read(buffer, offset));
    if (plain !== undefined) return plain;
    let filled = 0;
    for (const block of this.#index()) {
      const at = offset + filled;
      if (filled === buffer.length) break;
      if (at < block.end) filled += this.#inflate(block).copy(buffer, filled, at - block.start);
    }
    return filled;
  }

  #index(): PlacedBlock[] {
    let end = 0;
    this.#blocks ??= (withLogFile(compressedPath(this.#segment), findBlocks) ?? [{ offset: 0, length: 0 }]).map(
      (block) => {
        const start = end;
        end += block.plainLength ?? this.#inflate(block).length;
        return { ...block, start, end };
      },
    );
    return this.#blocks;
  }

  #inflate(block: Block): Buffer {
    const cache = this.#cache;
    if (cache.block === block && cache.bytes !== undefined) return cache.bytes;
    try {
      cache.bytes = withLogFile(compressedPath(this.#segment), (file) => inflateBlock(file, block));
      if (cache.bytes === undefined) throw new Error("it was deleted while it was being read");
    } catch (error) {
      this.damage = (error as Error).message;
      cache.bytes = Buffer.alloc(block.plainLength ?? UNREADABLE_BYTES);
      cache.bytes.write("\n", cache.bytes.length - 1);
    }
    cache.block = block;
    return cache.bytes;
  }
}
