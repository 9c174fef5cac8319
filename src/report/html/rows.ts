import type { Phase, Targets, Verdict } from "../../audit/record.js";
import type { Call } from "../calls.js";
import type { ChainWording } from "../chain.js";

/** The fields that most calls do not have. */
type Rare = Partial<Pick<Call, "event" | "detections" | "scan_skipped" | "failure" | "details">>;

/** A number in place of a name is its place in the chunk's `names`. */
type Row = [
  ts: string,
  seq: number | null,
  callId: string | null,
  phase: number,
  verdict: number,
  session: number,
  run: number,
  client: number,
  server: number,
  tool: number,
  args: string,
  targets: Targets,
  duration: number | null,
  rare?: Rare,
];

/** Calls as the page holds them, much smaller than in the log. */
interface Chunk {
  readonly names: readonly (string | null)[];
  readonly rows: readonly Row[];
}

/** What the page knows besides its calls. */
export interface PageFacts {
  readonly log: string;
  readonly filters: string;
  readonly made: number;
  readonly chain: ChainWording;
  /** What did not fit. `until` is the time of the newest of it. */
  readonly leftOut: { readonly calls: number; readonly others: number; readonly until: number };
}

const NO_DETECTIONS: Call["detections"] = [];

export function encodeChunk(calls: readonly Call[]): Chunk {
  const places = new Map<string | null, number>();
  const place = (name: string | null): number => places.get(name) ?? places.set(name, places.size).size - 1;
  const rows = calls.map((call) => {
    const row: Row = [
      call.ts,
      call.seq,
      call.call_id,
      place(call.phase),
      place(call.verdict),
      place(call.session_id),
      place(call.parent_run_id),
      place(call.client ?? null),
      place(call.server),
      place(call.tool),
      call.args_summary,
      call.targets,
      call.duration_ms,
    ];
    const { event, detections, scan_skipped, failure, details } = call;
    if (event || detections.length > 0 || scan_skipped || failure) {
      row.push({ event, detections, scan_skipped, failure, details });
    }
    return row;
  });
  return { names: [...places.keys()], rows };
}

export function decodeChunk({ names, rows }: Chunk): Call[] {
  return rows.map(([ts, seq, id, phase, verdict, session, run, client, server, tool, args, targets, took, rare]) => ({
    ts,
    seq,
    call_id: id,
    phase: names[phase] as Phase,
    verdict: names[verdict] as Verdict,
    session_id: names[session] as string,
    parent_run_id: names[run] ?? null,
    client: names[client] ?? undefined,
    server: names[server] as string,
    tool: names[tool] as string,
    args_summary: args,
    targets,
    duration_ms: took,
    event: rare?.event ?? "",
    detections: rare?.detections ?? NO_DETECTIONS,
    scan_skipped: rare?.scan_skipped ?? null,
    failure: rare?.failure,
    details: rare?.details,
  }));
}
