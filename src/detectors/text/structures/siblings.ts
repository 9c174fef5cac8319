import { joinScans, Matches } from "../matches.js";
import { inspectKeyedValue } from "../secrets/assignment.js";
import { readLabel } from "../secrets/labels.js";
import type { TextScan } from "../types.js";
import { addSecretValue, SECRET_KIND, SECRET_SECTIONS } from "./kubernetes.js";
import type { Place } from "./mapping.js";
import { isCell, namedCells } from "./named-cells.js";
import { NAME_FIELD, VALUE_FIELD } from "./pairs.js";
import { judgeCell } from "./table-cells.js";

/** One string of structured data. `name` is its path, such as `env[0].value`, and `key` the last key of that. */
interface Member extends Place {
  readonly text: string;
  readonly name: string;
  /** An object's key has the same place as its value. */
  readonly isKey: boolean;
  key: string;
  scan: TextScan;
}

const MAX_NAME = 200;

/** Adds what only a string's neighbours reveal: its column, the name of its pair, or that it is in a Kubernetes Secret. */
export function addSiblingLabels(members: readonly Member[]): void {
  labelPairsAndSecrets(members);
  if (members.some(isCell)) labelCells(members);
}

/** A cell takes the name of its column as its key, as it would have in a row that is an object. */
function labelCells(members: readonly Member[]): void {
  const values = members.filter(({ isKey }) => !isKey);
  const isName = (name: string): boolean => name !== "" && name.length <= MAX_NAME;
  for (const [column, cell] of namedCells({ all: () => values, textOf: ({ text }) => text }, isName)) {
    cell.key = column;
    if (readLabel(column) === undefined) continue;
    const found = new Matches();
    judgeCell(column, { start: 0, text: cell.text }, found);
    cell.scan = joinScans(cell.text, cell.scan, found.toScan(cell.text));
  }
}

function labelPairsAndSecrets(members: readonly Member[]): void {
  const secrets = new Set<string>();
  let hasValue = false;
  for (const member of members) {
    if (member.key === "kind" && SECRET_KIND.test(member.text)) secrets.add(parentOf(member));
    hasValue ||= isValue(member);
  }
  if (secrets.size === 0 && !hasValue) return;
  const named = members.filter(({ key, text }) => text.length <= MAX_NAME && NAME_FIELD.test(key));
  const names = new Map(named.map((member) => [parentOf(member), member.text]));

  for (const member of members) {
    const { text, key, scan } = member;
    const section = secrets.size === 0 || key === "" ? undefined : sectionOf(parentOf(member), secrets);
    if (section === undefined && !isValue(member)) continue;
    const found = new Matches();
    const parent = parentOf(member);
    if (section === undefined) inspectKeyedValue(names.get(parent) ?? lastKeyOf(parent), text, found);
    else addSecretValue(section, key, { start: 0, text }, found);
    member.scan = joinScans(text, scan, found.toScan(text));
  }
}

function isValue({ key }: Member): boolean {
  return (key.endsWith("alue") || key.endsWith("VALUE")) && VALUE_FIELD.test(key);
}

/** With its last dot, as in `env[0].`. */
function parentOf({ name, key }: Member): string {
  return name.slice(0, name.lastIndexOf(key));
}

function lastKeyOf(parent: string): string {
  return parent.slice(parent.lastIndexOf(".", parent.length - 2) + 1, -1);
}

function sectionOf(parent: string, secrets: ReadonlySet<string>): string | undefined {
  const section = lastKeyOf(parent);
  if (!SECRET_SECTIONS.includes(section)) return undefined;
  const owner = parent.slice(0, -section.length - 1);
  // The API leaves out the kind of each item in a list.
  return secrets.has(owner) || secrets.has(owner.replace(/items\[\d{1,9}\]\.$/, "")) ? section : undefined;
}
