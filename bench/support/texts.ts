import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inProject } from "./scratch.js";

const TEXT_FILE = /\.(?:md|ts|js|json)$/;
const MAX_FILE_CHARS = 100_000;

/** Real, varied text: the docs, sources and data of the installed packages, shuffled in a fixed way. */
export class RealText {
  readonly #files: string[];
  #next = 0;

  constructor(fileName = TEXT_FILE) {
    const root = inProject("node_modules");
    const names = readdirSync(root, { recursive: true, withFileTypes: true }).filter(
      (entry) => entry.isFile() && fileName.test(entry.name),
    );
    this.#files = names.map((entry) => join(entry.parentPath, entry.name)).sort();
  }

  /** Each call goes on where the last one stopped, so no two samples are the same. */
  take(bytes: number): string {
    const pieces: Buffer[] = [];
    for (let size = 0; size < bytes; size += pieces.at(-1)?.length ?? 0) {
      // A prime stride visits every file before it repeats one.
      this.#next = (this.#next + 7919) % this.#files.length;
      pieces.push(readFileSync(this.#files[this.#next] as string).subarray(0, MAX_FILE_CHARS));
    }
    return Buffer.concat(pieces)
      .toString("utf8", 0, bytes)
      .replace(/\uFFFD+/g, "");
  }
}

export function noise(bytes: number, seed: unknown): Buffer {
  return createHash("shake256", { outputLength: bytes }).update(String(seed)).digest();
}

export function base64Noise(bytes: number): string {
  return noise(bytes * 0.75, "base64").toString("base64");
}

export function cjkNoise(bytes: number): string {
  const units = new Uint16Array(new Uint8Array(noise(2 * Math.floor(bytes / 3), "cjk")).buffer);
  return Array.from(units, (unit) => String.fromCharCode(0x4e00 + (unit % 3000))).join("");
}
