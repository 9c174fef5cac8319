import type { SessionSoFar } from "../detectors/policy/tools.js";
import { createHistory, type History, noteCall, noteResult } from "../evidence/history.js";
import type { OnStateProblem } from "../state/folder.js";
import { listOfMap, listOfSet, listsIn, type SavedLists } from "../state/saved-lists.js";
import { loadUserKey } from "../state/user-key.js";
import type { Browsers } from "../taint/destinations/browser.js";
import { withCodeMarked } from "../taint/destinations/everyday.js";
import { type CredentialFiles, noteCredentialFiles } from "../taint/files/credential-files.js";
import { MaskedFileWatcher } from "../taint/files/watcher.js";
import { Fingerprinter } from "../taint/lookup/fingerprinter.js";
import { TaintMemory } from "../taint/memory.js";
import { Placeholders } from "../taint/placeholders.js";
import { openCredentialJournal } from "../taint/saved-credentials.js";
import { TaintTracker } from "../taint/tracker.js";
import { CallCounts } from "./call-counts.js";
import { type Decision, isBlocked } from "./decide.js";
import type { Inspected } from "./evaluation.js";
import { fullNameOf } from "./message.js";
import { RateLimiter } from "./rate-limiter.js";

/** What has been read, masked, counted and allowed so far. But for `counts`, a message changes it only in `Guard.commit`. */
export interface SessionState {
  readonly fingerprinter: Fingerprinter;
  /** Holds the tainted values, which `taint` searches for. */
  readonly memory: TaintMemory;
  readonly taint: TaintTracker;
  readonly placeholders: Placeholders;
  readonly maskedFiles: MaskedFileWatcher;
  readonly rateLimiter: RateLimiter;
  /** The keys of the findings that the user has allowed for the rest of the session. */
  readonly approvals: Set<string>;
  /** What tells the agent's own files from the user's. */
  readonly history: History;
  readonly browsers: Browsers;
  readonly credentialFiles: CredentialFiles;
  /** The full names of the tools whose results the model has been given. */
  readonly delivered: Set<string>;
  readonly counts: CallCounts;
}

/** A new session. It shares credentials and placeholders with the user's other guards, through the state folder. */
export function createSession(onProblem: OnStateProblem): SessionState {
  const fingerprinter = new Fingerprinter(() => loadUserKey(onProblem));
  return sessionWith(fingerprinter, new TaintMemory(fingerprinter, openCredentialJournal(onProblem)));
}

/** A session that knows nothing of the user's other guards, and tells them nothing. */
export function createScratchSession(): SessionState {
  const fingerprinter = new Fingerprinter();
  return sessionWith(fingerprinter, new TaintMemory(fingerprinter));
}

function sessionWith(fingerprinter: Fingerprinter, memory: TaintMemory): SessionState {
  return {
    fingerprinter,
    memory,
    taint: new TaintTracker(memory.store),
    placeholders: new Placeholders(fingerprinter),
    maskedFiles: new MaskedFileWatcher(),
    rateLimiter: new RateLimiter(),
    approvals: new Set(),
    history: createHistory(),
    browsers: new Map(),
    credentialFiles: new Map(),
    delivered: new Set(),
    counts: new CallCounts(),
  };
}

/** What a session's file keeps, where several processes judge its calls. Tainted values have a journal of their own. */
export function savedListsOf(session: SessionState): SavedLists {
  const { history, approvals, placeholders, browsers, credentialFiles, delivered } = session;
  return {
    ...listsIn(history),
    approvals: listOfSet(approvals),
    literals: listOfMap(placeholders.literals),
    browsers: listOfMap(browsers),
    credentialFiles: listOfMap(credentialFiles),
    delivered: listOfSet(delivered),
  };
}

/** The organisation's questions are put each time: no earlier answer counts for them. */
export function withAnswersFor(decisions: readonly Decision[], session: SessionState): SessionState {
  const isOrganisations = decisions.some(({ action, floor }) => action === "ask" && floor === "organisation");
  return isOrganisations ? { ...session, approvals: new Set() } : session;
}

/** The session as the entries of `policy.tools` see it, for one call. */
export function sessionSoFar({ delivered, counts }: SessionState, callId: string): SessionSoFar {
  return {
    hasDelivered: (matches) => [...delivered].some(matches),
    isPastLimit: (counter, max, seconds) => counts.isPastLimit(callId, counter, max, seconds),
  };
}

/** All that a session learns from a message, whether or not that passes. `scrub` masks what is saved to disk. */
export function updateSession(
  inspected: Inspected,
  session: SessionState,
  scrub: (text: string) => string,
  isHalted = false,
): void {
  rememberContent(inspected, session, scrub);
  noteEnded(inspected, session);
  noteOutcome(inspected, session, isHalted);
}

/** A call that is stopped does not count, and a result that is withheld has not been read. */
function noteOutcome({ message, decisions }: Inspected, session: SessionState, isHalted: boolean): void {
  const isStopped = isHalted || isBlocked(decisions);
  if (message.kind === "call") session.counts.settle(message.call.id, !isStopped);
  if (message.kind === "result" && (!isStopped || message.isUnalterable))
    session.delivered.add(fullNameOf(message.call));
}

/**
 * Remembers what a result holds. Its secrets count even if it is withheld, so that they never reach the log.
 * What the model would have to see in order to quote it counts only if it is delivered.
 */
function rememberContent(
  { inspection, decisions, rules }: Inspected,
  session: SessionState,
  scrub: (text: string) => string,
): void {
  const { tainted, scanned, context } = inspection;
  if (!tainted) return;
  if (tainted.length > 0) {
    const values = withCodeMarked(tainted, context, scanned.texts, rules.taint);
    session.memory.remember(values, rules.taint, scrub);
    // The result of an edit also shows what the file no longer holds.
    if (!context.call.paths.some(({ effect }) => effect)) noteCredentialFiles(session.credentialFiles, values);
  }
  if (isBlocked(decisions)) return;
  for (const { text } of scanned.texts) session.placeholders.noteLiterals(text, context);
}

/** What comes into being between an allowed call and its result is the agent's own. */
export function noteRunning({ message, inspection: { context, browser } }: Inspected, session: SessionState): void {
  if (message.kind !== "call") return;
  noteCall(session.history, context.callId, context.call);
  if (browser) session.browsers.set(context.server, browser);
}

function noteEnded({ message, inspection: { context, browser } }: Inspected, session: SessionState): void {
  if (message.kind !== "result") return;
  noteResult(session.history, context.callId, context.server, context.call);
  if (browser) session.browsers.set(context.server, browser);
}
