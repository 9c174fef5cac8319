import { homedir } from "node:os";
import { sep } from "node:path";
import { formatTable } from "../report/table.js";
import { paint, type Style } from "../report/terminal.js";
import { printable } from "../util/printable.js";

export type Row = [label: string, name: string, detail: string];

const LABEL_STYLES: Record<string, Style> = {
  move: "green",
  hook: "green",
  add: "green",
  update: "green",
  guarded: "green",
  restore: "green",
  remove: "green",
  allow: "green",
  hooked: "green",
  unguarded: "yellow",
  broken: "red",
  lapsed: "red",
};

export function block(heading: string, rows: readonly Row[], notes: readonly string[]): string {
  const cells = rows.map(([label, ...rest]) => [
    `  ${paint(LABEL_STYLES[label] ?? "dim", label)}`,
    ...rest.map(printable),
  ]);
  const lines = [paint("bold", printable(heading)), formatTable(cells), ...notes.map((note) => `  ${printable(note)}`)];
  return lines.filter(Boolean).join("\n");
}

export function sentence(start: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${start}: ${items.join(", ")}`] : [];
}

export function short(path: string): string {
  return process.platform !== "win32" && path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}

export function quote(path: string): string {
  return /^[\w~./\\:-]+$/.test(short(path)) ? short(path) : `"${path}"`;
}
