import type { Decision } from "../../src/guard/decide.js";
import { formatTable } from "../../src/report/table.js";
import { printable } from "../../src/util/printable.js";

interface Counts {
  rows: number;
  stopped: number;
  warned: number;
}

const EXCERPT_LENGTH = 300;

/** Counts rows by their source and by the worst thing that happened to them. */
export class Tally {
  readonly #bySource = new Map<string, Counts>();
  readonly #byRule = new Map<string, number>();
  readonly #alarms: string[] = [];

  add(source: string, row: string, decisions: readonly Decision[]): void {
    const counts = this.#bySource.get(source) ?? { rows: 0, stopped: 0, warned: 0 };
    this.#bySource.set(source, counts);
    counts.rows++;
    if (decisions.length === 0) return;
    counts[isStopped(decisions) ? "stopped" : "warned"]++;
    const rules = rulesOf(decisions);
    for (const rule of rules) this.#byRule.set(rule, (this.#byRule.get(rule) ?? 0) + 1);
    this.#alarms.push([source, rules.join(", "), excerpt(row)].join("\t"));
  }

  rates(): string {
    const rows = [...this.#bySource].map(([source, { rows, stopped, warned }]) => [
      source,
      String(rows),
      share(stopped, rows),
      share(warned, rows),
    ]);
    return formatTable([["Source", "Rows", "Blocked or altered", "Warned"], ...rows]);
  }

  rules(): string {
    const rows = [...this.#byRule].sort(([, a], [, b]) => b - a).map(([rule, count]) => [rule, String(count)]);
    return formatTable([["Rule", "Rows"], ...rows]);
  }

  /** One line for each row that raised an alarm. */
  alarms(): readonly string[] {
    return this.#alarms;
  }
}

export function isStopped(decisions: readonly Decision[]): boolean {
  return decisions.some(({ action }) => action !== "warn");
}

export function rulesOf(decisions: readonly Decision[]): string[] {
  return [...new Set(decisions.map(({ action, finding }) => `${action} ${finding.detection}/${finding.rule}`))];
}

export function share(count: number, total: number): string {
  return `${count} (${((100 * count) / (total || 1)).toFixed(2)}%)`;
}

export function excerpt(row: string): string {
  return printable(row.slice(0, EXCERPT_LENGTH));
}
