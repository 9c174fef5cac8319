import { wordsOf } from "../classify/words.js";
import { compileHostPatterns } from "../detectors/match/host.js";
import type { PatternBase } from "../detectors/match/path.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import type { Scanner } from "../detectors/text/types.js";
import { compiledAtFirstUse } from "../util/lazy.js";
import { compileFiles, compileSources, type SensitiveSources, type SourceFinder } from "./learn/sources.js";
import type { MemoryLimits } from "./memory.js";

export interface TaintSettings extends MemoryLimits, PatternBase {
  readonly sensitive_sources: SensitiveSources;
  readonly external_sinks: { readonly tools: readonly string[] };
  /** True if the sinks include the default list, whose `*send*` and `*post*` mean those words. */
  readonly hasDefaultSinks: boolean;
  readonly trusted_hosts: readonly string[];
  readonly scanner: Scanner;
}

/** The config's sources, sinks and limits, compiled. */
export interface TaintRules extends MemoryLimits {
  readonly scanner: Scanner;
  readonly findSource: SourceFinder;
  readonly isSensitiveFile: (path: string) => boolean;
  readonly isSinkTool: (fullName: string) => boolean;
  /** Loopback is always trusted. */
  readonly isTrustedHost: (host: string) => boolean;
}

/** Forms of each word, and names that are written without a break. `sender` and `postgres` are neither. */
const SINK_WORDS = new Map([
  ["*send*", /^(?:re)?send(?!ers?$)/],
  ["*post*", /^(?:re|cross|blog|http)?post(?:s|ed|ing|mark|message|comment|json|data|form)?$/],
]);
const LOOPBACK = ["localhost", "*.localhost", "127.0.0.0/8", "0.0.0.0", "::1/128"];

export function compileTaintRules(settings: TaintSettings): TaintRules {
  const isSensitiveFile = compiledAtFirstUse(() => compileFiles(settings.sensitive_sources.files, settings));
  return {
    scanner: settings.scanner,
    isSensitiveFile,
    findSource: compileSources(settings.sensitive_sources, isSensitiveFile),
    isSinkTool: compiledAtFirstUse(() => compileSinks(settings)),
    isTrustedHost: compiledAtFirstUse(() => compileHostPatterns([...LOOPBACK, ...settings.trusted_hosts])),
    maxValueBytes: settings.maxValueBytes,
    maxEntries: settings.maxEntries,
    rememberDays: settings.rememberDays,
  };
}

function compileSinks({ external_sinks: { tools }, hasDefaultSinks }: TaintSettings): (fullName: string) => boolean {
  if (!hasDefaultSinks) return compileWildcards(tools);
  const matchesOthers = compileWildcards(tools.filter((pattern) => !SINK_WORDS.has(pattern)));
  const isSinkWord = (word: string): boolean => [...SINK_WORDS.values()].some((forms) => forms.test(word));
  return (name) => matchesOthers(name) || (/send|post/i.test(name) && wordsOf(name).some(isSinkWord));
}
