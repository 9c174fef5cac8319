import type { PathUse } from "../../classify/types.js";
import { mentionsSwitch } from "../../clients/hooks/switches.js";
import { readSetup, survives } from "../../clients/protection/setup.js";
import type { Finding } from "../../detectors/finding.js";
import type { PatternBase } from "../../detectors/match/path.js";
import { type DenyReason, pathFinding } from "../../detectors/policy/paths.js";
import type { CallContext } from "../../taint/call-context.js";
import { readTextFile } from "../../taint/files/secret-file.js";
import { changedPaths, takesAway } from "./changes.js";
import { editedTexts } from "./edited-text.js";
import { isOrdinaryFile, SetupFiles } from "./files.js";

const MAX_SETTINGS_BYTES = 64 * 2 ** 20;

const REMOVES: DenyReason = {
  id: "guard_setup",
  why: "The change would remove or switch off the guard's entry, hooks or program, which only the user may do.",
};
const MAY_REMOVE: DenyReason = {
  id: "guard_setup",
  why:
    "The file decides whether the guard runs, and what this call would leave of it cannot be told. " +
    "Change other settings with a file tool: an edit that quotes the old text exactly, or a write of the whole file.",
};

/** Stops the calls after which a client might no longer run the guard. Other changes to its settings pass. */
export function protectSetup(base: PatternBase): (context: CallContext) => Finding[] {
  // Compiled for the first call that needs it, which keeps it out of start-up and of most hook processes.
  let files: SetupFiles | undefined;
  return (context) =>
    changedPaths(context.call, base.home).flatMap((use) => {
      if (!mayTakeFolder(use, context) && use.candidates.every(isOrdinaryFile)) return [];
      files ??= new SetupFiles(base);
      const places = [...use.places, ...(use.matches ?? [])];
      for (const { path, real, exists } of places) {
        // A relative path has a place under each base, and most of those are guesses.
        if (!exists && places.some((other) => other.exists && other.likely)) continue;
        const reason = judge(files, [path, real], use, context);
        if (reason) return pathFinding(reason, use, real);
      }
      return [];
    });
}

function judge(files: SetupFiles, names: [string, string], use: PathUse, context: CallContext): DenyReason | undefined {
  const settings = names.find((name) => files.isSettings(name));
  if (settings !== undefined) return judgeSettings(settings, use, context);
  if (names.some((name) => files.isProgram(name))) return REMOVES;
  const losesGuard = (folder: string, file: string): boolean =>
    takesAway(use, context.call, file.slice(folder.length + 1)) && readSetup(file, textOf(file)).parts.length > 0;
  return mayTakeFolder(use, context) &&
    names.some((name) => files.settingsIn(name).some((file) => losesGuard(name, file)))
    ? REMOVES
    : undefined;
}

function judgeSettings(path: string, use: PathUse, { call, args }: CallContext): DenyReason | undefined {
  const text = textOf(path);
  const before = readSetup(path, text);
  const outcomes = editedTexts(text, use, args);
  if (outcomes) return outcomes.every((after) => survives(before, readSetup(path, after))) ? undefined : REMOVES;
  if (before.parts.length > 0) return takesAway(use, call) ? REMOVES : MAY_REMOVE;

  // The file holds nothing of the guard's, so the only harm would be a switch that comes in.
  const sources = call.paths.filter((other) => other !== use && other.access !== "write" && other.access !== "inspect");
  const incoming = [
    ...call.arguments.map(({ value }) => value.replaceAll(use.written, "")),
    ...sources.flatMap(({ candidates: [source] }) => (use.candidates.includes(source) ? [] : textOf(source))),
  ];
  return incoming.some(mentionsSwitch) ? MAY_REMOVE : undefined;
}

function mayTakeFolder({ access }: PathUse, { call }: CallContext): boolean {
  return access === "move" || Boolean(call.removals?.length);
}

function textOf(path: string): string {
  return readTextFile(path, MAX_SETTINGS_BYTES)?.text ?? "";
}
