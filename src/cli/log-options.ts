import { homedir } from "node:os";
import { join } from "node:path";
import type { LogFile } from "../audit/files.js";
import { escapeGlob } from "../classify/glob.js";
import { compileFilter, type Filter, type Filters, parseSince } from "../report/filter.js";
import { printable } from "../util/printable.js";

const FILTER_FLAGS = {
  verdict: "--verdict",
  tool: "--tool",
  server: "--server",
  client: "--client",
  path: "--path",
  host: "--host",
  access: "--access",
  runId: "--run-id",
  session: "--session",
  callId: "--call-id",
  since: "--since",
} as const satisfies Record<keyof Filters, string>;

export interface LogOptions {
  readonly log?: string;
  readonly config?: string;
}

export interface FilterOptions extends LogOptions, Filters {}

export function readFilter(options: FilterOptions): Filter {
  return compileFilter({ ...options, path: options.path?.map(anchorGlob) });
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

export function isEmptyLog(files: readonly LogFile[]): boolean {
  return files.every((file) => file.size === 0);
}

export function describeEmptyLog(path: string): string {
  return `No records yet in ${printable(path)}. They appear once a guarded client calls a tool; --log names another log.`;
}

/** A glob is quoted, so the shell has not expanded its `~`. */
function anchorGlob(glob: string): string {
  if (/^~(?:[\\/]|$)/.test(glob)) return join(escapeGlob(homedir()), glob.slice(1));
  return /^\.\.?(?:[\\/]|$)/.test(glob) ? join(escapeGlob(process.cwd()), glob) : glob;
}
