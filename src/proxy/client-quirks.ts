/** Where a client makes servers pay for standing behind one entry. */
export interface ClientQuirks {
  /** It lists tools once, and ignores `list_changed`. That list can wait this long for a server that was never seen. */
  readonly onlyListWaitMs?: number;
  /** It finds tools by whole words, and `fs__write_file` is one word. */
  readonly searchesByWord?: boolean;
  /** It shows the model no more than this of an entry's instructions, or of a tool's description. */
  readonly maxTextChars?: number;
}

/** By the name that a client gives in its handshake. */
const QUIRKS = new Map<string, ClientQuirks>([
  // Codex drops every tool if the list outlasts `startup_timeout_sec`, which `init` sets to no less than 15.
  ["codex-mcp-client", { onlyListWaitMs: 14_000, searchesByWord: true }],
  // Claude Desktop, which gives a request 60 s.
  ["claude-ai", { onlyListWaitMs: 30_000 }],
  ["claude-code", { maxTextChars: 2048 }],
]);

export function quirksOf(clientName: string): ClientQuirks {
  return QUIRKS.get(clientName) ?? {};
}
