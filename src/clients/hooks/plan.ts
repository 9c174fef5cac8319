import { constants, statSync } from "node:fs";
import { extname, resolve } from "node:path";
import { expandVariables } from "../../config/variables.js";
import { type ClientFile, keepingBom, openClientFile } from "../client-file.js";
import { script } from "../formats/format.js";
import { json } from "../formats/json.js";
import { expandPattern } from "../locations.js";
import type { HookRecord, InitRecord } from "../record.js";
import { withHooks } from "./edit.js";
import type { HookFile, HookLaunch } from "./hook-file.js";
import { guardPositions, isGuardScript } from "./recognise.js";
import type { HookSite } from "./table.js";

/** The guard's hooks in one file. */
export interface HookPlan {
  site: HookSite;
  /** What the file has now. Hooks that the user wrote for the guard are `foreign`, and are left alone. */
  state: "missing" | "stale" | "current" | "foreign";
  record: HookRecord;
}

/** Opens the file that `wanted` goes into, which need not exist. */
export function openHookFile(site: HookSite, wanted: HookFile): ClientFile {
  const path = hookPath(site, wanted);
  if ("json" in wanted) return openClientFile(path, json);
  const endings = extname(path) === "" ? (site.scriptEndings ?? []) : [];
  const files = ["", ...endings].map((ending) => openClientFile(path + ending, script));
  const file = files.find(({ text }) => isGuardScript(text)) ?? files.find(({ isNew }) => isNew);
  if (!file) throw new Error("it is your own hook, and the client takes no other beside it");
  return file;
}

/** The file's usual path, for messages. */
export function hookPath({ folder }: HookSite, { name }: HookFile): string {
  // The client would take a relative folder from the working folder too.
  return resolve(expandPattern(folder) ?? expandVariables(folder), name);
}

/** `text` is the file's text after any move of its servers. Gives the same with the hooks in it. */
export function planHooks(
  { site, wanted, launch }: { site: HookSite; wanted: HookFile; launch: HookLaunch },
  file: ClientFile,
  text: string,
  earlier: InitRecord | undefined,
): { hooks: HookPlan; text: string } {
  const isScript = "text" in wanted;
  const record = {
    client: site.id,
    launch,
    isScript,
    isExecutable: isScript && wanted.isExecutable,
    isStandalone: site.isStandalone,
  };
  const isThere = holdsHooks(file);
  // Even without a record, hooks whose config is in the state folder were written by init.
  if (isThere && !earlier?.hooks && !/\.agent-guard[\\/]+configs/.test(file.text)) {
    return { hooks: { site, record, state: "foreign" }, text };
  }
  const hooked = isScript ? wanted.text : keepingBom(text, (plain) => withHooks(plain, wanted.json));
  const isCurrent = hooked === text && (!record.isExecutable || canExecute(file.path));
  const state = isCurrent ? "current" : isThere ? "stale" : "missing";
  return { hooks: { site, record, state }, text: hooked };
}

export function holdsHooks({ format, text, root }: ClientFile): boolean {
  return format === script ? isGuardScript(text) : guardPositions(root).length > 0;
}

function canExecute(path: string): boolean {
  return process.platform === "win32" || (statSync(path).mode & constants.S_IXUSR) !== 0;
}
