import { styleText } from "node:util";
import type { Verdict } from "../audit/record.js";
import { printable } from "../util/printable.js";
import { shorten } from "./format.js";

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

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "magenta" | "cyan";

/** Styles text for standard output, unless that is a pipe or `NO_COLOR` is set. */
export function paint(style: Style, text: string): string {
  return text !== "" && process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
