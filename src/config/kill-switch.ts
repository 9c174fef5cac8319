import { isMap, isNode, parseDocument } from "yaml";

/** Sets `kill_switch` in a config's text, and leaves every other byte as it is. */
export function withKillSwitch(text: string, on: boolean): string {
  const { contents } = parseDocument(text);
  // A config may be empty, or hold only comments.
  const keys = isMap(contents) ? contents : undefined;

  const value = keys?.get("kill_switch", true);
  if (isNode(value) && value.range) {
    const [start, end] = value.range;
    return `${text.slice(0, start)}${on}${text.slice(end)}`;
  }
  if (!on) return text;

  const [start, end] = keys?.range ?? [0, text.length];
  if (keys?.flow) return `${text.slice(0, start + 1)}"kill_switch": true, ${text.slice(start + 1)}`;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const indent = /(?<=^|\n) *$/.exec(text.slice(0, start))?.[0] ?? "";
  const before = text.slice(0, end);
  const isLineOpen = /[^\n\uFEFF]/.test(before.slice(-1));
  return `${before}${isLineOpen ? newline : ""}${indent}kill_switch: true${newline}${text.slice(end)}`;
}
