import type { Head } from "./chain.js";

const ANCHOR = /^agent-guard:v1:([1-9]\d{0,14}):([0-9a-f]{64})$/;

/** One line that stands for a record and, through the chain, for every record before it. */
export function formatAnchor({ seq, hash }: Head): string {
  return `agent-guard:v1:${seq}:${hash}`;
}

export function parseAnchor(text: string): Head | undefined {
  const [, seq, hash] = ANCHOR.exec(text.trim().toLowerCase()) ?? [];
  return hash === undefined ? undefined : { seq: Number(seq), hash };
}
