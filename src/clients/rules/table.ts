import { fieldsOf } from "../../util/json-value.js";
import { valueAt } from "../client.js";
import { CLINE, CODEX, COPILOT, OPENCODE, systemFolders, ZED_SETTINGS } from "../folders.js";
import { isGuardScript } from "../hooks/recognise.js";
import { CLAUDE_CODE_RULES, mcpPrefix } from "./claude-code.js";
import { GEMINI_RULES, QWEN_RULES } from "./gemini.js";
import {
  namesListedIn,
  onAllowList,
  onDeniedEntries,
  onDeniedServers,
  onMention,
  onPartialEntry,
  onToolNames,
  type Prefix,
} from "./patterns.js";
import { listedIn } from "./read.js";
import type { ClientRules, Effect } from "./rule.js";
import { managedPreferences } from "./rule.js";
import { onHooks } from "./user-hooks.js";

const joinedBy =
  (separator: string): Prefix =>
  (server) =>
    server + separator;

const CODEX_SYSTEM = ["/etc/codex", "${ProgramData}/OpenAI/Codex"];
const CODEX_FILES = [...CODEX_SYSTEM, CODEX, ".codex"].flatMap((folder) =>
  ["*config.toml", "requirements.toml", "agents/*.toml", "hooks.json"].map((files) => `${folder}/${files}`),
);
const CODEX_RULES: ClientRules = {
  projects: () => listedIn([`${CODEX}/config.toml`], ["projects"]),
  unreadable: managedPreferences("com.openai.codex"),
  rules: [
    { files: CODEX_FILES, keys: [["mcp_servers"], ["profiles", "*", "mcp_servers"]], effectOn: onPartialEntry },
    // An allow list in requirements.toml, which knows each server by its command or its URL.
    { files: CODEX_FILES, keys: [["mcp_servers", "*", "identity"]], effectOn: onAllowList },
    { files: CODEX_FILES, keys: [["hooks"]], effectOn: onHooks(mcpPrefix) },
  ],
};

const COPILOT_SETTINGS = [
  ...systemFolders("github-copilot", "GitHubCopilot").map((folder) => `${folder}/**/*.json`),
  "${ProgramFiles}/GitHubCopilot/managed-settings.json",
  ...["config.json", "settings.json", "permissions-config.json", "hooks/*.json"].map((name) => `${COPILOT}/${name}`),
  ".github/copilot/settings*.json",
  ".github/hooks/*.json",
];
const GITHUB_PROMPTS = [COPILOT, ".github"].flatMap((folder) =>
  ["agents/**/*.md", "prompts/*.md", "chatmodes/*.md", "skills/*/SKILL.md"].map((files) => `${folder}/${files}`),
);
const PROMPT_TOOLS = { files: GITHUB_PROMPTS, keys: [["tools"], ["allowed-tools"]], effectOn: onMention };
const COPILOT_RULES: ClientRules = {
  projects: () => listedIn(COPILOT_SETTINGS, ["trustedFolders"], ["trusted_folders"], ["locations"]),
  rules: [
    { files: COPILOT_SETTINGS, keys: [["disabledMcpServers"], ["disabled_mcp_servers"]], effectOn: onDeniedServers },
    { files: COPILOT_SETTINGS, keys: [["deniedMcpServers"]], effectOn: onDeniedEntries },
    { files: COPILOT_SETTINGS, keys: [["allowedMcpServers"]], effectOn: onAllowList },
    { files: COPILOT_SETTINGS, keys: [["permissions"]], effectOn: onMention },
    {
      files: COPILOT_SETTINGS,
      keys: [["locations", "*", "tool_approvals"]],
      effectOn: (list, naming) =>
        onDeniedServers(
          [list].flat().flatMap((item) => valueAt(item, ["serverName"]) ?? []),
          naming,
        ) && "possible",
    },
    { files: COPILOT_SETTINGS, keys: [["hooks"]], effectOn: onHooks(joinedBy("-")) },
    PROMPT_TOOLS,
  ],
};

