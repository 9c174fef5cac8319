import { promisify } from "node:util";
import { constants, gunzipSync, gzip } from "node:zlib";
import { type LogFile, readBytes } from "./log-file.js";

/*
 * A compressed segment is a series of gzip members, which `zcat` reads as one file. As in BGZF, each states its own
 * length in an extra field, so that a reader can go straight to any of them and hold only that one in memory.
 */

/** The plain bytes in every block but the last. */
export const BLOCK_BYTES = 256 * 1024;

const PLAIN_HEADER_BYTES = 10;
/** A gzip header with one extra field, `AG`, of four bytes. Those follow it. */
const HEADER = Buffer.from([0x1f, 0x8b, 8, 4, 0, 0, 0, 0, 0, 255, 8, 0, 0x41, 0x47, 4, 0]);

export interface Block {
  readonly offset: number;
  readonly length: number;
  /** Unknown where the file is damaged, or was compressed by another program. */
  readonly plainLength?: number | undefined;
}

export async function compressBlock(plain: Buffer): Promise<Buffer> {
  const body = (await promisify(gzip)(plain)).subarray(PLAIN_HEADER_BYTES);
  const block = Buffer.concat([HEADER, Buffer.alloc(4), body]);
  block.writeUInt32LE(block.length, HEADER.length);
  return block;
}

export function findBlocks(file: LogFile): Block[] {
  const blocks: Block[] = [];
  let offset = 0;
  do {
    const header = readBytes(file, offset, HEADER.length + 4);
    const isOurs = header.length === HEADER.length + 4 && HEADER.equals(header.subarray(0, HEADER.length));
    const length = isOurs ? header.readUInt32LE(HEADER.length) : 0;
    if (length < header.length + 8 || offset + length > file.size) {
      return [...blocks, { offset, length: file.size - offset }];
    }
    // A gzip member ends with its plain length, which damage may have changed.
    const stated = readBytes(file, offset + length - 4, 4).readUInt32LE();
    blocks.push({ offset, length, plainLength: stated > 0 && stated <= BLOCK_BYTES ? stated : undefined });
    offset += length;
  } while (offset < file.size);
  return blocks;
}

/** Throws if the block is damaged. */
export function inflateBlock(file: LogFile, { offset, length, plainLength }: Block): Buffer {
  // With a byte to spare, zlib needs only one buffer.
  const options = {
    chunkSize: Math.max((plainLength ?? BLOCK_BYTES) + 1, constants.Z_MIN_CHUNK),
    maxOutputLength: plainLength,
  };
  const plain = gunzipSync(readBytes(file, offset, length), options);
  if (plain.length < (plainLength ?? 0)) throw new Error("a block is shorter than it says");
  return plain;
}
