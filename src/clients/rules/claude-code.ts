import { isHashedName, KEPT_PREFIX_CHARS } from "../../util/exposed-names.js";
import { fullToolName, splitToolName } from "../../util/tool-name.js";
import { CLAUDE, CLAUDE_MANAGED, CLAUDE_SETTINGS, CLAUDE_STATE } from "../folders.js";
import { exposedToolName, keepsItsName } from "../names.js";
import type { Move } from "../record.js";
import { onAllowList, onDeniedEntries, onDeniedServers, onMention, onToolNames, type Prefix } from "./patterns.js";
import { listedIn } from "./read.js";
import { type ClientRules, managedPreferences, type NameRule, type Naming, withoutEntry } from "./rule.js";
import { onHooks } from "./user-hooks.js";

/** Codex and Qwen Code name tools in the same way. */
export const mcpPrefix: Prefix = (server) => `mcp__${server.replace(/[^\w-]/g, "_")}__`;
const onTools = onToolNames(mcpPrefix);

const PLUGINS = `${CLAUDE}/plugins/cache/*/*/*`;
const SETTINGS = [CLAUDE_STATE, ...CLAUDE_SETTINGS];
const PROMPTS = [CLAUDE, ".claude", PLUGINS, ...CLAUDE_MANAGED.map((folder) => `${folder}/.claude`)].flatMap((folder) =>
  ["agents/**/*.md", "commands/**/*.md", "skills/*/SKILL.md"].map((files) => `${folder}/${files}`),
);

export const CLAUDE_CODE_RULES: ClientRules = {
  projects: () => listedIn([CLAUDE_STATE], ["projects"]),
  unreadable: managedPreferences("com.anthropic.claudecode"),
  rules: [
    ...permissionRules(SETTINGS),
    {
      files: SETTINGS,
      keys: [["projects", "{project}", "allowedTools"]],
      effectOn: onTools,
      carry: carryAllowRules,
    },
    {
      files: SETTINGS,
      keys: [
        ["disabledMcpjsonServers"],
        ["projects", "{project}", "disabledMcpjsonServers"],
        ["projects", "{project}", "disabledMcpServers"],
      ],
      effectOn: onDeniedServers,
    },
    { files: SETTINGS, keys: [["deniedMcpServers"]], effectOn: onDeniedEntries },
    { files: SETTINGS, keys: [["allowedMcpServers"], ["strictPluginOnlyCustomization"]], effectOn: onAllowList },
    {
      files: CLAUDE_MANAGED.map((folder) => `${folder}/managed-mcp.json`),
      keys: [["mcpServers"]],
      effectOn: onAllowList,
    },
    { files: [...SETTINGS, ...PROMPTS, `${PLUGINS}/hooks/*.json`], keys: [["hooks"]], effectOn: onHooks(mcpPrefix) },
    {
      files: PROMPTS,
      keys: [["tools"], ["disallowedTools"], ["allowed-tools"], ["disallowed-tools"]],
      effectOn: onTools,
    },
    { files: PROMPTS, keys: [["mcpServers"]], effectOn: onMention },
  ],
};

/** A server in `.mcp.json` runs once the user has approved it. Approving the guard's entry must not start the others. */
export const PROJECT_SERVER_APPROVALS: NameRule = {
  files: SETTINGS,
  keys: [["enabledMcpjsonServers"], ["projects", "{project}", "enabledMcpjsonServers"]],
  effectOn: (list) => ([list].flat().length > 0 ? "possible" : undefined),
  carry: (list, { server, entryName }) => (list.includes(server) ? [entryName] : undefined),
};

export function permissionRules(files: readonly string[]): NameRule[] {
  return [
    { files, keys: ["deny", "ask"].map((list) => ["permissions", list]), effectOn: onTools, carryBack },
    { files, keys: [["permissions", "allow"]], effectOn: onTools, carry: carryAllowRules },
  ];
}

function carryAllowRules(list: readonly string[], naming: Naming): string[] | undefined {
  const rules = list.filter((rule) => onTools(rule, naming)).map((rule) => renamedRule(rule, naming));
  return rules.every((rule) => rule !== undefined) ? rules : undefined;
}

function renamedRule(rule: string, { server, entryName, guardName, siblings = [] }: Naming): string | undefined {
  const prefix = mcpPrefix(server);
  const whole = `${rule}__` === prefix ? `${prefix}*` : rule;
  const [, tool, wildcard] = (whole.startsWith(prefix) && /^([\w-]*)(\*?)$/.exec(whole.slice(prefix.length))) || [];
  if (tool === undefined) return undefined;
  if (!wildcard) return mcpPrefix(entryName) + exposedToolName(guardName, tool);
  // Shortened, a name of "postgres-prod" can begin like those of "postgres".
  const mayBeShared = guardName.length >= KEPT_PREFIX_CHARS && siblings.some((other) => other.startsWith(guardName));
  return mayBeShared || !keepsItsName(guardName, tool)
    ? undefined
    : mcpPrefix(entryName) + fullToolName(guardName, `${tool}*`);
}

function carryBack(list: readonly string[], entryName: string, servers: Move["servers"]): string[] | undefined {
  const entry = mcpPrefix(entryName);
  const restore = (rule: string): string[] | undefined => {
    if (`${rule}__` === entry || rule === `${entry}*`) return servers.map(({ name }) => `${mcpPrefix(name)}*`);
    const { server, tool } = splitToolName(rule.slice(entry.length));
    const moved = rule.startsWith(entry) ? servers.find(({ guardName }) => guardName === server) : undefined;
    return moved && !isHashedName(tool) ? [mcpPrefix(moved.name) + tool] : undefined;
  };
  const rules = list.filter((rule) => onTools(rule, withoutEntry(entryName))).map(restore);
  return rules.every((rule) => rule !== undefined) ? rules.flat() : undefined;
}
