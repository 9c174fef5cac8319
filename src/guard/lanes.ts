import type { Message } from "./message.js";

/** Keeps one server's messages in order, in each direction, while one of them is being judged elsewhere. */
export class Lanes {
  readonly #held = new Map<string, Promise<void>>();

  /** Set while this message must wait. */
  ahead(message: Message): Promise<void> | undefined {
    return this.#held.size === 0 ? undefined : this.#held.get(laneOf(message));
  }

  /** Set while what this server sends must wait. */
  from(server: string): Promise<void> | undefined {
    return this.#held.size === 0 ? undefined : this.#held.get(`from ${server}`);
  }

  /** Gives the function that lets the next message go, which may be called more than once. */
  hold(message: Message): () => void {
    const lane = laneOf(message);
    let release = (): void => {};
    const held = new Promise<void>((resolve) => {
      release = resolve;
    }).then(() => void this.#held.delete(lane));
    this.#held.set(lane, held);
    // A turn later, when the front end has forwarded this message.
    return () => void setImmediate(release);
  }
}

function laneOf({ kind, call }: Message): string {
  const isToServer = kind === "call" || kind === "unrouted" || kind.endsWith("_reply");
  return `${isToServer ? "to" : "from"} ${call.server}`;
}
