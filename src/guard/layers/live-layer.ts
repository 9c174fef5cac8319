import type { parseConfig } from "../../config/load.js";
import { loosenedBy } from "../../config/loosened.js";
import { WatchedFile } from "../../config/watched-file.js";
import type { ControlChange } from "../controls.js";
import type { Cause } from "../verdict.js";
import { isApproved } from "./approval.js";
import { type LayerFile, mayExist, readLayerFile } from "./files.js";
import type { LayerSource } from "./layer.js";

/** The policy of an organisation or a project, kept in step with its file and with the user's approval. */
export class LiveLayer {
  readonly file: LayerFile;
  /** The last good version. It is a new object whenever the rules must be compiled again. */
  source: LayerSource | undefined;
  /** Why the file as it now is cannot be used. It may quote the file, so it is not for the model. */
  mistake: string | undefined;
  /** Set for a project's file that no longer applies by its folder. It goes on tightening, and loosens nothing. */
  isLeft = false;
  readonly #watched: WatchedFile;

  constructor(file: LayerFile, parse: typeof parseConfig) {
    this.file = file;
    this.#watched = new WatchedFile(file.path, {
      read: () => (this.outlivesFile && !mayExist(file.path) ? undefined : readLayerFile(file)),
      parse: (text) => parse(text, file.path, file.layer),
    });
  }

  get isSettling(): boolean {
    return this.#watched.isSettling;
  }

  /** Git can remove a project's file without naming it. Deleting one that halts all calls must still release them. */
  get outlivesFile(): boolean {
    const config = this.#watched.config;
    return config?.layer === "project" && !config.kill_switch;
  }

  /** Without a good version to go by, no call can be known to be allowed. */
  get halt(): Cause | undefined {
    const { layer, path } = this.file;
    const config = this.source?.config;
    if (config?.kill_switch) {
      const why = `The ${layer} has halted all calls. Decided by ${path}:${config.lines.kill_switch}.`;
      return { type: "policy_halt", rule: "kill_switch", why };
    }
    if (config) return undefined;
    const line = this.mistake?.startsWith(path) ? /^:\d+/.exec(this.mistake.slice(path.length))?.[0] : undefined;
    return {
      type: "policy_halt",
      rule: "fail_closed",
      why: `The ${layer}'s policy cannot be used: ${path}${line ?? ""}.`,
    };
  }

  refresh(): ControlChange | undefined {
    const change = this.#watched.refresh();
    const [before, config] = [this.source, this.#watched.config];
    const name = `the ${this.file.layer}'s policy ${this.file.path}`;
    const { isLeft } = this;
    const isNowApproved = config?.layer === "project" && !isLeft && isApproved(config);
    const hasNewStanding = isNowApproved !== before?.isApproved || isLeft !== before.isLeft;
    if (config && (change || hasNewStanding)) this.source = { config, isApproved: isNowApproved, isLeft };
    if (change) this.mistake = change.kind === "rejected" ? change.reason : undefined;

    if (change?.kind === "rejected") {
      const outcome = config ? "the last good one stays" : "every call is refused";
      return { event: "config_rejected", summary: `${name} has mistakes, so ${outcome}: ${change.reason}` };
    }
    if (!config || (change?.kind !== "applied" && !hasNewStanding)) return undefined;
    const loosened = before ? loosenedBy(before.config, config) : [];
    const standing = isLeft ? " until this session ends" : isNowApproved ? ", approved" : "";
    return { event: "config_applied", summary: `${name} is in force${standing}`, loosened };
  }
}
