import type { PatternBase } from "../detectors/match/path.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import { compileFiles, compileSources, type SensitiveSources, type SourceFinder } from "./learn/sources.js";
import type { MemoryLimits } from "./memory.js";

export interface TaintSettings extends MemoryLimits, PatternBase {
  readonly sensitive_sources: SensitiveSources;
  readonly external_sinks: { readonly tools: readonly string[] };
}

/** The config's sources, sinks and limits, compiled. */
export interface TaintRules extends MemoryLimits {
  readonly findSource: SourceFinder;
  readonly isSensitiveFile: (path: string) => boolean;
  readonly isSinkTool: (fullName: string) => boolean;
}

export function compileTaintRules(settings: TaintSettings): TaintRules {
  const isSensitiveFile = compileFiles(settings.sensitive_sources.files, settings);
  return {
    isSensitiveFile,
    findSource: compileSources(settings.sensitive_sources, isSensitiveFile),
    isSinkTool: compileWildcards(settings.external_sinks.tools),
    maxValueBytes: settings.maxValueBytes,
    maxEntries: settings.maxEntries,
    rememberDays: settings.rememberDays,
  };
}
