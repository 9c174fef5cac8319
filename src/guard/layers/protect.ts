import { posix } from "node:path";
import { withSlashes } from "../../classify/paths/spelling.js";
import type { ClassifiedCall, PathUse } from "../../classify/types.js";
import type { Finding } from "../../detectors/finding.js";
import { foldLoosely } from "../../detectors/match/path.js";
import { type DenyReason, pathFinding } from "../../detectors/policy/paths.js";
import { changedPaths, takesAway } from "../setup/changes.js";
import { ORGANISATION_FILES, PROJECT_FILES } from "./files.js";

const POLICY_FILE: DenyReason = {
  id: "guard_files",
  why: "The call would make, change or remove the guard's policy for a project or an organisation.",
};

/**
 * Any file with a project's name is protected, since a new one would take the place of that above it. Reading passes:
 * the file is in the repository like any other. `inForce` are those that a folder may not take with it either.
 */
export function protectPolicyFiles(inForce: readonly string[], home: string): (call: ClassifiedCall) => Finding[] {
  const fold = (path: string): string => foldLoosely(withSlashes(path));
  const active = inForce.map(fold);
  const named = new Set([...active, ...ORGANISATION_FILES.map(fold)]);
  const isPolicy = (path: string): boolean => named.has(path) || PROJECT_FILES.includes(posix.basename(path));
  const takesPolicy = (folder: string, use: PathUse, call: ClassifiedCall): boolean =>
    active.some((file) => file.startsWith(`${folder}/`) && takesAway(use, call, file.slice(folder.length + 1)));

  return (call) => {
    // A copy or a link keeps the name, and may land in any folder.
    const copied = call.paths.filter(({ access, effect }) => access === "copy" && !effect);
    return [...changedPaths(call, home), ...copied].flatMap((use) => {
      const hit = [...use.places, ...(use.matches ?? [])]
        .flatMap(({ path, real }) => [real, path])
        .find((path) => isPolicy(foldLoosely(path)) || takesPolicy(foldLoosely(path), use, call));
      return hit === undefined ? [] : pathFinding(POLICY_FILE, use, hit);
    });
  };
}
