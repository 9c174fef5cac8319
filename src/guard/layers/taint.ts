import { DEFAULT_SECRET_FILES, DEFAULT_SINKS } from "../../config/taint-defaults.js";
import type { Scanner } from "../../detectors/text/types.js";
import { compileFiles } from "../../taint/learn/sources.js";
import { compileTaintRules, type TaintRules } from "../../taint/rules.js";
import { compiledAtFirstUse } from "../../util/lazy.js";
import { fullToolName } from "../../util/tool-name.js";
import type { Layer } from "./layer.js";

const LEAKS = ["taint_leak", "secret_in_args", "sampling_leak"];

export interface LayeredTaint {
  readonly taint: TaintRules;
  /** True for a secret file that a credential may be written to. Naming a file as sensitive must not open it to that. */
  readonly mayHoldSecrets: (path: string) => boolean;
}

/** What any layer holds sensitive is so. Only the user, or a project that they approved, can trust a host. */
export function compileTaint(user: Layer, floors: readonly Layer[], scanner: Scanner): LayeredTaint {
  const own = taintRulesOf(user, scanner);
  if (floors.length === 0) return { taint: own, mayHoldSecrets: own.isSensitiveFile };
  const rulesOf = (layers: readonly Layer[]): TaintRules[] => layers.map((layer) => taintRulesOf(layer, scanner));
  const holding = floors.filter(holdsLeaks);
  const capping = holding.filter(({ config }) => config.layer === "organisation");
  const all = [own, ...rulesOf(holding)];
  const trusting = [own, ...rulesOf(floors.filter(({ isApproved }) => isApproved))];
  const caps = rulesOf(capping);
  const isUsualSecretFile = compiledAtFirstUse(() => compileFiles(DEFAULT_SECRET_FILES, user.base));
  const remembering = floors.filter((layer) => holdsLeaks(layer) || layer.states("taint.remember_days"));
  return {
    taint: {
      ...own,
      rememberDays: Math.max(...[user, ...remembering].map(({ config }) => config.taint.remember_days)),
      findSource: (context, file) => all.map(({ findSource }) => findSource(context, file)).find(Boolean),
      isSensitiveFile: (path) => all.some(({ isSensitiveFile }) => isSensitiveFile(path)),
      isSinkTool: (name) => all.some(({ isSinkTool }) => isSinkTool(name)),
      isTrustedHost: (host) =>
        trusting.some(({ isTrustedHost }) => isTrustedHost(host)) &&
        caps.every(({ isTrustedHost }) => isTrustedHost(host)),
    },
    mayHoldSecrets: (path) =>
      own.isSensitiveFile(path) &&
      (isUsualSecretFile(path) || caps.every(({ isSensitiveFile }) => isSensitiveFile(path))),
  };
}

/** Such a layer brings its own sources and sinks, or the user could lift its rule by naming none. */
function holdsLeaks(layer: Layer): boolean {
  const { exceptions, actions } = layer.config;
  const stops = (action: string | undefined): boolean => action !== "allow" && action !== "warn";
  return (
    layer.taintSetting !== undefined ||
    LEAKS.some((leak) => layer.states(`actions.${leak}`) && stops(actions[leak as keyof typeof actions])) ||
    exceptions.some(({ detection = "*", action }) => stops(action) && [...LEAKS, "*"].includes(detection))
  );
}

function taintRulesOf({ config, base }: Layer, scanner: Scanner): TaintRules {
  const { taint, servers, limits } = config;
  // Whatever goes to a remote server leaves the machine, whatever the tool is called.
  const remoteTools = servers.filter((server) => "url" in server).map(({ name }) => fullToolName(name, "*"));
  return compileTaintRules({
    ...taint,
    ...base,
    external_sinks: { tools: [...taint.external_sinks.tools, ...remoteTools] },
    scanner,
    hasDefaultSinks: DEFAULT_SINKS.every((pattern) => taint.external_sinks.tools.includes(pattern)),
    maxValueBytes: limits.max_taint_value_bytes,
    maxEntries: limits.max_taint_entries,
    rememberDays: taint.remember_days,
  });
}
