import type { Client } from "./client.js";
import { CLAUDE_CODE_RULES, CODEX_RULES, GEMINI_RULES, GOOSE_RULES, ZED_RULES } from "./name-rules.js";

const BRACED = /\$\{[^}]+\}/;
const MCP_SERVERS = [["mcpServers"]];
const CLINE_EXTENSION = "User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json";
const CONTINUE_BLOCKS = ["yaml", "yml", "json"].map((ending) => `.continue/mcpServers/*.${ending}`);

/** The fallback for a file that has the common shape but belongs to no known client. */
export const UNKNOWN_CLIENT: Client = {
  id: "client",
  name: "your client",
  userFiles: [],
  projectFiles: [],
  serverKeys: MCP_SERVERS,
  // This may match too much: a reference that the client does not expand reaches the server unchanged.
  variable: /\$\{[^}]+\}|\$[A-Z_][A-Z\d_]+\b/,
  inheritsEnv: true,
};

export const CLIENTS: readonly Client[] = [
  {
    id: "claude-desktop",
    name: "Claude Desktop",
    userFiles: [
      "${APP_DATA}/Claude/claude_desktop_config.json",
      "${LOCALAPPDATA}/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
    ],
    projectFiles: [],
    serverKeys: MCP_SERVERS,
    signature: /"globalShortcut"/,
    inheritsEnv: false,
  },
  {
    id: "claude-code",
    name: "Claude Code",
    userFiles: ["${CLAUDE_CONFIG_DIR:-~}/.claude.json"],
    projectFiles: [".mcp.json"],
    serverKeys: [["mcpServers"], ["projects", "*", "mcpServers"]],
    signature: /"(?:projects|numStartups|headersHelper)"/,
    variable: BRACED,
    inheritsEnv: true,
    entry: () => ({ type: "stdio" }),
    defaultTimeouts: { timeout: 100_000_000 },
    nameRules: CLAUDE_CODE_RULES,
  },
  {
    id: "cursor",
    name: "Cursor",
    userFiles: ["~/.cursor/mcp.json"],
    projectFiles: [".cursor/mcp.json"],
    serverKeys: MCP_SERVERS,
    signature: /\$\{(?:workspaceFolder|userHome)/,
    variable: BRACED,
    inheritsEnv: true,
  },
  {
    id: "vscode",
    name: "VS Code",
    userFiles: [
      "${APP_DATA}/Code*/User/mcp.json",
      "${APP_DATA}/Code*/User/profiles/*/mcp.json",
      "${APP_DATA}/Code*/User/settings.json",
    ],
    projectFiles: [".vscode/mcp.json", ".vscode/settings.json"],
    serverKeys: [["servers"], ["mcp", "servers"]],
    variable: BRACED,
    inheritsEnv: true,
    entry: () => ({ type: "stdio" }),
    quirks: ["expands-tilde", "appends-path"],
  },
  {
    id: "windsurf",
    name: "Windsurf",
    userFiles: ["~/.codeium/windsurf/mcp_config.json"],
    projectFiles: [],
    serverKeys: MCP_SERVERS,
    signature: /"serverUrl"|\$\{file:/,
    variable: BRACED,
    inheritsEnv: true,
  },
  {
    id: "cline",
    name: "Cline",
    userFiles: [
      "~/.cline/data/settings/cline_mcp_settings.json",
      "~/.cline/mcp.json",
      `\${APP_DATA}/*/${CLINE_EXTENSION}`,
    ],
    projectFiles: [".cline/mcp.json"],
    serverKeys: MCP_SERVERS,
    signature: /"(?:autoApprove|transportType|streamableHttp)"/,
    variable: /\$\{env:[^}]+\}/,
    inheritsEnv: true,
    // Without a timeout, Cline gives a server three seconds to start.
    entry: () => ({ timeout: 60 }),
    defaultTimeouts: { timeout: 60 },
  },
  {
    id: "zed",
    name: "Zed",
    userFiles: ["${XDG_CONFIG_HOME:-~/.config}/zed/settings.json", "${APPDATA}/Zed/settings.json"],
    projectFiles: [".zed/settings.json"],
    serverKeys: [["context_servers"]],
    inheritsEnv: true,
    defaultTimeouts: { timeout: 60 },
    nameRules: ZED_RULES,
  },
  {
    id: "gemini",
    name: "Gemini CLI",
    userFiles: ["${GEMINI_CLI_HOME:-~}/.gemini/settings.json"],
    projectFiles: [".gemini/settings.json"],
    serverKeys: MCP_SERVERS,
    signature: /"(?:httpUrl|trust|includeTools|excludeTools|contextFileName|selectedAuthType|selectedType)"/,
    variable: process.platform === "win32" ? /\$\{[^}]+\}|\$[A-Za-z_]\w*|%\w+%/ : /\$\{[^}]+\}|\$[A-Za-z_]\w*/,
    inheritsEnv: true,
    defaultTimeouts: { timeout: 600_000 },
    quirks: ["empties-unset-env"],
    nameRules: GEMINI_RULES,
  },
  {
    id: "codex",
    name: "Codex",
    userFiles: ["${CODEX_HOME:-~/.codex}/config.toml"],
    projectFiles: [".codex/config.toml"],
    serverKeys: [["mcp_servers"]],
    inheritsEnv: false,
    // Codex drops a server that has not listed its tools by then, and the guard waits for its slowest one.
    entry: () => ({ startup_timeout_sec: 15 }),
    defaultTimeouts: { tool_timeout_sec: 300 },
    nameRules: CODEX_RULES,
  },
  {
    id: "goose",
    name: "Goose",
    userFiles: ["${XDG_CONFIG_HOME:-~/.config}/goose/config.yaml", "${APPDATA}/Block/goose/config/config.yaml"],
    projectFiles: [],
    serverKeys: [["extensions"]],
    // Goose does pass its environment on, but the guard's also holds every server's `env_keys`.
    inheritsEnv: false,
    launchKeys: { command: "cmd", env: "envs", passThrough: "env_keys" },
    entry: (name) => ({ name, type: "stdio", enabled: true, description: "MCP servers behind Agent Guard" }),
    defaultTimeouts: { timeout: 300 },
    nameRules: GOOSE_RULES,
  },
  {
    id: "continue",
    name: "Continue",
    userFiles: ["~/.continue/config.yaml", ...CONTINUE_BLOCKS.map((pattern) => `~/${pattern}`)],
    projectFiles: CONTINUE_BLOCKS,
    serverKeys: MCP_SERVERS,
    signature: /^mcpServers:/m,
    variable: /\$\{\{[^}]+\}\}|\$\{[^}]+\}/,
    inheritsEnv: false,
    defaultTimeouts: { connectionTimeout: 20_000 },
  },
];
