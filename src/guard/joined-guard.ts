import { listOfSet } from "../state/saved-lists.js";
import { SessionFile } from "../state/session-file.js";
import { CallCounts } from "./call-counts.js";
import { Guard, type GuardParts } from "./guard.js";
import { takeHandoff } from "./handoff.js";
import { type BodyOf, type Call, fullNameOf, type Message } from "./message.js";
import type { AskUser } from "./question.js";
import type { Ruleset } from "./ruleset.js";
import type { SessionState } from "./session.js";
import type { Verdict } from "./verdict.js";

/** What `after` and `max_calls` need of a session that a client's hooks keep on disk. */
interface HookSession {
  readonly name: string;
  readonly file: SessionFile;
  readonly delivered: Set<string>;
  readonly counts: CallCounts;
}

/**
 * A proxy's guard, whose rules over a session also see what the client's own tools have done, and the other way round.
 * The hook only says which session a call is in. So the call is judged, asked about and logged here alone.
 */
export class JoinedGuard extends Guard {
  readonly #own: SessionState;
  readonly #sessionOf = new WeakMap<Call, HookSession>();
  #latest: HookSession | undefined;

  constructor(parts: GuardParts) {
    super(parts);
    this.#own = parts.session;
  }

  override judge<Sent extends Message>(message: Sent, ask?: AskUser): Promise<Verdict<BodyOf<Sent>>> {
    const { kind, call } = message;
    if (kind === "call" && !this.#sessionOf.has(call) && hasSessionRules(this.rules)) this.#join(call);
    const session = this.#sessionOf.get(call);
    const judging = super.judge(message, ask);
    if (!session) return judging;
    return judging.then((verdict) => {
      if (kind === "call") this.#own.counts.stopSharing(call.id, verdict.allowed);
      if (kind === "result" && verdict.allowed) {
        session.delivered.add(fullNameOf(call));
        session.file.save();
      }
      return verdict;
    });
  }

  #join(call: Call): void {
    const name = takeHandoff(call.args, this.#own.fingerprinter);
    if (name === undefined) return;
    const session = this.#latest?.name === name ? this.#latest : this.#open(name);
    this.#latest = session;
    this.#sessionOf.set(call, session);
    session.file.load();
    for (const tool of session.delivered) this.#own.delivered.add(tool);
    this.#own.counts.share(call.id, session.counts);
  }

  #open(name: string): HookSession {
    const onProblem = (summary: string): void => this.warn("state_damaged", summary);
    const delivered = new Set<string>();
    const file = new SessionFile(name, { delivered: listOfSet(delivered) }, onProblem);
    return { name, file, delivered, counts: new CallCounts({ file, onProblem }) };
  }
}

function hasSessionRules({ user, floors }: Ruleset): boolean {
  return [user, ...floors].some((layer) => layer.hasSessionRules);
}
