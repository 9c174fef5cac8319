import { attempt } from "../util/errors.js";
import { readState, stateFileFor, writeState } from "./folder.js";

/** One text for each server. If a file is damaged, the server's next start fills it again. */
class ServerCache {
  readonly #folder: string;
  readonly #field: string;

  constructor(folder: string, field: string) {
    this.#folder = folder;
    this.#field = field;
  }

  read(server: unknown): string | undefined {
    const text = attempt(() => readState<Record<string, unknown>>(stateFileFor(this.#folder, server))?.[this.#field]);
    return typeof text === "string" ? text : undefined;
  }

  write(server: unknown, text: string): void {
    if (this.read(server) !== text) writeState(stateFileFor(this.#folder, server), { v: 1, [this.#field]: text });
  }
}

/** What a server last gave as its instructions. A client's handshake is answered with these, before servers have started. */
export const savedInstructions = new ServerCache("instructions", "text");

/** The tools that a server last listed, as JSON. There are none for a server that was never waited for. */
export const savedTools = new ServerCache("tool-lists", "tools");
