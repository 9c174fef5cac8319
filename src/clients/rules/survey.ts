import { dirname, isAbsolute, sep } from "node:path";
import { type KeyPath, matchPaths, valueAt } from "../client.js";
import type { ClientFile } from "../client-file.js";
import { Doubtful, Unmovable } from "../entry.js";
import type { Section } from "../sections.js";
import { PROJECT_SERVER_APPROVALS } from "./claude-code.js";
import { findSettings, readSettings } from "./read.js";
import type { ClientRules, NameRule } from "./rule.js";
import { CLIENT_RULES } from "./table.js";

/** One value in one file, to which a rule applies. */
export interface Setting {
  rule: NameRule;
  file: ClientFile;
  key: KeyPath;
  value: unknown;
  /** Whether the file belongs to a project, and so perhaps to a team. */
  isInProject: boolean;
}

/** What the clients that read a section say about its servers elsewhere. */
export interface RuleSurvey {
  settings: Setting[];
  /** Why there may be rules besides those. */
  gaps: Unmovable[];
}

/** These also read Claude Code's `.mcp.json`. */
const OTHER_READERS = ["copilot-cli", "qwen"];

export function surveyRules(section: Section): RuleSurvey {
  const { client, project, isProjectFile, isNamed } = section;
  const isMcpJson = client.id === "claude-code" && isProjectFile;
  const clients = [client.id, ...(isMcpJson ? OTHER_READERS : [])].flatMap((id) => CLIENT_RULES[id] ?? []);
  const known = projectsOf(...clients);
  const folders =
    project === undefined ? known : withParents([project, ...known.filter((each) => each.startsWith(project + sep))]);
  const rules = [
    ...clients.flatMap(({ rules }) => (typeof rules === "function" ? rules() : rules)),
    ...(isMcpJson ? [PROJECT_SERVER_APPROVALS] : []),
    ...(section.isInPlace ? [sameName(section)] : []),
  ];
  const gaps: Unmovable[] = [];
  const open = (path: string): ClientFile[] => {
    try {
      const file = readSettings(path);
      return [file.path === section.file.path ? section.file : file];
    } catch (error) {
      gaps.push(new Unmovable(`${path} may restrict it, and cannot be read: ${(error as Error).message}`));
      return [];
    }
  };
  const settings = rules.flatMap((rule) =>
    [...pathsOf(rule, section, folders)].flatMap(([path, isInProject]) =>
      open(path).flatMap((file) =>
        keysIn(file, rule, project).map((key) => ({ rule, file, key, value: valueAt(file.root, key), isInProject })),
      ),
    ),
  );
  if (!isNamed) gaps.push(...clients.flatMap((each) => unreadableStores(each, section)));
  return { settings, gaps };
}

/** Each file, and whether it is a project's. */
function pathsOf(
  { files, keys }: NameRule,
  { file, isInPlace }: Section,
  folders: readonly string[],
): Map<string, boolean> {
  // A copy that is kept elsewhere may hold the settings that are known by their key.
  const copy = !isInPlace && keys.every(([first = "*"]) => first !== "*") ? [file.path] : [];
  return new Map([
    ...folders.flatMap((folder) => findSettings(files, folder)).map((path) => [path, true] as const),
    ...[...findSettings(files), ...copy].map((path) => [path, false] as const),
  ]);
}

function keysIn({ root }: ClientFile, { keys }: NameRule, project: string | undefined): KeyPath[] {
  // Claude Code writes a project's folder with forward slashes on every system.
  const projectKey = project?.replaceAll("\\", "/") ?? "*";
  const patterns = keys.map((key) => key.map((part) => (part === "{project}" ? projectKey : part)));
  return patterns.flatMap((pattern) => matchPaths(root, pattern));
}

/** This folder, those in which the clients have been used, and the folders above them, whose settings they also read. */
export function projectsOf(...clients: (ClientRules | undefined)[]): string[] {
  return withParents([process.cwd(), ...clients.flatMap((client) => client?.projects?.() ?? [])].filter(isAbsolute));
}

function withParents(folders: readonly string[]): string[] {
  const all = new Set(folders);
  for (const folder of all) all.add(dirname(folder));
  return [...all];
}

/** A project's server takes the place of the user's of that name, perhaps to narrow it. Behind guards, both would run. */
function sameName({ client, project, file, path }: Section): NameRule {
  const own = valueAt(file.root, path);
  const ofProjects = client.serverKeys.map((key) => key.map((part) => (part === "*" ? "{project}" : part)));
  const seesUserFiles = project !== undefined || client.serverKeys.some((key) => key.includes("*"));
  return {
    files: [...(seesUserFiles ? client.userFiles : []), ...client.projectFiles],
    keys: ofProjects,
    effectOn: (servers, { server }) =>
      servers === own || valueAt(servers, [server]) === undefined ? undefined : "possible",
  };
}

function unreadableStores({ unreadable }: ClientRules, { client, project }: Section): Doubtful[] {
  if (!unreadable || (unreadable.isForUserServers && project !== undefined)) return [];
  const isThere = findSettings(unreadable.files).length > 0;
  return isThere ? [new Doubtful(`only ${client.name} can read ${unreadable.holds}`)] : [];
}
