import { existsSync } from "node:fs";
import { win32 } from "node:path";
import { changedSettings } from "../clients/entry-settings.js";
import { withoutDefault } from "../clients/env-forwarder.js";
import type { FilePlan } from "../clients/file-plan.js";
import { switchFaults } from "../clients/hooks/faults.js";
import { hookedClients } from "../clients/hooks/find.js";
import type { SectionEdit, SectionPlan } from "../clients/section-plan.js";
import { maySignIn } from "../clients/translate.js";
import type { MovingServer } from "../clients/triage.js";
import { plural } from "../report/format.js";
import { statePath } from "../state/folder.js";
import { fullToolName } from "../util/tool-name.js";
import { formatBlock, listLine, type PreviewRow, quotePath } from "./init-layout.js";

// Arguments, variables' values, headers and all of a URL but its host may be secrets, so none is ever shown.

const HOST = /^https?:\/\/(?:[^/]*@)?([\w.-]+)(?::\d+)?(?:[/?]|$)/i;
const HOOK_LABELS = { missing: "hook", stale: "update", current: "guarded", foreign: "guarded" };
const STRICT_NOTE =
  "If you run claude with --strict-mcp-config, use init --standalone-hooks, or every call is refused.";

/** One block for each list of servers, then one for the approvals and one for the hooks. */
export function describePlans(plans: readonly FilePlan[]): string[] {
  const hooked = hookedClients(plans);
  const sections = plans.flatMap((plan) => plan.sections);
  return [
    ...sections.flatMap((plan) => describeSection(plan, hooked.includes(plan.section.client.id))),
    ...describeApprovals(plans),
    ...describeHooks(plans),
  ];
}

/** What is left for the user to do, once these plans have been carried out. */
export function describeNextSteps(plans: readonly FilePlan[]): string[] {
  const sections = plans.flatMap((plan) => plan.sections).filter(({ edit }) => edit);
  const sites = plans.flatMap(({ hooks }) => (hooks && hooks.state !== "current" ? hooks.site : []));
  const clients = new Set([...sections.map(({ section }) => section.client), ...sites].map(({ name }) => name));
  const logins = sections.flatMap(({ moving, own }) =>
    moving
      .filter(({ entry }) => maySignIn(entry))
      .map(
        ({ guardName: name }) =>
          `If ${name} needs a sign-in: agent-guard login ${name} --config ${quotePath(own?.config ?? "")}`,
      ),
  );
  const backups = plans.some(({ edit }) => !edit?.record.created)
    ? ` The originals are in ${statePath("backups")}.`
    : "";
  return [
    `Changed ${plural(plans.length, "file")}.${backups}`,
    ...(clients.size > 0 ? [`Restart ${[...clients].join(", ")}.`] : []),
    ...sites.flatMap(({ trust }) => trust?.advice ?? []),
    ...logins,
    "To check: agent-guard doctor",
    "To go back: agent-guard init --undo",
  ];
}

function describeApprovals(plans: readonly FilePlan[]): string[] {
  const rows = plans.flatMap(({ file, approvals = [] }): PreviewRow[] =>
    approvals.length > 0 ? [["allow", plural(approvals.length, "rule"), file.path]] : [],
  );
  return rows.length > 0 ? [formatBlock("What you have allowed, repeated under the new names", rows, [])] : [];
}

function describeHooks(plans: readonly FilePlan[]): string[] {
  const all = plans.flatMap(({ file, hooks }) => (hooks ? { ...hooks, path: file.path } : []));
  if (all.length === 0) return [];
  const rows = all.map(({ site, state, record, path }): PreviewRow => {
    const config = state === "foreign" ? "as you set them up" : `with the config ${record.launch.config}`;
    return [HOOK_LABELS[state], site.name, `${path}, ${config}`];
  });
  const switchedOff = [...new Set(all.map(({ site }) => site))].flatMap((site) =>
    switchFaults(site).map((fault): PreviewRow => ["off", site.name, fault]),
  );
  const needsEntry = all.some(
    ({ site, state, record }) => site.id === "claude-code" && state === "missing" && record.launch.server,
  );
  return [
    formatBlock(
      "Hooks, which check each client's own tools",
      [...rows, ...switchedOff],
      needsEntry ? [STRICT_NOTE] : [],
    ),
  ];
}

