import { extname } from "node:path";
import { attempt } from "../../util/errors.js";
import { isObject } from "../../util/json-value.js";
import { canonicalJson, matchPaths, valueAt } from "../client.js";
import { parseClientText } from "../client-file.js";
import { guardArguments } from "../guard-entry.js";
import { guardHandlersIn, guardPositions, isGuardScript } from "../hooks/recognise.js";
import { switchesOff } from "../hooks/switches.js";
import { HOOK_SITES } from "../hooks/table.js";
import { CLIENTS } from "../table.js";

/** What one settings file says about running the guard. Two items are equal if they say the same. */
interface GuardSetup {
  /** The guard's entries and hooks, and the client's trust in those. */
  parts: string[];
  switchesOff: string[];
}

const SERVER_KEYS = CLIENTS.flatMap(({ serverKeys }) => serverKeys);
const SWITCHES = HOOK_SITES.flatMap(({ switches }) => switches);
const NOTHING: GuardSetup = { parts: [], switchesOff: [] };

export function readSetup(path: string, text: string): GuardSetup {
  const isScript = /^(?:\.js|\.ps1|)$/.test(extname(path)) && !text.trimStart().startsWith("{");
  if (isScript) return isGuardScript(text) ? { ...NOTHING, parts: [text] } : NOTHING;
  const root = attempt(() => parseClientText(path, text));
  // Codex trusts a hook at its place in the list, so one put in front of the guard's would switch that off.
  const places = /codex[^\\/]*[\\/]hooks\.json$/i.test(path) ? guardPositions(root) : [];
  const parts = [...entriesIn(root), ...hooksIn(root), ...trustIn(root), ...places].map(canonicalJson);
  // A client that reads only plain JSON drops the whole file for one comment or trailing comma.
  const isPlain = parts.length > 0 && !takesComments(path) && attempt(() => JSON.parse(text.trimStart()));
  return { parts: isPlain ? [...parts, "plain JSON"] : parts, switchesOff: switchesOff(root, SWITCHES) };
}

/** Whether the guard would still run in every way that it did. */
export function survives(before: GuardSetup, after: GuardSetup): boolean {
  return (
    before.parts.every((part) => after.parts.includes(part)) &&
    after.switchesOff.every((name) => before.switchesOff.includes(name))
  );
}

function entriesIn(root: unknown): unknown[] {
  return SERVER_KEYS.flatMap((keys) => matchPaths(root, [...keys, "*"]))
    .map((path) => [path, valueAt(root, path)])
    .filter(([, entry]) => guardArguments(entry));
}

/** With its group's matcher and the file's version, since either decides whether a handler runs. */
function hooksIn(root: unknown): unknown[] {
  return matchPaths(root, ["hooks", "*"]).flatMap((path) =>
    [valueAt(root, path)].flat().flatMap((item) => {
      const group = isObject(item) && "hooks" in item ? { ...item, hooks: undefined } : {};
      return guardHandlersIn(item).map((handler) => [valueAt(root, ["version"]), path, group, handler]);
    }),
  );
}

/** Codex's trust in each of the user's hooks. Which one is the guard's cannot be told from this file. */
function trustIn(root: unknown): unknown[] {
  return matchPaths(root, ["hooks", "state", "*"]).map((path) => [path, valueAt(root, path)]);
}

function takesComments(path: string): boolean {
  return /[\\/](?:\.vscode|\.?zed|\.gemini|\.continue|Code[^\\/]*[\\/]User)[\\/]|(?:\.jsonc|opencode\.json)$/i.test(
    path,
  );
}
