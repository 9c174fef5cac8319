import { createHmac, hash, randomBytes } from "node:crypto";

const ID_DIGITS = 16;
const FORM_ID_CHARS = 11;

/** Keyed hashes, by which a value can be recognised without being kept. */
export class Fingerprinter {
  readonly #loadKey: () => Buffer;
  #derived: { readonly key: Buffer; readonly salt: string; readonly base: number } | undefined;

  /** The key is loaded when it is first needed, which most sessions never do. */
  constructor(loadKey: () => Buffer = () => randomBytes(32)) {
    this.#loadKey = loadKey;
  }

  /** The multiplier of the rolling hash. */
  get base(): number {
    return this.#keys.base;
  }

  /** Identifies a value. A placeholder's tag is the start of this; a later `attempt` gives another. */
  idOf(value: string, attempt = 0): string {
    return createHmac("sha256", this.#keys.key).update(`${attempt}:${value}`).digest("hex").slice(0, ID_DIGITS);
  }

  /** Identifies one spelling. Several times faster than an HMAC, and as good once it is cut this short. */
  formIdOf(text: string): string {
    return hash("sha256", this.#keys.salt + text, "base64url").slice(0, FORM_ID_CHARS);
  }

  get #keys(): { readonly key: Buffer; readonly salt: string; readonly base: number } {
    if (this.#derived) return this.#derived;
    const key = this.#loadKey();
    const derived = createHmac("sha256", key).update("forms").digest();
    this.#derived = { key, salt: derived.toString("base64", 0, 18), base: derived.readInt32LE(20) | 1 };
    return this.#derived;
  }
}
