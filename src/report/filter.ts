import { type LoggedRecord, VERDICTS } from "../audit/read.js";

const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };
const DURATION = /^(\d+(?:\.\d+)?) ?([smhdw])$/;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d.*))?$/;
const SHORT_ID_LENGTH = 8;

export interface Filters {
  readonly verdict?: readonly string[];
  readonly tool?: (name: string) => boolean;
  readonly server?: (name: string) => boolean;
  readonly runId?: string;
  readonly session?: string;
  readonly callId?: string;
  readonly since?: string;
}

export type Filter = (record: LoggedRecord) => boolean;

/** A record passes if it meets every filter that is given. Throws if one makes no sense. */
export function compileFilter({ verdict, tool, server, runId, session, callId, since }: Filters): Filter {
  const unknown = verdict?.find((name) => !VERDICTS.some((known) => known === name));
  if (unknown !== undefined) throw new Error(`--verdict takes ${VERDICTS.join(", ")}; got ${JSON.stringify(unknown)}`);
  const earliest = since === undefined ? undefined : parseSince(since);
  return (record) =>
    (verdict === undefined || (record.phase !== "event" && verdict.includes(record.verdict))) &&
    (tool === undefined || (record.phase !== "event" && tool(record.tool))) &&
    (server === undefined || server(record.server)) &&
    (runId === undefined || record.parent_run_id === runId) &&
    (session === undefined || matchesId(record.session_id, session)) &&
    (callId === undefined || matchesId(record.call_id ?? "", callId)) &&
    (earliest === undefined || Date.parse(record.ts) >= earliest);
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
