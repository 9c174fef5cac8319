import { describeUnlisted, formatCount, plural } from "./format.js";
import { clip, paint } from "./screen.js";
import { byUnknownAccess, byWrites, type Count, type Tally, topFolders } from "./tally.js";

export const MAX_ROWS = 25;
const MAX_FILES_IN_FOLDER = 8;
const COUNT_COLUMNS = 8;

export function tallySection(title: string, tally: Tally): string[] {
  const rows = tally.top(MAX_ROWS).map(({ name, calls }) => row(calls, clip(name, COUNT_COLUMNS + 2)));
  return section(title, [...rows, ...more(tally.size - rows.length, "more"), ...overflow(tally)]);
}

export function changeSection(paths: Tally): string[] {
  const rows = paths.top(MAX_ROWS, byWrites).map(({ name, writes }) => row(writes, clip(name, COUNT_COLUMNS + 2)));
  return section("Files changed or removed", [...rows, ...more(paths.sizeBy(byWrites) - rows.length, "more")]);
}

export function fileSection(paths: Tally): string[] {
  const { top, size } = topFolders(paths, MAX_ROWS);
  const rows = top.flatMap(({ name, calls, files }) => [
    row(calls, clip(name || "./", COUNT_COLUMNS + 2)),
    ...files.top(MAX_FILES_IN_FOLDER).map((file) => row(undefined, `  ${clip(file.name, 24)}${uses(file)}`)),
    ...more(files.size - MAX_FILES_IN_FOLDER, "more", "  "),
  ]);
  return section("Files by folder", [...rows, ...more(size - top.length, "more folders"), ...overflow(paths)]);
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [paint("bold", title), ...lines];
}

export function row(count: number | undefined, text: string): string {
  return `${(count === undefined ? "" : formatCount(count)).padStart(COUNT_COLUMNS)}  ${text}`;
}

export function more(count: number, what: string, indent = ""): string[] {
  return count > 0 ? [row(undefined, paint("dim", `${indent}… ${formatCount(count)} ${what}; --json lists them`))] : [];
}

function overflow({ unlisted }: Tally): string[] {
  return unlisted > 0 ? [row(undefined, paint("dim", `… ${describeUnlisted(unlisted)}`))] : [];
}

function uses(file: Count): string {
  const { calls, reads, writes } = file;
  if (reads + writes === 0) return calls > 1 ? paint("dim", ` ×${formatCount(calls)}`) : "";
  const counts = Object.entries({ write: writes, read: reads, "other use": byUnknownAccess(file) });
  return paint("dim", `  ${counts.flatMap(([noun, count]) => (count > 0 ? plural(count, noun) : [])).join(", ")}`);
}
