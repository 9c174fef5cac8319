import { attempt } from "../util/errors.js";
import { DAY_MS } from "../util/time.js";
import { pruneState, readState, stateFileFor, writeState } from "./folder.js";

export const STOP_DAYS = 7;
const STOP_MS = STOP_DAYS * DAY_MS;
const MAX_STOPS = 200;

/** What `agent-guard allow` needs to know of a stopped call. Its text is masked, but not escaped. */
export interface Stop<Detection = unknown> {
  readonly v: 1;
  readonly callId: string;
  /** Milliseconds since the epoch. */
  readonly time: number;
  readonly isResult: boolean;
  readonly tool: string;
  readonly folder?: string | undefined;
  readonly arguments: string;
  /** The config that judged it. */
  readonly config: string;
  /** As in its record: the findings that stopped it. */
  readonly detections: readonly Detection[];
  /** The fingerprints of the message and of those findings. Unset if only an exception can help. */
  readonly once?: { readonly message: string; readonly findings: readonly string[] } | undefined;
}

export function saveStop(stop: Stop): void {
  writeState(stateFileFor("stops", stop.callId), stop);
  attempt(() => pruneState("stops", ".json", MAX_STOPS, STOP_MS));
}

export function readStop<Detection>(callId: string): Stop<Detection> | undefined {
  const stop = readState<Stop<Detection>>(stateFileFor("stops", callId));
  return stop?.v === 1 && stop.time > Date.now() - STOP_MS ? stop : undefined;
}
