import { homedir } from "node:os";
import { dirname } from "node:path";
import type { Action } from "../../config/actions.js";
import type { Config } from "../../config/schema.js";
import type { Finding } from "../../detectors/finding.js";
import { compileExpressions } from "../../detectors/match/expression.js";
import type { PatternBase } from "../../detectors/match/path.js";
import { GUARDS_ITSELF } from "../../detectors/rule.js";
import { compiledAtFirstUse } from "../../util/lazy.js";
import { type CompiledException, compileException, type FindingContext } from "../exceptions.js";

export interface LayerSource {
  readonly config: Config;
  /** Set for a project whose loosening lines the user has accepted. */
  readonly isApproved?: boolean;
  /** Set for a project whose folder the session has left, or whose file has gone. */
  readonly isLeft?: boolean;
}

/** What one layer wants done about a finding. */
export interface Ruling {
  readonly layer: Layer;
  readonly action: Action;
  /** Unset if the action is a default that no line states. */
  readonly setting?: string | undefined;
  readonly isExcepted?: true;
}

const SECRETS: readonly string[] = ["secret_in_args", "secret_in_output", "sampling_leak"];
const MARKERS: readonly string[] = ["prompt_injection_marker", "tool_poisoning"];
const SOURCES_AND_SINKS = /^taint\.(?:sensitive_sources|external_sinks)\./;

/** One file's settings, which rule on the findings that they name and are silent on the rest. */
export class Layer {
  readonly config: Config;
  readonly isApproved: boolean;
  readonly isLeft: boolean;
  readonly base: PatternBase;
  /** The first setting by which this file, not being the user's, says what must not leave. */
  readonly taintSetting: string | undefined;
  /** True if an entry of `policy.tools` depends on what came before a call. */
  readonly hasSessionRules: boolean;
  readonly #exceptions: readonly CompiledException[];
  readonly #hasSecret: (text: string) => boolean;
  readonly #hasMarker: (text: string) => boolean;

  constructor({ config, isApproved = false, isLeft = false }: LayerSource) {
    this.config = config;
    this.isApproved = isApproved;
    this.isLeft = isLeft;
    this.base = { home: homedir(), configFolder: dirname(config.file) };
    this.hasSessionRules = config.policy.tools.some((rule) => (rule.after ?? rule.max_calls) !== undefined);
    this.#exceptions = config.exceptions.map((exception) => compileException(exception, this.base));
    this.#hasSecret = textSearch(config.patterns.secrets.map(({ regex }) => regex));
    this.#hasMarker = textSearch(config.patterns.injection.map(({ regex }) => `(?i)${regex}`));
    const isAboutTaint = (setting: string): boolean =>
      SOURCES_AND_SINKS.test(setting) || (config.layer === "organisation" && setting === "taint.trusted_hosts");
    this.taintSetting = config.layer === "user" ? undefined : Object.keys(config.lines).find(isAboutTaint);
  }

  /** Undefined if the file says nothing about such a finding. */
  rulingOn(finding: Finding, context: FindingContext): Ruling | undefined {
    const usual = this.defaultFor(finding);
    const index = this.#exceptions.findIndex(({ covers }) => covers(finding, context, usual.action));
    const action = this.#exceptions[index]?.action;
    if (action) return { layer: this, action, setting: `exceptions.${index}`, isExcepted: true };
    const setting = finding.setting ?? this.#settingFor(finding);
    if (setting !== undefined) return { ...usual, setting };
    // Whoever can switch the guard off can lift any rule.
    return GUARDS_ITSELF.has(finding.rule) ? usual : undefined;
  }

  defaultFor({ detection, action = "block" }: Finding): Ruling {
    const hasOwnAction = detection === "tool_denied" || detection === "unclassified_argument";
    return { layer: this, action: hasOwnAction ? action : this.config.actions[detection] };
  }

  states(setting: string): boolean {
    return setting in this.config.lines;
  }

  /** The file, and the line if it states the setting. */
  placeOf(setting = ""): string {
    return this.states(setting) ? `${this.config.file}:${this.config.lines[setting]}` : this.config.file;
  }

  #settingFor(finding: Finding): string | undefined {
    const { detection } = finding;
    if (this.states(`actions.${detection}`)) return `actions.${detection}`;
    const byPattern = SECRETS.includes(detection)
      ? this.#patternFor(finding, "secrets", this.#hasSecret)
      : MARKERS.includes(detection)
        ? this.#patternFor(finding, "injection", this.#hasMarker)
        : undefined;
    return byPattern ?? (detection === "taint_leak" || detection === "sampling_leak" ? this.taintSetting : undefined);
  }

  #patternFor(
    { rule, span }: Finding,
    kind: keyof Config["patterns"],
    isIn: (text: string) => boolean,
  ): string | undefined {
    const patterns = this.config.patterns[kind];
    const index = patterns.findIndex(({ id }) => id === rule);
    if (index !== -1) return `patterns.${kind}.${index}`;
    // Where another rule has found the same text, the finding goes by that one's name.
    const isHidden = this.config.layer !== "user" && patterns.length > 0 && span && isIn(span.text);
    return isHidden ? `patterns.${kind}` : undefined;
  }
}

/** One text may have thousands of findings, so the last answer is kept. */
function textSearch(expressions: readonly string[]): (text: string) => boolean {
  const matches = compiledAtFirstUse(() => compileExpressions(expressions));
  let last: { text: string; isFound: boolean } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, isFound: matches(text) };
    return last.isFound;
  };
}