function describeSection(plan: SectionPlan, isHooked: boolean): string[] {
  const { section, guards, moving, staying, edit } = plan;
  const rows = [
    ...guards.flatMap((name) => describeGuard(name, plan)),
    ...(edit && guards.length + moving.length === 0
      ? [["add", edit.move.entryName, "answers the hooks, so that a call starts no process"] as PreviewRow]
      : []),
    ...moving.map((server): PreviewRow => ["move", server.name, describeServer(server)]),
    ...staying.map(
      ({ name, reason }): PreviewRow => [isHooked ? "hooked" : "unguarded", name, `stays, because ${reason}`],
    ),
  ];
  if (rows.length === 0) return [];
  const { file, client, project, isProjectFile } = section;
  const doubtful = staying.filter(({ isDoubtful }) => isDoubtful).map(({ name }) => name);
  const notes = [
    ...(edit ? [...describeEdit(plan, edit), ...cautions(plan, edit)] : []),
    ...(doubtful.length > 0
      ? [`To move ${doubtful.join(", ")} anyway: agent-guard init --from ${quotePath(file.path)}`]
      : []),
  ];
  return [
    formatBlock(`${file.path} (${client.name}${project && !isProjectFile ? `, project ${project}` : ""})`, rows, notes),
  ];
}

function describeGuard(name: string, { faults, moving, edit }: SectionPlan): PreviewRow[] {
  const isOwn = edit?.move.entryName === name && !edit.move.isShared;
  const open = faults.filter(({ entryName, kind }) => entryName === name && !(isOwn && kind === "broken"));
  const rows = open.map(({ kind, text }): PreviewRow => [kind, name, text]);
  if (isOwn && moving.length === 0) return [["update", name, "will run this copy of the guard"], ...rows];
  return rows.length > 0 ? rows : [["guarded", name, "runs Agent Guard already"]];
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
  const isAdded = guards.includes(move.entryName);
  if (moving.length === 0) return [];
  const references = new Set(moving.flatMap(({ forwarded }) => [...forwarded.values()].map(withoutDefault)));
  const remote = moving.filter(({ entry }) => "url" in entry).map(({ guardName }) => fullToolName(guardName, "*"));
  const changed = moving.flatMap(({ name, entry }) =>
    changedSettings(entry, guard).map((key) => `"${key}" of ${name}`),
  );
  return [
    `They go behind ${isAdded ? "the" : "a new"} entry "${move.entryName}", with the config ${config.path}`,
    ...listLine("Proposed as sinks, which sensitive values may not reach", sinks),
    ...listLine("Remote, and so always sinks", remote),
    ...listLine("Only the client can expand these, so they stay in the entry's env", [...references]),
    ...listLine("One entry has one value for all its servers, so these change", changed),
  ];
}

function cautions({ section, guards, moving }: SectionPlan, { move, config, earlier }: SectionEdit): string[] {
  const isNew = !guards.includes(move.entryName);
  const cleartext = moving.filter(({ translated }) => translated.allow_http).map(({ name }) => name);
  const signedIn = moving.filter(({ entry }) => maySignIn(entry)).map(({ name }) => name);
  const literals = moving
    .filter(({ translated }) => JSON.stringify(translated).includes("$${"))
    .map(({ name }) => name);
  return [
    ...listLine("The client does not expand the ${…} in these, so they go on receiving it as written", literals),
    ...listLine("If the client had signed in to these, they have no tools until you run agent-guard login", signedIn),
    ...listLine("Reached over plain http, as before", cleartext),
    isNew &&
      earlier !== undefined &&
      config.before !== undefined &&
      "That config exists: its servers are replaced, and your rules kept.",
    isNew && guards.length > 0 && "The other guard keeps its own config, and the two do not share what they see.",
    isNew &&
      section.site !== undefined &&
      section.project !== undefined &&
      "That config is for these servers alone. The hooks have their own, in every project.",
    isNew && section.isProjectFile && !move.isShared && "The entry holds paths on this machine, so do not commit it.",
    move.isShared && "Commit both files. Whoever clones them needs agent-guard on their PATH.",
    moving.length > 0 &&
      !section.site &&
      "The tools get new names. Check any that you had switched off in the client's own window.",
  ].filter((line) => typeof line === "string");
}
