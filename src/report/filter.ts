import { VERDICTS } from "../audit/record.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import { ACCESSES, type Call, pathsOf } from "./calls.js";
import { compilePathFilter } from "./path-filter.js";

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const DURATION = /^(\d+(?:\.\d+)?) ?([smhdw])$/;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/;
const SHORT_ID_LENGTH = 8;

/** The filters that the command line and the page share. A list passes what matches any of its items. */
export interface Filters {
  readonly verdict?: readonly string[];
  readonly tool?: readonly string[];
  readonly server?: readonly string[];
  readonly client?: readonly string[];
  readonly path?: readonly string[];
  readonly host?: readonly string[];
  readonly access?: string;
  readonly runId?: string;
  readonly session?: string;
  readonly callId?: string;
  readonly since?: string;
}

export type Filter = (record: Call) => boolean;

/** A record passes if it meets every filter that is given. Throws if one makes no sense. */
export function compileFilter(filters: Filters): Filter {
  const { verdict, access, runId, session, callId, since } = filters;
  for (const name of verdict ?? []) assertOneOf("--verdict", VERDICTS, name);
  if (access !== undefined) assertOneOf("--access", ACCESSES, access);
  const [tool, server, client, host] = [filters.tool, filters.server, filters.client, filters.host].map(
    (patterns) => patterns && compileWildcards(patterns),
  );
  const path = filters.path ? compilePathFilter(filters.path) : access && (() => true);
  const earliest = since === undefined ? undefined : parseSince(since);
  return (record) =>
    (verdict === undefined || (record.phase !== "event" && verdict.includes(record.verdict))) &&
    (runId === undefined || record.parent_run_id === runId) &&
    (session === undefined || matchesId(record.session_id, session)) &&
    (callId === undefined || matchesId(record.call_id ?? "", callId)) &&
    (tool === undefined || (record.phase !== "event" && tool(record.tool))) &&
    (server === undefined || server(record.server)) &&
    (client === undefined || (record.client !== undefined && client(record.client))) &&
    (host === undefined || (record.targets.hosts ?? []).some(host)) &&
    (path === undefined || pathsOf(record, access).some(path)) &&
    (earliest === undefined || Date.parse(record.ts) >= earliest);
}

export function assertOneOf<Name extends string>(
  flag: string,
  known: readonly Name[],
  name: string,
): asserts name is Name {
  if (!known.includes(name as Name)) throw new Error(`${flag} takes ${known.join(", ")}; got ${JSON.stringify(name)}`);
}

function matchesId(id: string, wanted: string): boolean {
  return wanted.length >= SHORT_ID_LENGTH ? id.startsWith(wanted) : id === wanted;
}

/** In milliseconds since 1970. */
export function parseSince(text: string): number {
  const [, amount, unit = ""] = DURATION.exec(text.trim().toLowerCase()) ?? [];
  if (amount !== undefined) return Date.now() - Number(amount) * (UNIT_SECONDS[unit] as number) * 1000;
  // With a time, a day means the local one; alone, JavaScript would take it as UTC.
  const [, day, time = "00:00"] = MOMENT.exec(text.trim().toUpperCase()) ?? [];
  const moment = day === undefined ? Number.NaN : Date.parse(`${day}T${time}`);
  if (!Number.isNaN(moment)) return moment;
  throw new Error(
    `--since takes an age (30m, 12h, 7d) or a time (2027-01-31, 2027-01-31T09:30); got ${JSON.stringify(text)}`,
  );
}
