import { isObject, isScalar, type JsonObject } from "../util/json-value.js";
import type { Definition } from "./lists.js";

/**
 * Some clients show the model `structuredContent` alone, so the guard's note goes there too. It has a member of its
 * own: inside one of the server's strings it would be taken for the end of a file.
 */
export const NOTE_KEY = "agent_guard_note";

const NOTE_START = "Agent Guard";
const WRITTEN_MEMBER = String.raw`"${NOTE_KEY}"\s{0,9}:\s{0,9}"${NOTE_START}[^"]{0,1000}"`;
/** The member in JSON text, with the comma that it was given. */
const MEMBER_IN_TEXT = new RegExp(String.raw`,\s{0,99}${WRITTEN_MEMBER}|${WRITTEN_MEMBER}(?:,\s{0,99})?`, "g");
const COMBINATORS = ["allOf", "anyOf", "oneOf"];
const OWN_DEFINITION = /^#\/(\$defs|definitions)\/([^/]+)$/;

/** Declares the note in an output schema that would otherwise forbid it. */
export function withRoomForNote(tool: Definition): Definition {
  if (!isObject(tool.outputSchema)) return tool;
  const outputSchema = allowingNote(tool.outputSchema);
  // The schema of a recursive type only refers to one of its definitions.
  const [, section = "", name = ""] = OWN_DEFINITION.exec(String(outputSchema.$ref)) ?? [];
  const definitions = outputSchema[section];
  if (isObject(definitions) && isObject(definitions[name])) {
    outputSchema[section] = { ...definitions, [name]: allowingNote(definitions[name]) };
  }
  return { ...tool, outputSchema };
}

/**
 * Takes the note out of a call's arguments, where a model has copied it along with a result: as that member, or as
 * the end of a text. Only a note that was `given` counts as the latter, since a file may quote one.
 */
export function withoutNote(value: unknown, given: ReadonlySet<string>): unknown {
  return mentionsNote(value) ? copyWithoutNote(value, given) : value;
}

function mentionsNote(value: unknown): boolean {
  if (typeof value === "string") return value.includes(NOTE_START);
  return !isScalar(value) && (Array.isArray(value) ? value : Object.values(value as JsonObject)).some(mentionsNote);
}

function copyWithoutNote(value: unknown, given: ReadonlySet<string>): unknown {
  if (typeof value === "string") return value.includes(NOTE_START) ? textWithoutNote(value, given) : value;
  if (isScalar(value)) return value;
  if (Array.isArray(value)) {
    const items = value.map((item) => copyWithoutNote(item, given));
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  const members = Object.entries(value as JsonObject);
  const kept = members
    .filter(([key, member]) => key !== NOTE_KEY || !String(member).startsWith(NOTE_START))
    .map(([key, member]) => [key, copyWithoutNote(member, given)] as const);
  return members.every(([, member], index) => member === kept[index]?.[1]) ? value : Object.fromEntries(kept);
}

function textWithoutNote(text: string, given: ReadonlySet<string>): string {
  const trimmed = text.trimEnd();
  // Two notes may have been joined into one.
  const [last] = [...given].filter((note) => trimmed.endsWith(note)).sort((a, b) => b.length - a.length);
  // Clients join blocks with a line break.
  const rest = last === undefined ? text : trimmed.slice(0, -last.length).replace(/\n\n$/, "\n");
  return rest.replace(MEMBER_IN_TEXT, "");
}

function allowingNote(schema: JsonObject): JsonObject {
  const widened = { ...schema };
  const others = schema.additionalProperties ?? schema.unevaluatedProperties ?? true;
  if (others !== true && !(isObject(others) && Object.keys(others).length === 0)) {
    widened.properties = { ...(schema.properties as JsonObject), [NOTE_KEY]: { type: "string" } };
  }
  for (const keyword of COMBINATORS) {
    const branches = schema[keyword];
    if (Array.isArray(branches)) widened[keyword] = branches.map((one) => (isObject(one) ? allowingNote(one) : one));
  }
  return widened;
}
