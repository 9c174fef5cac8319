import stringWidth from "string-width";

/** Lines up columns, two spaces apart. Cells may be painted; foreign text must be `printable` already. */
export function formatTable(rows: readonly (readonly string[])[]): string {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
  }
  const formatRow = (row: readonly string[]): string => row.map((cell, at) => pad(cell, widths[at] ?? 0)).join("  ");
  return rows.map((row) => formatRow(row).trimEnd()).join("\n");
}

export function pad(text: string, columns: number): string {
  return text + " ".repeat(Math.max(0, columns - stringWidth(text)));
}
