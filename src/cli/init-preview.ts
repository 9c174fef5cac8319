import { existsSync } from "node:fs";
import { win32 } from "node:path";
import { withoutDefault } from "../clients/env-forwarder.js";
import type { HookPlan } from "../clients/hooks/plan.js";
import type { SectionEdit, SectionPlan } from "../clients/move.js";
import type { FilePlan } from "../clients/plan.js";
import { changedSettings } from "../clients/settings.js";
import { maySignIn } from "../clients/translate.js";
import type { MovingServer } from "../clients/triage.js";
import { printable } from "../util/printable.js";
import { fullToolName } from "../util/tool-name.js";
import { block, quote, type Row, sentence, short } from "./init-layout.js";

// Arguments, variables' values, headers and all of a URL but its host may be secrets, so none is ever shown.

const HOST = /^https?:\/\/(?:[^/]*@)?([\w.-]+)(?::\d+)?(?:[/?]|$)/i;

/** Empty for a file that lists no server and gets no hooks. */
export function describePlan({ file, sections, hooks, approvals = [] }: FilePlan): string {
  const allowed = [...new Set(approvals.map(({ item }) => item))].map(
    (item): Row => ["allow", item, "as before the move"],
  );
  return [
    ...sections.flatMap(describeSection),
    ...(allowed.length > 0 ? [block(short(file.path), allowed, [])] : []),
    ...(hooks ? [describeHooks(file.path, hooks)] : []),
  ].join("\n\n");
}

export function describeNextSteps({ file, sections, hooks, edit }: FilePlan): string {
  const steps = sections.flatMap(({ moving, edit }) => {
    if (!edit || moving.length === 0) return [];
    const config = `--config ${quote(edit.config.path)}`;
    const logins = moving.filter(({ entry }) => maySignIn(entry));
    return [
      `  Test the servers: agent-guard doctor ${config}`,
      ...logins.map(({ guardName }) => `  If ${guardName} needs a sign-in: agent-guard login ${guardName} ${config}`),
    ];
  });
  const client = sections[0]?.section.client ?? hooks?.site;
  const heading = `${file.isNew ? "Wrote" : "Updated"} ${short(file.path)}.${client ? ` Restart ${client.name}.` : ""}`;
  const trust = hooks?.site.trust && hooks.state !== "current" ? [`  ${hooks.site.trust.advice}`] : [];
  const original = edit && !edit.record.created ? [`  The original is in ${short(edit.record.backup)}`] : [];
  return [heading, ...steps, ...trust, ...original].map(printable).join("\n");
}

function describeHooks(path: string, { site, state, events, record }: HookPlan): string {
  const heading = `${short(path)} (${site.name})`;
  const name = events.join(", ") || win32.basename(path);
  if (state === "foreign")
    return block(heading, [["guarded", "hooks", "run Agent Guard already, as you set them up"]], []);
  if (state === "current") return block(heading, [["guarded", name, "runs Agent Guard already"]], []);
  const row: Row =
    state === "stale"
      ? [
          "update",
          name,
          site.isStandalone ? "to start this copy of the guard for each call" : "to run this copy of the guard",
        ]
      : ["hook", name, "checks the client's own tools"];
  return block(
    heading,
    [row],
    [`The hooks follow the config ${short(record.launch.config)}`, ...(site.trust ? [site.trust.advice] : [])],
  );
}

function describeSection(plan: SectionPlan): string[] {
  const { section, guards, moving, staying, edit } = plan;
  const rows = [
    ...guards.flatMap((name) => describeGuard(name, plan)),
    ...(edit && guards.length + moving.length === 0
      ? [["add", edit.move.entryName, "answers the hooks, so that a call starts no process"] as Row]
      : []),
    ...moving.map((server): Row => ["move", server.name, describeServer(server)]),
    ...staying.map(
      ({ name, reason }): Row => [section.site ? "hooked" : "unguarded", name, `stays, because ${reason}`],
    ),
  ];
  if (rows.length === 0) return [];
  const { project, isProjectFile } = section;
  const scope = project && !isProjectFile ? `, project ${short(project)}` : "";
  const heading = `${short(section.file.path)} (${section.client.name}${scope})`;
  return [block(heading, rows, edit ? [...describeEdit(plan, edit), ...cautions(plan, edit)] : [])];
}

function describeGuard(name: string, { faults, edit }: SectionPlan): Row[] {
  const isRepaired = edit?.move.entryName === name && !edit.move.isShared;
  const open = faults.filter(({ entryName, kind }) => entryName === name && !(isRepaired && kind === "broken"));
  return open.length > 0
    ? open.map(({ kind, text }) => [kind, name, text])
    : [["guarded", name, "runs Agent Guard already"]];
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
  if (moving.length === 0) {
    return isAdded
      ? [`"${move.entryName}" names another copy of the guard or a Node that is gone, and will name this one.`]
      : [];
  }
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

function cautions({ section, guards, moving }: SectionPlan, { move, config, earlier }: SectionEdit): string[] {
  const isNew = !guards.includes(move.entryName);
  const cleartext = moving.filter(({ translated }) => translated.allow_http).map(({ name }) => name);
  const literals = moving
    .filter(({ translated }) => JSON.stringify(translated).includes("$${"))
    .map(({ name }) => name);
  return [
    ...sentence("The client does not expand the ${…} in these, so they go on receiving it as written", literals),
    ...sentence("Reached over plain http, as before", cleartext),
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
