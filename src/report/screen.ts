import type { Verdict } from "../audit/record.js";
import { printable } from "../util/printable.js";
import { shorten } from "./format.js";
import { paint, type Style } from "./terminal.js";

const VERDICT_STYLES: Readonly<Record<Verdict, Style>> = {
  allowed: "green",
  warned: "yellow",
  blocked: "red",
  error: "magenta",
};
const MIN_CLIPPED_LENGTH = 32;
const PIPED_COLUMNS = 400;

export function paintVerdict(verdict: Verdict, text: string = verdict): string {
  return paint(VERDICT_STYLES[verdict], text);
}

export function screenColumns(): number {
  return process.stdout.columns || PIPED_COLUMNS;
}

/** Foreign text, cut to what is left of the line. */
export function clip(text: string, usedColumns: number): string {
  return printable(shorten(text, Math.max(MIN_CLIPPED_LENGTH, screenColumns() - usedColumns)));
}