const OPENCODE_FOLDERS = [...systemFolders("opencode", "opencode"), OPENCODE, "${OPENCODE_CONFIG_DIR}", ".opencode"];
const OPENCODE_FILES = [
  "opencode.json*",
  "${OPENCODE_CONFIG}",
  `${OPENCODE}/config.json`,
  ...OPENCODE_FOLDERS.flatMap((folder) =>
    ["opencode.json", "opencode.jsonc", "agent*/**/*.md", "mode*/*.md"].map((files) => `${folder}/${files}`),
  ),
];
const OPENCODE_RULES: ClientRules = {
  unreadable: {
    files: ["${XDG_DATA_HOME:-~/.local/share}/opencode/opencode*.db"],
    holds: "the list of your projects, whose rules may name it",
    isForUserServers: true,
  },
  rules: [
    { files: OPENCODE_FILES, keys: [["mcp"]], effectOn: onPartialEntry },
    {
      files: OPENCODE_FILES,
      keys: ["tools", "permission"].flatMap((key) => [[key], ["agent", "*", key], ["mode", "*", key]]),
      effectOn: onToolNames(joinedBy("_")),
    },
    {
      files: OPENCODE_FOLDERS.flatMap((folder) => [`${folder}/plugin*/*.js`, `${folder}/plugin*/*.ts`]),
      keys: [[]],
      effectOn: (text) => (/tool\.execute\.before|permission\.ask/.test(`${text}`) ? onOwnScript(text) : undefined),
    },
  ],
};

const CURSOR_FILES = ["cli-config.json", "permissions.json", "hooks.json"].map((name) => `~/.cursor/${name}`);
const CURSOR_RULES: ClientRules = {
  unreadable: { files: ["${APP_DATA}/Cursor/User/globalStorage/state.vscdb"], holds: "which tools you switched off" },
  rules: [
    { files: [...CURSOR_FILES, ".cursor/cli.json"], keys: [["permissions"], ["mcpAllowlist"]], effectOn: onMention },
    { files: ["~/.cursor/projects/*/mcp-disabled.json"], keys: [[]], effectOn: onMention },
    { files: [...CURSOR_FILES, ".cursor/hooks.json"], keys: [["hooks"]], effectOn: onHooks(() => "MCP:") },
  ],
};

const VSCODE_RULES: ClientRules = {
  unreadable: { files: ["${APP_DATA}/Code*/User/globalStorage/state.vscdb"], holds: "which tools you switched off" },
  rules: [{ ...PROMPT_TOOLS, files: [...GITHUB_PROMPTS, "${APP_DATA}/Code*/User/prompts/*.md"] }],
};

const ZED_RULES: ClientRules = {
  rules: [
    {
      files: ZED_SETTINGS,
      keys: [["agent", "profiles", "*", "context_servers"]],
      effectOn: (servers, naming) => onDeniedServers(Object.keys(fieldsOf(servers)), naming),
    },
    {
      files: ZED_SETTINGS,
      keys: [["agent", "tool_permissions", "tools"]],
      effectOn: onToolNames((server) => `mcp:${server}:`),
    },
  ],
};

const GOOSE_RULES: ClientRules = {
  rules: [
    {
      files: ["${XDG_CONFIG_HOME:-~/.config}/goose/permission.yaml", "${APPDATA}/Block/goose/config/permission.yaml"],
      keys: [["user", "*"]],
      effectOn: onToolNames(joinedBy("__")),
    },
  ],
};

// Continue's rules name a tool without its server. Built-in tools begin with a capital, so any other may be a server's.
const CONTINUE_RULES: ClientRules = {
  rules: [
    {
      files: ["~/.continue/permissions.yaml"],
      keys: [["*"]],
      effectOn: (list) => (namesListedIn(list).some((name) => /^[a-z]/.test(name)) ? "possible" : undefined),
    },
  ],
};

const WINDSURF_RULES: ClientRules = {
  rules: [
    {
      files: ["~/.codeium/windsurf/hooks.json", ".windsurf/hooks.json", "/etc/windsurf/hooks.json"],
      keys: [["hooks"]],
      effectOn: onHooks(joinedBy("_")),
    },
  ],
};

const CLINE_RULES: ClientRules = {
  rules: [
    {
      files: [CLINE, ".cline", ".clinerules"].map((folder) => `${folder}/hooks/PreToolUse*`),
      keys: [[]],
      effectOn: onOwnScript,
    },
  ],
};

/** By the client's id. */
export const CLIENT_RULES: Readonly<Record<string, ClientRules>> = {
  "claude-code": CLAUDE_CODE_RULES,
  codex: CODEX_RULES,
  gemini: GEMINI_RULES,
  qwen: QWEN_RULES,
  "copilot-cli": COPILOT_RULES,
  opencode: OPENCODE_RULES,
  cursor: CURSOR_RULES,
  vscode: VSCODE_RULES,
  windsurf: WINDSURF_RULES,
  cline: CLINE_RULES,
  zed: ZED_RULES,
  goose: GOOSE_RULES,
  continue: CONTINUE_RULES,
};

/** A script of the user's that sees every call may go by the tool's name. */
function onOwnScript(text: unknown): Effect {
  return isGuardScript(String(text)) ? undefined : "possible";
}
