import { statSync } from "node:fs";
import type { Finding } from "../detectors/finding.js";
import { type Pin, type Pins, pinDifference, pinsFile, readPins, writePins } from "../state/pins.js";
import type { Verdict } from "./verdict.js";

/** Lists whose order means nothing, and which some servers shuffle at every start. */
const UNORDERED = /(?:^|\.)(?:required|enum|type)$/;

/** Compares one listing of a server's tools with the definitions first seen, and brings the pins up to date. */
export class Pinning {
  readonly #pins: Pins;
  #isDirty = false;

  constructor(config: string, server: string) {
    this.#pins = readPins(config, server);
  }

  get isHolding(): boolean {
    return this.#pins.held.size > 0;
  }

  changes(tool: string, pin: Pin): Finding[] {
    const difference = pinDifference(this.#pins.accepted.get(tool) ?? pin, pin);
    if (difference.length === 0) return [];
    const why = "The tool's definition differs from the one first seen.";
    return [
      {
        detection: "tool_changed",
        rule: "definition_changed",
        why,
        subject: { kind: "text", text: difference.join("\n") },
      },
    ];
  }

  note(tool: string, pin: Pin, { allowed, decisions }: Verdict<unknown>): void {
    const { accepted, held } = this.#pins;
    const isHeld = decisions.some(({ finding, action }) => finding.detection === "tool_changed" && action === "block");
    if (!isHeld && held.delete(tool)) this.#isDirty = true;
    if (!isHeld && !allowed) return;
    const shelf = isHeld ? held : accepted;
    if (JSON.stringify(shelf.get(tool)) === JSON.stringify(pin)) return;
    shelf.set(tool, pin);
    this.#isDirty = true;
  }

  save(): void {
    if (this.#isDirty) writePins(this.#pins);
  }
}

/** Changes whenever `approve` has written a server's pins. */
export function pinsStamp(config: string, server: string): string {
  const stats = statSync(pinsFile(config, server), { throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.mtimeMs}`;
}

export function pinOf(definition: object): Pin {
  const fields: [string, string][] = [];
  const add = (field: string, value: unknown): void => {
    const isLeaf = typeof value !== "object" || value === null || value instanceof Number;
    const entries = isLeaf ? [] : Object.entries(value);
    if (entries.length === 0) fields.push([field, value instanceof Number ? String(value) : JSON.stringify(value)]);
    else if (Array.isArray(value) && UNORDERED.test(field) && value.every((item) => typeof item === "string")) {
      fields.push([field, JSON.stringify(value.toSorted())]);
    } else
      for (const [key, inner] of entries)
        add(`${field}${field && "."}${/^[\w$-]+$/.test(key) ? key : JSON.stringify(key)}`, inner);
  };
  add("", definition);
  return fields.sort(([a], [b]) => (a < b ? -1 : 1));
}
