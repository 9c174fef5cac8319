import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { sep, win32 } from "node:path";
import type { ServerEntry } from "../clients/entry.js";
import { withoutDefault } from "../clients/env-forwarder.js";
import type { SectionEdit, SectionPlan } from "../clients/move.js";
import type { FilePlan } from "../clients/plan.js";
import type { InitRecord } from "../clients/record.js";
import { changedSettings } from "../clients/settings.js";
import { isLoopbackUrl } from "../clients/translate.js";
import type { MovingServer } from "../clients/triage.js";
import type { UndoPlan } from "../clients/undo.js";
import { formatTable } from "../report/table.js";
import { paint, type Style } from "../report/terminal.js";
import { printable } from "../util/printable.js";
import { fullToolName } from "../util/tool-name.js";

// Arguments, variables' values, headers and all of a URL but its host may be secrets, so none is ever shown.

type Row = [label: string, name: string, detail: string];

const HOST = /^https?:\/\/(?:[^/]*@)?([\w.-]+)(?::\d+)?(?:[/?]|$)/i;
const LABEL_STYLES: Record<string, Style> = { move: "green", guarded: "green", restore: "green", unguarded: "yellow" };

/** Empty for a file that lists no server. */
export function describePlan({ sections }: FilePlan): string {
  return sections.flatMap(describeSection).join("\n\n");
}

export function describeNextSteps({ file, sections, edit }: FilePlan): string {
  const steps = sections.flatMap(({ moving, edit }) => {
    if (!edit) return [];
    const config = `--config ${quote(edit.config.path)}`;
    const logins = moving.filter(({ entry }) => maySignIn(entry));
    return [
      `  Test the servers: agent-guard doctor ${config}`,
      ...logins.map(({ guardName }) => `  If ${guardName} needs a sign-in: agent-guard login ${guardName} ${config}`),
    ];
  });
  const heading = `Updated ${short(file.path)}. Restart ${sections[0]?.section.client.name}.`;
  const undo = `  Go back: agent-guard init --undo (the original is in ${short(edit?.record.backup ?? "")})`;
  return [heading, ...steps, undo].map(printable).join("\n");
}

export function describeUndo({ file, record, isExact, restored, keptConfigs }: UndoPlan): string {
  const rows = restored.map((name): Row => ["restore", name, ""]);
  return block(short(file.path), rows, [
    isExact
      ? "The file gets its original bytes back."
      : `Your later edits to the file are kept. The original stays in ${short(record.backup)}.`,
    ...keptConfigs.map((config) => `${short(config)} stays, since not all that it holds is copied back.`),
  ]);
}

export function describeRestored({ file }: UndoPlan): string {
  return printable(`Restored ${short(file.path)}. Restart its client.`);
}

export function describeMissing({ file, backup }: InitRecord): string {
  return printable(`${short(file)} no longer exists. Its original is in ${short(backup)}.`);
}

function describeSection(plan: SectionPlan): string[] {
  const { section, guards, moving, staying, edit } = plan;
  const rows = [
    ...guards.map((name): Row => ["guarded", name, "runs Agent Guard already"]),
    ...moving.map((server): Row => ["move", server.name, describeServer(server)]),
    ...staying.map(({ name, reason }): Row => ["unguarded", name, `stays, because ${reason}`]),
  ];
  if (rows.length === 0) return [];
  const { project, isProjectFile } = section;
  const scope = project && !isProjectFile ? `, project ${short(project)}` : "";
  const heading = `${short(section.file.path)} (${section.client.name}${scope})`;
  return [block(heading, rows, edit ? [...describeEdit(plan, edit), ...cautions(plan, edit)] : [])];
}

function describeServer({ name, guardName, entry }: MovingServer): string {
  const what = "url" in entry ? `remote ${HOST.exec(entry.url)?.[1] ?? "server"}` : programOf(entry.command);
  return name === guardName ? what : `${what}, renamed ${guardName}`;
}

/** Some clients take a whole command line as `command`. */
function programOf(command: string): string {
  const isWholeLine = /\s/.test(command) && !existsSync(command);
  return isWholeLine ? "a command" : win32.basename(withoutDefault(command));
}

function describeEdit({ moving, guards }: SectionPlan, { move, config, sinks, guard }: SectionEdit): string[] {
  if (moving.length === 0) return [`"${move.entryName}" names a Node or script that is gone, and will name this one.`];
  const isAdded = guards.includes(move.entryName);
  const references = new Set(moving.flatMap(({ forwarded }) => [...forwarded.values()].map(withoutDefault)));
  const remote = moving.filter(({ entry }) => "url" in entry).map(({ guardName }) => fullToolName(guardName, "*"));
  const changed = moving.flatMap(({ name, entry }) =>
    changedSettings(entry, guard).map((key) => `"${key}" of ${name}`),
  );
  return [
    `They go behind ${isAdded ? "the" : "a new"} entry "${move.entryName}", with the config ${short(config.path)}`,
    ...sentence("Proposed as sinks, which sensitive values may not reach", sinks),
    ...sentence("Remote, and so always sinks", remote),
    ...sentence("Only the client can expand these, so they stay in the entry's env", [...references]),
    ...sentence("One entry has one value for all its servers, so these change", changed),
  ];
}

function cautions({ section, guards, moving }: SectionPlan, { move, config }: SectionEdit): string[] {
  const isNew = !guards.includes(move.entryName);
  const cleartext = moving.filter(({ translated }) => translated.allow_http).map(({ name }) => name);
  const literals = moving
    .filter(({ translated }) => JSON.stringify(translated).includes("$${"))
    .map(({ name }) => name);
  return [
    ...sentence("The client does not expand the ${…} in these, so they go on receiving it as written", literals),
    ...sentence("Reached over plain http, as before", cleartext),
    isNew && config.before !== undefined && "That config exists: its servers are replaced, and your rules kept.",
    isNew && guards.length > 0 && "The other guard keeps its own config, and the two do not share what they see.",
    isNew && section.isProjectFile && "The entry holds paths on this machine, so do not commit it.",
  ].filter((line) => line !== false);
}

/** A remote server with no credentials in its entry is either open, or was signed in to by the client. */
function maySignIn(entry: ServerEntry): boolean {
  if (!("url" in entry) || isLoopbackUrl(entry.url) || entry.bearer_token_env_var) return false;
  return !Object.keys({ ...entry.headers, ...entry.env_http_headers }).some((name) => /auth|key|token/i.test(name));
}

function block(heading: string, rows: readonly Row[], notes: readonly string[]): string {
  const cells = rows.map(([label, ...rest]) => [
    `  ${paint(LABEL_STYLES[label] ?? "dim", label)}`,
    ...rest.map(printable),
  ]);
  const lines = [paint("bold", printable(heading)), formatTable(cells), ...notes.map((note) => `  ${printable(note)}`)];
  return lines.filter(Boolean).join("\n");
}

function sentence(start: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${start}: ${items.join(", ")}`] : [];
}

function short(path: string): string {
  return process.platform !== "win32" && path.startsWith(homedir() + sep) ? `~${path.slice(homedir().length)}` : path;
}

function quote(path: string): string {
  return /^[\w~./\\:-]+$/.test(short(path)) ? short(path) : `"${path}"`;
}
