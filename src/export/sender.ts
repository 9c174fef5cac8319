import { setTimeout as sleep } from "node:timers/promises";
import type { BatchEvents, BatchItem } from "./batches.js";
import { lineDigest, writeBookmark } from "./bookmark.js";
import { type CollectorAnswer, post } from "./collector.js";
import { createMapper, type OtlpRecord } from "./log-record.js";
import type { CollectorSettings } from "./settings.js";

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
/** For an export that has to end. */
const MAX_TRIES = 5;
const TOO_LARGE = 413;

const HEADERS_ADVICE = "Check OTEL_EXPORTER_OTLP_HEADERS.";
const ADVICE: Readonly<Record<number, string>> = {
  400: "If it takes no records that old, leave them out with --since.",
  401: HEADERS_ADVICE,
  403: HEADERS_ADVICE,
  404: "Check the URL: OTLP over HTTP is usually on port 4318.",
};

interface SenderOptions {
  readonly log: string;
  readonly bookmarkFile: string;
  /** Whether to wait out an outage of any length. */
  readonly follow: boolean;
  /** Ends a wait. A request that is under way is finished, so that it need not be sent twice. */
  readonly stop: AbortSignal;
}

/** Delivers batches in order, and moves the bookmark only past what the collector has answered for. */
export class BatchSender {
  /** How many records the collector has accepted. */
  accepted = 0;
  readonly #settings: CollectorSettings;
  readonly #options: SenderOptions;
  readonly #events: BatchEvents;
  readonly #toOtlp: ReturnType<typeof createMapper>;
  readonly #name: string;
  #lastRemark = "";

  constructor(settings: CollectorSettings, options: SenderOptions, events: BatchEvents) {
    this.#settings = settings;
    this.#options = options;
    this.#events = events;
    this.#toOtlp = createMapper(options.log);
    this.#name = `The collector at ${settings.url.origin}`;
  }

  /** Throws if the collector refuses, or stays away for too long. */
  async send(batch: readonly BatchItem[]): Promise<void> {
    const records = batch.map(({ record, head }) => this.#toOtlp(record, head));
    let answer = await this.#post(records);
    if (answer.kind === "refused" && answer.status === TOO_LARGE) {
      if (batch.length > 1) {
        await this.send(batch.slice(0, batch.length >> 1));
        return this.send(batch.slice(batch.length >> 1));
      }
      // One record must not hold up all later ones for ever.
      answer = await this.#post(records.map((record) => ({ ...record, body: undefined })));
      if (answer.kind === "accepted") {
        this.#events.loss(
          `${this.#name} found ${describe(batch)} too large, and was sent only its hash and attributes.`,
        );
      }
    }
    if (answer.kind !== "accepted") throw new Error(this.#explain(answer, batch));

    this.#tell(answer, batch);
    this.accepted += Math.max(0, batch.length - answer.rejected);
    const { file, end, record } = batch.at(-1) as BatchItem;
    writeBookmark(this.#options.bookmarkFile, { file, end, line: lineDigest(record.json), seq: record.seq });
  }

  async #post(records: OtlpRecord[]): Promise<CollectorAnswer> {
    const { follow, stop } = this.#options;
    let lastReason: string | undefined;
    for (let tries = 1; ; tries++) {
      const answer = await post(records, this.#settings);
      if (answer.kind !== "unavailable") {
        if (lastReason !== undefined && answer.kind === "accepted") this.#events.note(`${this.#name} is back.`);
        return answer;
      }
      const backOffMs = Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_WAIT_MS) * (1 - Math.random() / 2);
      const waitMs = Math.max(answer.waitMs ?? 0, backOffMs);
      if (!follow && (tries === MAX_TRIES || waitMs > 2 * LONGEST_WAIT_MS)) return answer;
      if (answer.reason !== lastReason) this.#events.note(`${this.#name} ${answer.reason}. Trying again.`);
      lastReason = answer.reason;
      await sleep(waitMs, undefined, { signal: stop });
    }
  }

  #tell({ rejected, remark }: Extract<CollectorAnswer, { kind: "accepted" }>, batch: readonly BatchItem[]): void {
    if (rejected > 0) {
      const what = `${this.#name} rejected ${rejected} of ${describe(batch)}${remark && ` (${remark})`}`;
      this.#events.loss(`${what}. OTLP does not say which, and forbids sending them again.`);
    } else if (remark !== "" && remark !== this.#lastRemark) this.#events.note(`${this.#name} warns: ${remark}`);
    this.#lastRemark = remark;
  }

  #explain(answer: Exclude<CollectorAnswer, { kind: "accepted" }>, batch: readonly BatchItem[]): string {
    const advice = answer.kind === "refused" ? ADVICE[answer.status] : undefined;
    const next = `Nothing is lost: the next export begins with ${describe(batch.slice(0, 1))}.`;
    return `${this.#name} ${answer.reason}.${advice ? ` ${advice}` : ""}\n${next}`;
  }
}

function describe(batch: readonly BatchItem[]): string {
  const [first, last] = [batch[0], batch.at(-1)].map((entry) => entry?.record.seq ?? `of ${entry?.record.ts}`);
  return batch.length === 1 ? `record ${first}` : `records ${first} to ${last}`;
}
