import { createHash } from "node:crypto";
import type { Finding } from "../detectors/finding.js";
import { type Pin, type Pins, pinDifference, readPins, writePins } from "../state/pins.js";
import { isNumber, isScalar } from "../util/json-value.js";
import { type Inspector, inspectNotice } from "./inspect.js";
import { maskSpans } from "./mask.js";
import { HIDDEN } from "./scrub.js";
import type { Verdict } from "./verdict.js";

/** Lists whose order means nothing, and which some servers shuffle at every start. */
const UNORDERED = /(?:^|\.)(?:required|enum|type)$/;
const MAX_FIELD_CHARS = 300;

const CHANGED = {
  detection: "tool_changed",
  rule: "definition_changed",
  why: "The tool's definition differs from the one first seen.",
} as const;

/** Compares one listing of a server's tools with the definitions first seen, and brings the pins up to date. */
export class Pinning {
  readonly #pins: Pins;
  readonly #seen = new Map<string, Pin>();
  #isDirty = false;

  constructor(config: string, server: string) {
    this.#pins = readPins(config, server);
  }

  get isHolding(): boolean {
    return this.#pins.held.size > 0;
  }

  /** Inspects a tool as any definition, and against its pin. */
  inspect<Tool extends { name: string }>(tool: Tool): Inspector<Tool> {
    return (occasion, senses) => {
      const inspection = inspectNotice(tool, "definition")(occasion, senses);
      // Pins are stored and shown, so they hold no secret.
      const secrets = inspection.findings.filter(({ detection }) => detection === "secret_in_output");
      const pin = pinOf(maskSpans(inspection, secrets, () => HIDDEN));
      this.#seen.set(tool.name, pin);
      const text = pinDifference(this.#pins.accepted.get(tool.name) ?? pin, pin).join("\n");
      const changes: Finding[] = text === "" ? [] : [{ ...CHANGED, subject: { kind: "text", text } }];
      return { ...inspection, findings: [...inspection.findings, ...changes] };
    };
  }

  note(tool: string, { allowed, decisions }: Verdict<unknown>): void {
    const { accepted, held } = this.#pins;
    const pin = this.#seen.get(tool);
    const isHeld = decisions.some(({ finding, action }) => finding.detection === "tool_changed" && action === "block");
    if (!isHeld && held.delete(tool)) this.#isDirty = true;
    const shelf = isHeld ? held : accepted;
    if (!pin || !(isHeld || allowed) || JSON.stringify(shelf.get(tool)) === JSON.stringify(pin)) return;
    shelf.set(tool, pin);
    this.#isDirty = true;
  }

  save(): void {
    if (this.#isDirty) writePins(this.#pins);
  }
}

function pinOf(definition: object): Pin {
  const fields: [string, string][] = [];
  const add = (field: string, value: unknown): void => {
    const isLeaf = isScalar(value);
    if (field.length > MAX_FIELD_CHARS) {
      // Written out once, rather than once for everything under it.
      const alias = `#${createHash("sha256").update(field).digest("hex").slice(0, 16)}`;
      fields.push([`${alias} stands for`, field]);
      add(alias, value);
    } else if (isLeaf || Object.keys(value as object).length === 0) {
      fields.push([field, isNumber(value) ? String(value) : JSON.stringify(value)]);
    } else if (Array.isArray(value) && UNORDERED.test(field) && value.every((item) => typeof item === "string")) {
      fields.push([field, JSON.stringify(value.toSorted())]);
    } else {
      for (const [key, inner] of Object.entries(value as object)) add(fieldName(field, key), inner);
    }
  };
  add("", definition);
  return fields.sort(([a], [b]) => (a < b ? -1 : 1));
}

function fieldName(parent: string, key: string): string {
  return `${parent}${parent && "."}${/^[\w$-]+$/.test(key) ? key : JSON.stringify(key)}`;
}
