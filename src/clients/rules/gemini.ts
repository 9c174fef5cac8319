import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expandTilde } from "../../config/paths.js";
import { attempt } from "../../util/errors.js";
import { isFolder } from "../../util/files.js";
import { valueAt } from "../client.js";
import { GEMINI, GEMINI_SYSTEM, QWEN, systemFolders } from "../folders.js";
import { findFiles } from "../locations.js";
import { mcpPrefix, permissionRules } from "./claude-code.js";
import { listsServer, namesListedIn, onDeniedServers, onMention, onToolNames, type Prefix } from "./patterns.js";
import { listedIn } from "./read.js";
import { type ClientRules, type Effect, type NameRule, type Naming, strongest } from "./rule.js";
import { onHooks } from "./user-hooks.js";

const prefix: Prefix = (server) => `mcp_${server}_`;
const olderPrefix: Prefix = (server) => `${server}__`;
const onTools = onToolNames(prefix, olderPrefix);

const SETTINGS = [
  ...GEMINI_SYSTEM.map((folder) => `${folder}/*.json`),
  "${GEMINI_CLI_SYSTEM_SETTINGS_PATH}",
  "${GEMINI_CLI_SYSTEM_DEFAULTS_PATH}",
  `${GEMINI}/settings.json`,
  ".gemini/settings.json",
];
const EXTENSIONS = `${GEMINI}/extensions/*`;
const FOLDERS = [GEMINI, ".gemini", EXTENSIONS];

export const GEMINI_RULES: ClientRules = {
  projects: () => [
    ...listedIn([`${GEMINI}/trustedFolders.json`], []),
    ...listedIn([`${GEMINI}/projects.json`], ["projects"]),
  ],
  rules: () => [
    ...serverLists(SETTINGS),
    {
      files: [...SETTINGS, `${EXTENSIONS}/gemini-extension.json`],
      keys: [["tools", "exclude"], ["excludeTools"]],
      effectOn: onExcludedTools,
    },
    {
      files: [...SETTINGS, ...FOLDERS.map((folder) => `${folder}/agents/*.md`)],
      keys: [
        ...["allowed", "core", "confirmationRequired"].map((list) => ["tools", list]),
        ["allowedTools"],
        ["tools"],
      ],
      effectOn: onTools,
    },
    { files: SETTINGS, keys: [["agents", "overrides"]], effectOn: onMention },
    { files: [...SETTINGS, `${EXTENSIONS}/hooks/hooks.json`], keys: [["hooks"]], effectOn: onHooks(prefix) },
    { files: policyFiles(), keys: [["rule"], ["safety_checker"]], effectOn: onPolicies },
    {
      files: [`${GEMINI}/mcp-server-enablement.json`],
      keys: [["*", "enabled"]],
      effectOn: (isOn, naming, [name]) => (isOn === false ? onDeniedServers(name, naming) : undefined),
    },
  ],
};

const QWEN_SETTINGS = [
  ...systemFolders("qwen-code", "QwenCode").map((folder) => `${folder}/*.json`),
  "${QWEN_CODE_SYSTEM_SETTINGS_PATH}",
  "${QWEN_CODE_SYSTEM_DEFAULTS_PATH}",
  `${QWEN}/settings.json`,
  ".qwen/settings.json",
];
const QWEN_PROMPTS = [QWEN, ".qwen", `${QWEN}/extensions/*`].flatMap((folder) =>
  ["agents/*.md", "skills/*/SKILL.md"].map((files) => `${folder}/${files}`),
);

/** Qwen Code began as a fork of Gemini CLI, and has since taken on Claude Code's names and permissions. */
export const QWEN_RULES: ClientRules = {
  projects: () => [...listedIn([`${QWEN}/trustedFolders.json`], []), ...foldersOfQwenChats()],
  rules: [
    ...serverLists(QWEN_SETTINGS),
    ...permissionRules(QWEN_SETTINGS),
    {
      files: [...QWEN_SETTINGS, ...QWEN_PROMPTS],
      keys: [["tools", "*"], ["tools"], ["excludeTools"], ["allowedTools"], ["disallowedTools"]],
      effectOn: onToolNames(mcpPrefix, olderPrefix),
    },
    { files: [...QWEN_SETTINGS, ...QWEN_PROMPTS], keys: [["hooks"]], effectOn: onHooks(mcpPrefix) },
    { files: QWEN_PROMPTS, keys: [["mcpServers"]], effectOn: onMention },
  ],
};

function serverLists(files: readonly string[]): NameRule[] {
  const onAllowed = (list: unknown, { server, entryName }: Naming): Effect =>
    listsServer(list, server) && listsServer(list, entryName) ? undefined : "possible";
  return [
    { files, keys: [["mcp", "excluded"], ["excludeMCPServers"]], effectOn: onDeniedServers },
    {
      files,
      keys: [["mcp", "allowed"], ["allowMCPServers"], ["admin", "mcp", "config"]],
      effectOn: (list, naming) => (namesListedIn(list).length > 0 ? onAllowed(namesListedIn(list), naming) : undefined),
    },
  ];
}

/** A bare name such as `write_file` also excludes any server's tool of that name. */
function onExcludedTools(list: unknown, naming: Naming): Effect {
  const isBare = (name: string): boolean => !/^mcp_|__|^(?:run_shell_command|\w+Tool)$/.test(name);
  return onTools(list, naming) ?? (namesListedIn(list).some(isBare) ? "possible" : undefined);
}

function onPolicies(rules: unknown, naming: Naming): Effect {
  const effects = [rules].flat().map((rule) => {
    const [server, tools = "*"] = [valueAt(rule, ["mcpName"]), valueAt(rule, ["toolName"])];
    if (server === undefined) return onTools(tools, naming);
    return onTools(
      namesListedIn(tools).map((tool) => (server === "*" && tool === "*" ? "*" : prefix(`${server}`) + tool)),
      naming,
    );
  });
  return strongest(effects);
}

function policyFiles(): string[] {
  const named = listedIn(SETTINGS, ["policyPaths"], ["adminPolicyPaths"]).map((path) => expandTilde(path));
  return [
    ...[...GEMINI_SYSTEM, ...FOLDERS].map((folder) => `${folder}/policies/*.toml`),
    ...named.map((path) => (isFolder(path) ? `${path}/*.toml` : path)),
  ];
}

/** It keeps no list of projects, but each chat says where it took place. */
function foldersOfQwenChats(): string[] {
  const chats = new Map(findFiles([`${QWEN}/projects/*/chats/*.jsonl`]).map((file) => [dirname(file), file]));
  return [...chats.values()].flatMap(
    (file) => attempt(() => String(JSON.parse(readFileSync(file, "utf8").split("\n", 1)[0] ?? "").cwd)) ?? [],
  );
}
