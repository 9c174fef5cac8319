import type { Config } from "../../config/schema.js";
import type { CallContext } from "../../guard/classify.js";
import type { Settlement } from "../../guard/guard.js";
import type { Layout } from "../../guard/layout.js";
import type { Message } from "../../guard/message.js";
import type { Question, QuestionEnding } from "../../guard/question.js";
import type { Cause } from "../../guard/verdict.js";
import { HOOK_LAYOUT } from "../../hooks/output.js";
import { MCP_LAYOUT } from "../layout.js";
import type { Parcel } from "./parcel.js";

/** A layout is code, which cannot be sent. */
export const LAYOUTS: readonly (Layout | undefined)[] = [MCP_LAYOUT, HOOK_LAYOUT];

export interface PackedMessage {
  /** The message without its body and its layout. */
  readonly rest: Parcel;
  readonly body: Parcel;
  /** Its place in `LAYOUTS`, or -1. */
  readonly layout: number;
  /** For the result of a call that the main thread has judged: what it made of the call's arguments. */
  readonly context: CallContext | undefined;
}

/** One `max_calls`. */
export type Limit = readonly [counter: string, max: number, seconds: number | undefined];

/** A message to judge, with what is known of the limits that it meets; or the user's answer to the question that it raised. */
export type Task =
  | { readonly message: PackedMessage; readonly pastLimits: ReadonlyMap<string, boolean> }
  | { readonly answer: QuestionEnding | undefined };

/** What stays the same for all the tasks of one message. */
export interface Subject {
  readonly callId: string;
  /** False for a hook. Only the result of a call that the proxy relays is sure to come to the worker too. */
  readonly isRelayed: boolean;
  /** Where the values of its client's session are saved. */
  readonly sessionJournal: string | undefined;
}

/** What the main thread asks for, with all that the worker needs to be up to date. */
export type Job = Task &
  Subject & {
    readonly changes: readonly Uint8Array[];
    /** Only if it is new. */
    readonly config: Config | undefined;
    readonly halt: Cause | undefined;
  };

/**
 * Only the main thread can say whether a call is past a limit, and it then sends the call again.
 * In a settlement, an allowed body is its JSON, or undefined if it is the message's own.
 */
export type JobResult =
  | { readonly failure: string }
  | { readonly limit: Limit }
  | { readonly question: Question }
  | { readonly settlement: Settlement<Uint8Array | undefined> };

export type Report = JobResult & {
  readonly changes: readonly Uint8Array[];
  /** The JSON of each line that the journal of credentials is to get. */
  readonly unsaved: readonly string[];
  /** With the state folder. */
  readonly problems: readonly string[];
  /** Whether the worker holds something for a later job: an open question, or a call that awaits its result. */
  readonly isHolding: boolean;
};

/** A call to a local server need only be copied out. For a remote one, some of its arguments become headers. */
export function isWrittenByWorker({ kind, call }: Message, { isRelayed }: Subject): boolean {
  return kind === "call" && isRelayed && call.serverHost === undefined;
}
