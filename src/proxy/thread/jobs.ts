import type { Config } from "../../config/schema.js";
import type { CallContext } from "../../guard/classify.js";
import type { Settlement } from "../../guard/guard.js";
import type { Question, QuestionEnding } from "../../guard/question.js";
import type { Cause } from "../../guard/verdict.js";
import type { Parcel } from "./parcel.js";

export interface PackedMessage {
  /** The message without its body and its layout. */
  readonly rest: Parcel;
  readonly body: Parcel;
  readonly hasLayout: boolean;
  /** For the result of a call that the main thread has judged: what it made of the call's arguments. */
  readonly context: CallContext | undefined;
}

/** A message to judge, or the user's answer to the question that it raised. */
export type Task = { readonly message: PackedMessage } | { readonly answer: QuestionEnding | undefined };

/** What the main thread asks for, with all that the worker needs to be up to date. */
export type Job = Task & {
  readonly callId: string;
  readonly changes: readonly Uint8Array[];
  /** Only if it is new. */
  readonly config: Config | undefined;
  readonly halt: Cause | undefined;
  readonly sessionJournal: string | undefined;
};

/** In a settlement, an allowed body is a parcel, or undefined if it is the message's own. */
export type Outcome = { readonly question: Question } | { readonly settlement: Settlement<Parcel | undefined> };

export type Report = Outcome & {
  readonly changes: readonly Uint8Array[];
  /** With the state folder. */
  readonly problems: readonly string[];
  /** Whether the worker holds something for a later job: an open question, or a call that awaits its result. */
  readonly isHolding: boolean;
};
