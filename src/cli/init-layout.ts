import { homedir } from "node:os";
import { paint, type Style } from "../report/screen.js";
import { formatTable } from "../report/table.js";
import { printable } from "../util/printable.js";

export type PreviewRow = [label: string, name: string, detail: string];

const LABEL_STYLES: Record<string, Style> = {
  move: "green",
  hook: "green",
  add: "green",
  update: "green",
  guarded: "green",
  off: "red",
  restore: "green",
  remove: "green",
  allow: "green",
  hooked: "green",
  unguarded: "yellow",
  broken: "red",
  lapsed: "red",
};

export function formatBlock(heading: string, rows: readonly PreviewRow[], notes: readonly string[]): string {
  const cells = rows.map(([label, ...rest]) => [
    `  ${paint(LABEL_STYLES[label] ?? "dim", label)}`,
    ...rest.map(displayText),
  ]);
  const lines = [
    paint("bold", displayText(heading)),
    formatTable(cells),
    ...notes.map((note) => `  ${displayText(note)}`),
  ];
  return lines.filter(Boolean).join("\n");
}

export function listLine(start: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${start}: ${items.join(", ")}`] : [];
}

/** Text that is safe to print, with `~` for the home folder in the paths that it names. */
export function displayText(text: string): string {
  return printable(withTilde(text));
}

function withTilde(text: string): string {
  return process.platform === "win32" ? text : ` ${text}`.replaceAll(` ${homedir()}/`, " ~/").slice(1);
}

/** A path as one word of a command. */
export function quotePath(path: string): string {
  return /^[\w~./\\:-]+$/.test(withTilde(path)) ? withTilde(path) : `"${path}"`;
}
