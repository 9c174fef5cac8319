import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "green" | "yellow" | "magenta" | "cyan";

/** Styles text for standard output, unless that is a pipe or `NO_COLOR` is set. */
export function paint(style: Style, text: string): string {
  return text !== "" && process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
