import { homedir } from "node:os";
import { dirname } from "node:path";
import { logPaths } from "../audit/paths.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { Config } from "../config/schema.js";
import { DEFAULT_SINKS } from "../config/sinks.js";
import type { Finding } from "../detectors/finding.js";
import type { PatternBase } from "../detectors/match/path.js";
import { createPolicy } from "../detectors/policy/detect.js";
import { compileToolPolicy, type ToolPolicy } from "../detectors/policy/tools.js";
import { createScanner } from "../detectors/text/scanner.js";
import type { Scanner } from "../detectors/text/types.js";
import { statePath } from "../state/folder.js";
import { killFlagPaths } from "../state/kill-flag.js";
import type { CallContext } from "../taint/call-context.js";
import { compileTaintRules, type TaintRules } from "../taint/rules.js";
import { fullToolName } from "../util/tool-name.js";
import { type CompiledException, compileException } from "./exceptions.js";
import { protectSetup } from "./setup/protect.js";

/** One version of the config, compiled. A message is judged by a single version from start to end. */
export interface Ruleset {
  readonly config: Config;
  readonly base: PatternBase;
  readonly scanner: Scanner;
  readonly policy: (call: ClassifiedCall) => Finding[];
  readonly setup: (context: CallContext) => Finding[];
  readonly toolPolicy: ToolPolicy;
  readonly exceptions: readonly CompiledException[];
  readonly taint: TaintRules;
}

export function compileRuleset(config: Config): Ruleset {
  const base = { home: homedir(), configFolder: dirname(config.file) };
  const log = config.audit.path;
  // Whatever goes to a remote server leaves the machine, whatever the tool is called.
  const remoteTools = config.servers.filter((server) => "url" in server).map(({ name }) => fullToolName(name, "*"));
  const scanner = createScanner(config.patterns);
  return {
    config,
    base,
    scanner,
    policy: createPolicy({
      ...config.policy,
      ...base,
      denyUnclassified: config.unclassified_arguments === "deny",
      ownPaths: [statePath(), config.file, ...logPaths(log), ...killFlagPaths()],
    }),
    setup: protectSetup(base),
    toolPolicy: compileToolPolicy(config.policy.tools, base),
    exceptions: config.exceptions.map((exception) => compileException(exception, base)),
    taint: compileTaintRules({
      ...config.taint,
      external_sinks: { tools: [...config.taint.external_sinks.tools, ...remoteTools] },
      scanner,
      hasDefaultSinks: DEFAULT_SINKS.every((pattern) => config.taint.external_sinks.tools.includes(pattern)),
      ...base,
      maxValueBytes: config.limits.max_taint_value_bytes,
      maxEntries: config.limits.max_taint_entries,
      rememberDays: config.taint.remember_days,
    }),
  };
}
