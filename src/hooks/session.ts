import { hash } from "node:crypto";
import { CallCounts } from "../guard/call-counts.js";
import type { LiveGuard } from "../guard/open.js";
import { savedListsOf } from "../guard/session.js";
import { listsIn } from "../state/saved-lists.js";
import { SessionFile } from "../state/session-file.js";
import { type CredentialJournal, openCredentialJournal } from "../taint/saved-credentials.js";
import { controlsOfSession } from "./session-project.js";
import { TimedGuard } from "./timed-guard.js";

/** Calls that the user declined never end, so the oldest go. */
const MAX_OPEN_CALLS = 200;
const PLAIN_ID = /^[\w-]{1,64}$/;

/** What a call's result needs to know of it, and its event does not say. */
export interface OpenCall {
  /** A fingerprint of what both events say. */
  readonly key: string;
  readonly id: string;
  readonly startedAt: number;
  /** Where it began. A shell may have moved by its end. */
  readonly cwd: string | undefined;
  readonly server: string | undefined;
  readonly isLocal?: boolean | undefined;
  readonly waitsForTyping?: true | undefined;
}

export type GuardOfProcess = Omit<LiveGuard, "repairFiles">;

/** What its files go by. */
export function sessionName(client: string, id: string): string {
  return `${client} ${id}`;
}

/** One session of a client. Any number of processes may judge its events, and they meet in its files. */
export class ClientSession {
  readonly guard: TimedGuard;
  readonly #state: GuardOfProcess["session"];
  readonly #file: SessionFile;
  readonly #values: CredentialJournal;
  readonly #own = { openCalls: [] as OpenCall[], marks: [] as "masked"[] };
  #problem = "";

  constructor(client: string, id: string, { guard, controls, session }: GuardOfProcess) {
    const log = guard.log.forSession(client, PLAIN_ID.test(id) ? id : hash("sha256", id).slice(0, 32));
    const onProblem = (summary: string): void => {
      this.#problem = summary;
      log.warn({ event: "state_damaged", summary });
    };
    this.#state = session;
    this.#file = new SessionFile(
      sessionName(client, id),
      { ...savedListsOf(session), ...listsIn(this.#own) },
      onProblem,
    );
    this.#values = openCredentialJournal(onProblem, `${this.#file.folder}-values`);
    const counts = new CallCounts({ file: this.#file, onProblem });
    this.guard = new TimedGuard(
      {
        controls: controlsOfSession(controls, this.#file.folder),
        session: { ...session, counts },
        log,
      },
      guard.secondJudge,
    );
  }

  /** Called as each event begins. */
  load(): void {
    this.guard.beginEvent();
    this.#state.memory.sessionJournal = this.#values;
    this.#file.load();
  }

  /** Throws if it cannot, since the next event's process would know nothing of this one. */
  save(): void {
    if (!this.#file.save()) throw new Error(this.#problem);
  }

  get hasMasked(): boolean {
    return this.#own.marks.length > 0;
  }

  get waitsForTyping(): boolean {
    return this.#own.openCalls.some((call) => call.waitsForTyping);
  }

  noteMasked(): void {
    this.#own.marks = ["masked"];
  }

  keyOf(...facts: readonly unknown[]): string {
    return this.#state.fingerprinter.idOf(JSON.stringify(facts));
  }

  open(call: OpenCall): void {
    this.#own.openCalls = [...this.#own.openCalls.slice(1 - MAX_OPEN_CALLS), call];
  }

  /** The newest, since an older one with the same key may have been declined. */
  close(key: string): OpenCall | undefined {
    const call = this.#own.openCalls.findLast((one) => one.key === key);
    this.#own.openCalls = this.#own.openCalls.filter((one) => one !== call);
    return call;
  }
}
