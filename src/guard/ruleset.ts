import { realpathSync } from "node:fs";
import { logPaths } from "../audit/paths.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { Config } from "../config/schema.js";
import type { Finding } from "../detectors/finding.js";
import type { PatternBase } from "../detectors/match/path.js";
import { createPolicy } from "../detectors/policy/detect.js";
import { compileToolPolicy, type ToolPolicy } from "../detectors/policy/tools.js";
import { createScanner } from "../detectors/text/scanner.js";
import type { Scanner } from "../detectors/text/types.js";
import { statePath } from "../state/folder.js";
import { killFlagPaths } from "../state/kill-flag.js";
import type { CallContext } from "../taint/call-context.js";
import { attempt } from "../util/errors.js";
import { Layer, type LayerSource } from "./layers/layer.js";
import { protectPolicyFiles } from "./layers/protect.js";
import { withPatternsOf } from "./layers/scanner.js";
import { compileTaint, type LayeredTaint } from "./layers/taint.js";
import { protectSetup } from "./setup/protect.js";

/** The user's config with the other layers that apply. It is plain data, and all that another thread needs to compile. */
export interface LayeredConfig extends Config {
  readonly floors?: readonly LayerSource[];
}

/** One version of every layer, compiled. A message is judged by a single version from start to end. */
export interface Ruleset extends LayeredTaint {
  readonly config: LayeredConfig;
  readonly base: PatternBase;
  readonly user: Layer;
  /** The organisation's and the project's, in that order. */
  readonly floors: readonly Layer[];
  readonly scanner: Scanner;
  readonly policy: (call: ClassifiedCall) => Finding[];
  readonly setup: (context: CallContext) => Finding[];
  readonly toolPolicy: ToolPolicy;
}

/** No layer is merged into another. Each keeps its own lists and its own folder, and adds its findings to the rest. */
export function compileRuleset(config: LayeredConfig): Ruleset {
  const user = new Layer({ config });
  const floors = (config.floors ?? []).map((source) => new Layer(source));
  const { base } = user;
  const scanner = withPatternsOf(floors, createScanner(config.patterns));
  const ownPaths = [statePath(), config.file, ...logPaths(config.audit.path), ...killFlagPaths()];
  const files = floors.flatMap(({ config: { file } }) => [file, attempt(() => realpathSync.native(file)) ?? file]);
  const [ofClients, ofPolicies] = [protectSetup(base), protectPolicyFiles(files, base.home)];
  return {
    config,
    base,
    user,
    floors,
    scanner,
    policy: inEveryLayer(user, floors, (layer) =>
      createPolicy({
        ...layer.config.policy,
        ...layer.base,
        denyUnclassified: layer.config.unclassified_arguments === "deny",
        ...(layer === user && { ownPaths }),
      }),
    ),
    setup: (context) => [...ofClients(context), ...ofPolicies(context.call)],
    toolPolicy: inEveryLayer(user, floors, (layer) => compileToolPolicy(layer.config.policy.tools, layer.base)),
    ...compileTaint(user, floors, scanner),
  };
}

function inEveryLayer<Input extends unknown[]>(
  user: Layer,
  floors: readonly Layer[],
  compile: (layer: Layer) => (...input: Input) => Finding[],
): (...input: Input) => Finding[] {
  const own = compile(user);
  if (floors.length === 0) return own;
  const others = floors.map((layer) => ({ raisedBy: layer.config.file, detect: compile(layer) }));
  return (...input) => [
    ...others.flatMap(({ raisedBy, detect }) => detect(...input).map((finding) => ({ ...finding, raisedBy }))),
    ...own(...input),
  ];
}
