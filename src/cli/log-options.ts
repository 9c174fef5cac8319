import { compileWildcards } from "../detectors/match/wildcard.js";
import { compileFilter, type Filter, type Filters, parseSince } from "../report/filter.js";
import { printable } from "../util/printable.js";

const FILTER_FLAGS = {
  verdict: "--verdict",
  tool: "--tool",
  server: "--server",
  runId: "--run-id",
  session: "--session",
  callId: "--call-id",
  since: "--since",
} as const;

export interface LogOptions {
  readonly log?: string;
  readonly config?: string;
}

export interface FilterOptions extends LogOptions, Omit<Filters, "tool" | "server"> {
  readonly tool?: readonly string[];
  readonly server?: readonly string[];
}

export function readFilter(options: FilterOptions): Filter {
  const { tool, server } = options;
  return compileFilter({
    ...options,
    tool: tool && compileWildcards(tool),
    server: server && compileWildcards(server),
  });
}

/** The time before which the log need not be read, if there is one. */
export function readSince({ since }: FilterOptions): number | undefined {
  return since === undefined ? undefined : parseSince(since);
}

/** The filters as they could be typed. Empty if there are none. */
export function describeFilter(options: FilterOptions): string {
  const given = Object.entries(FILTER_FLAGS).flatMap(([key, flag]) => {
    const value = options[key as keyof typeof FILTER_FLAGS];
    return value === undefined ? [] : [`${flag} ${value}`];
  });
  return printable(given.join(" "));
}

export function describeEmptyLog(path: string): string {
  return `No records yet in ${printable(path)}. They appear once a client starts "agent-guard run"; --log names another log.`;
}
