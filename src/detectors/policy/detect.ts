import type { Argument, ClassifiedCall, PathUse } from "../../classify/types.js";
import { compiledAtFirstUse } from "../../util/lazy.js";
import type { Finding } from "../finding.js";
import type { PatternBase } from "../match/path.js";
import { compileCommandPolicy, detectSelfCommands } from "./commands.js";
import { judgeCredentialStores } from "./credential-stores.js";
import { compileHostPolicy, type HostSettings } from "./hosts.js";
import { judgeOwnFiles } from "./own-files.js";
import { compileAllowList, judgeDenyList } from "./path-lists.js";
import { detectDeniedPaths } from "./paths.js";

export interface PolicySettings extends PatternBase {
  readonly paths: { readonly deny: readonly string[]; readonly allow?: readonly string[] };
  readonly commands: { readonly deny: readonly string[] };
  readonly hosts: HostSettings;
  readonly denyUnclassified: boolean;
  /** The state folder, the config file and the log. Unset, the built-in rules are left out and only the lists apply. */
  readonly ownPaths?: readonly string[];
}

/** Judges a call's paths, commands and hosts by the built-in deny rules and a config's lists. */
export function createPolicy(settings: PolicySettings): (call: ClassifiedCall) => Finding[] {
  // Compiled for the first call that has a path, which keeps it out of start-up.
  const detectPath = compiledAtFirstUse(() => compilePathPolicy(settings));
  const detectCommand = compileCommandPolicy(settings.commands.deny);
  const detectHost = compileHostPolicy(settings.hosts);

  return (call) => {
    const findings: Finding[] = [];
    const add = (found: readonly Finding[]): void => {
      for (const finding of found) findings.push(finding);
    };
    for (const use of call.paths) add(detectPath(use));
    for (const use of call.commands) {
      if (settings.ownPaths) add(detectSelfCommands(use));
      add(detectCommand(use));
    }
    for (const use of call.hosts) add(detectHost(use));
    if (settings.denyUnclassified) add(call.arguments.filter(({ kind }) => kind === "unclassified").map(unclassified));
    return findings;
  };
}

function compilePathPolicy(settings: PolicySettings): (use: PathUse) => Finding[] {
  const { paths, ownPaths } = settings;
  const builtIn = ownPaths ? [judgeOwnFiles(ownPaths, settings), judgeCredentialStores(settings)] : [];
  const judges = [...builtIn, judgeDenyList(paths.deny, settings)];
  const detectOutside = paths.allow && compileAllowList(paths.allow, settings);
  return (use) => {
    let findings: Finding[] = [];
    for (const judge of judges) findings = findings.concat(detectDeniedPaths(use, judge));
    return detectOutside ? findings.concat(detectOutside(use)) : findings;
  };
}

function unclassified({ name }: Argument): Finding {
  return {
    detection: "unclassified_argument",
    rule: "unclassified_argument",
    why: "The guard cannot tell what this argument is, and is set to refuse such arguments.",
    setting: "unclassified_arguments",
    argument: name,
    subject: { kind: "text", text: name },
  };
}
