import type { ClassifiedCall } from "../classify/types.js";
import type { Destination, Finding, Subject } from "../detectors/finding.js";
import { isKnown } from "../detectors/match/destination.js";
import type { Pin } from "../state/pins.js";
import type { CallContext } from "../taint/call-context.js";
import type { BrowserState } from "../taint/destinations/browser.js";
import type { TaintedValue } from "../taint/memory.js";
import type { OpenLeaks } from "./leaks.js";
import type { ScannedMessage } from "./scanned-message.js";

export interface GuardFinding extends Finding {
  /** Set where passing a placeholder on as it is could destroy a key. */
  readonly placeholder?: "restorable" | "unrestorable";
}

/** What was found in a message. */
export interface Inspection {
  /** What is forwarded if nothing is masked, with placeholders restored. */
  readonly body: unknown;
  readonly scanned: ScannedMessage;
  readonly context: CallContext;
  readonly findings: readonly GuardFinding[];
  /** What the record summarises: a value, or a fixed label such as `[output]`. */
  readonly shown: unknown;
  /** For a call: the secrets put back in place of placeholders. Without their labels, the scanner may miss them. */
  readonly restored?: ReadonlySet<string>;
  /** For a call: what the disk could add to the judgement of its secrets, or lift from it. */
  readonly openLeaks?: OpenLeaks | undefined;
  /** For a browser's call or result: where the browser is afterwards. */
  readonly browser?: BrowserState | undefined;
  /** For a result: the values that the session is to remember. */
  readonly tainted?: readonly TaintedValue[];
  /** For a result. Never for the user's reply to a server, since the hash of a short one gives it away. */
  readonly resultHash?: string | undefined;
  /** For a tool's definition: the form in which it is pinned. */
  readonly pin?: Pin;
}

/** What a finding is about. One without a subject of its own, such as a secret, is about where the call goes. */
export function subjectsOf(finding: Finding, call: ClassifiedCall): Subject[] {
  if (finding.subject) return [finding.subject];
  if (finding.destination) {
    return finding.destination.map(({ kind, name }) => ({
      kind: kind === "host" || kind === "path" ? kind : "text",
      text: name,
    }));
  }
  if (call.hosts.length > 0) {
    return [...new Set(call.hosts.map(({ host }) => host))].map((text) => ({ kind: "host", text }));
  }
  return [...new Set(call.paths.map(({ candidates }) => candidates[0]))].map((text) => ({ kind: "path", text }));
}

/** False also if all that is known is the server, since the tool's arguments may then name any recipient. */
export function isKnownDestination(destination: readonly Destination[], server: string): boolean {
  return (
    destination.length > 0 && destination.every((to) => isKnown(to) && !(to.kind === "scope" && to.name === server))
  );
}
