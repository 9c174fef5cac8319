import { createHash } from "node:crypto";
import { runsCommands } from "../classify/commands.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { Destination, Finding } from "../detectors/finding.js";
import type { Fingerprinter } from "../taint/lookup/fingerprinter.js";
import { isObject, isScalar } from "../util/json-value.js";
import { isKnownDestination, subjectsOf } from "./inspection.js";
import { fullNameOf, type Message, phaseOf } from "./message.js";
import { spanText } from "./text-findings.js";

/** What a model writes afresh each time beside a command, and which does not change what runs. */
const COSMETIC =
  /^(?:description|explanation|justification|reason|goal|task_progress|timeout(?:_?(?:ms|seconds))?|yield_time_ms|initial_wait|max_output_tokens)$/i;

interface Place {
  readonly destination: readonly Destination[];
  readonly digest: string;
  readonly isKnown: boolean;
}

/**
 * Says when two calls, or two findings, are the same one, in any process of this user. The fingerprints are keyed,
 * so they can be logged. Nothing is computed until it is asked for.
 */
export class CallIdentity {
  readonly #message: Message;
  readonly #call: ClassifiedCall;
  readonly #fingerprinter: Fingerprinter;
  readonly #byFinding = new Map<Finding, string>();
  #last: Place | undefined;
  #arguments: string | undefined;

  constructor(message: Message, call: ClassifiedCall, fingerprinter: Fingerprinter) {
    this.#message = message;
    this.#call = call;
    this.#fingerprinter = fingerprinter;
  }

  /** The tool and its arguments, in this folder and under this config. A call and its result differ. */
  ofMessage(configFile: string): string {
    const { kind, call } = this.#message;
    return this.#idOf([kind, fullNameOf(call), this.#argumentsDigest(), call.paths?.bases[0], configFile]);
  }

  /** The tool, the rule, the value and where it goes. Where that is not known, the very same arguments. */
  ofFinding(finding: Finding): string {
    const known = this.#byFinding.get(finding);
    if (known) return known;
    const { detection, rule, subject, destination } = finding;
    const about = destination ? [subject, this.#placeOf(destination).digest] : subjectsOf(finding, this.#call);
    const call = this.#standsAlone(finding) ? undefined : this.#argumentsDigest();
    const id = this.#idOf([fullNameOf(this.#message.call), detection, rule, identifyValue(finding), about, call]);
    this.#byFinding.set(finding, id);
    return id;
  }

  /** A path or a host is the same wherever it stands. What `rm -rf *` does depends on the rest of the call. */
  #standsAlone(finding: Finding): boolean {
    if (finding.destination) return this.#placeOf(finding.destination).isKnown;
    const { commands, hosts } = this.#call;
    if (hosts.some(({ known }) => !known) || (!finding.subject && commands.length > 0)) return false;
    const subjects = subjectsOf(finding, this.#call);
    return subjects.length > 0 && subjects.every(({ kind }) => kind === "path" || kind === "host");
  }

  #argumentsDigest(): string {
    const { kind, call } = this.#message;
    // A tool is hidden for its definition, whatever it is called with.
    if (kind === "unrouted" || (phaseOf(this.#message) === "notice" && call.args === undefined)) return "";
    const isShell = runsCommands(this.#call);
    this.#arguments ??= digestOf([isShell ? withoutCosmetics(call.args, this.#call) : (call.args ?? {}), call.uri]);
    return this.#arguments;
  }

  /** A mail to a thousand tainted addresses has a thousand findings, each with all of them as its destination. */
  #placeOf(destination: readonly Destination[]): Place {
    const last = this.#last;
    const isSame = ({ kind, name }: Destination, at: number): boolean =>
      destination[at]?.kind === kind && destination[at].name === name;
    if (last?.destination === destination) return last;
    if (last?.destination.length === destination.length && last.destination.every(isSame)) return last;
    const digest = digestOf(destination.map(({ kind, name }) => `${kind} ${name}`).sort());
    this.#last = { destination, digest, isKnown: isKnownDestination(destination, this.#message.call.server) };
    return this.#last;
  }

  #idOf(parts: readonly unknown[]): string {
    return this.#fingerprinter.idOf(digestOf(parts));
  }
}

/** A value that was read goes by its name and source, as the user is shown it. A result's secret may be new each time. */
function identifyValue(finding: Finding): unknown {
  const { detection, variable, source } = finding;
  if (source) return [variable, source.file ?? source.label];
  return detection === "secret_in_output" ? variable : spanText(finding);
}

function withoutCosmetics(args: unknown, { commands }: ClassifiedCall): unknown {
  if (!isObject(args)) return args;
  const runs = (key: string): boolean => commands.some(({ argument, guessed }) => argument === key && !guessed);
  const kept = Object.entries(args).filter(([key]) => runs(key) || !COSMETIC.test(key));
  return Object.fromEntries(
    kept.map(([key, value]) => [key, runs(key) && typeof value === "string" ? value.trim() : value]),
  );
}

/** The order of an object's keys makes no difference. Each digit of a 64-bit number does. */
export function digestOf(root: unknown): string {
  const hash = createHash("sha256");
  const pending = [root];
  for (const value of pending) {
    if (isScalar(value)) hash.update(`${typeof value === "string" ? JSON.stringify(value) : String(value)},`);
    else {
      const members = value as Record<string, unknown>;
      const keys = Array.isArray(value) ? Object.keys(members) : Object.keys(members).sort();
      hash.update(Array.isArray(value) ? `[${keys.length}]` : `{${JSON.stringify(keys)}}`);
      for (const key of keys) pending.push(members[key]);
    }
  }
  return hash.digest("hex");
}
