import { isFields, type NameRule, valueAt } from "./client.js";

const CLAUDE_SETTINGS = [
  "${CLAUDE_CONFIG_DIR:-~/.claude}/settings.json",
  ".claude/settings.json",
  ".claude/settings.local.json",
];
const GEMINI_SETTINGS = ["${GEMINI_CLI_HOME:-~}/.gemini/settings.json", ".gemini/settings.json"];
const ZED_SETTINGS = ["${XDG_CONFIG_HOME:-~/.config}/zed/settings.json", "${APPDATA}/Zed/settings.json"];

export const CLAUDE_CODE_RULES: readonly NameRule[] = [
  {
    files: ["${CLAUDE_CONFIG_DIR:-~}/.claude.json", ...CLAUDE_SETTINGS],
    keys: [
      ["disabledMcpjsonServers"],
      ["projects", "{project}", "disabledMcpjsonServers"],
      ["projects", "{project}", "disabledMcpServers"],
    ],
    restricts: isListed,
  },
  {
    files: CLAUDE_SETTINGS,
    keys: [["permissions", "deny"], ["permissions", "ask"], ["hooks"]],
    restricts: (value, server) =>
      ["__", '"', "|", ".*", "*"].some((end) => mentions(value, `mcp__${server.replace(/[^\w-]/g, "_")}${end}`)),
  },
];

export const GEMINI_RULES: readonly NameRule[] = [
  { files: GEMINI_SETTINGS, keys: [["mcp", "excluded"], ["excludeMCPServers"]], restricts: isListed },
  // The guard's entry is not on the list, so whatever moved behind it would not start.
  {
    files: GEMINI_SETTINGS,
    keys: [["mcp", "allowed"], ["allowMCPServers"]],
    restricts: (list, server) =>
      Array.isArray(list) && list.length > 0 && !(isListed(list, server) && isListed(list, "agent-guard")),
  },
  {
    files: GEMINI_SETTINGS,
    keys: [["tools", "exclude"], ["excludeTools"], ["hooks"]],
    restricts: (value, server) => mentions(value, `mcp_${server}_`) || mentions(value, `"${server}__`),
  },
  {
    files: ["${GEMINI_CLI_HOME:-~}/.gemini/mcp-server-enablement.json"],
    keys: [[]],
    restricts: (states, server) => valueAt(states, [server.toLowerCase().trim(), "enabled"]) === false,
  },
];

// Codex merges its files key by key, so a project can adjust a server that the user's file defines.
export const CODEX_RULES: readonly NameRule[] = [
  {
    files: ["${CODEX_HOME:-~/.codex}/config.toml", ".codex/config.toml"],
    keys: [["mcp_servers"]],
    restricts: (servers, server) => {
      const entry = valueAt(servers, [server]);
      return isFields(entry) && !entry.command && !entry.url;
    },
  },
];

export const ZED_RULES: readonly NameRule[] = [
  {
    files: ZED_SETTINGS,
    keys: [["agent", "profiles", "*", "context_servers"]],
    restricts: (servers, server) => valueAt(servers, [server]) !== undefined,
  },
  {
    files: ZED_SETTINGS,
    keys: [["agent", "tool_permissions", "tools"]],
    restricts: (tools, server) =>
      isFields(tools) &&
      Object.entries(tools).some(
        ([tool, rule]) => tool.startsWith(`mcp:${server}:`) && valueAt(rule, ["default"]) !== "allow",
      ),
  },
];

export const GOOSE_RULES: readonly NameRule[] = [
  {
    files: ["${XDG_CONFIG_HOME:-~/.config}/goose/permission.yaml", "${APPDATA}/Block/goose/config/permission.yaml"],
    keys: [
      ["user", "never_allow"],
      ["user", "ask_before"],
    ],
    restricts: (tools, server) => mentions(tools, `"${server}__`),
  },
];

function isListed(list: unknown, server: string): boolean {
  return Array.isArray(list) && list.some((name) => String(name).toLowerCase() === server.toLowerCase());
}

function mentions(value: unknown, text: string): boolean {
  return JSON.stringify(value).includes(text);
}
