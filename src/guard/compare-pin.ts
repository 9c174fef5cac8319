import { hash } from "node:crypto";
import { type Pin, pinDifference } from "../state/pins.js";
import { isNumber, isScalar } from "../util/json-value.js";
import type { Inspection } from "./inspection.js";
import { maskSpans } from "./mask.js";
import { HIDDEN } from "./scrub.js";

/** Lists whose order means nothing, and which some servers shuffle at every start. */
const UNORDERED = /(?:^|\.)(?:required|enum|type)$/;
const MAX_FIELD_CHARS = 300;

const CHANGED = {
  detection: "tool_changed",
  rule: "definition_changed",
  why: "The tool's definition differs from the one first seen.",
} as const;

/** Adds a tool's pin to its inspection, and a finding if that differs from the accepted one. */
export function compareWithPin(inspection: Inspection, accepted: Pin | undefined): Inspection {
  // Pins are stored and shown, so they hold no secret.
  const secrets = inspection.findings.filter(({ detection }) => detection === "secret_in_output");
  const pin = pinOf(maskSpans(inspection, secrets, () => HIDDEN));
  const text = pinDifference(accepted ?? pin, pin).join("\n");
  if (text === "") return { ...inspection, pin };
  return { ...inspection, pin, findings: [...inspection.findings, { ...CHANGED, subject: { kind: "text", text } }] };
}

function pinOf(definition: unknown): Pin {
  const fields: [string, string][] = [];
  const add = (field: string, value: unknown): void => {
    const isLeaf = isScalar(value);
    if (field.length > MAX_FIELD_CHARS) {
      // Written out once, rather than once for everything under it.
      const alias = `#${hash("sha256", field).slice(0, 16)}`;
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
