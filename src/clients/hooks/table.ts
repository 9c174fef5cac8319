import type { ClientFile } from "../client-file.js";
import {
  CLAUDE,
  CLAUDE_MANAGED,
  CLAUDE_SETTINGS,
  CLAUDE_STATE,
  CLINE,
  CODEX,
  COPILOT,
  GEMINI,
  GEMINI_SYSTEM,
  OPENCODE,
} from "../folders.js";
import { isTrustedByCodex } from "./codex-trust.js";
import {
  CLAUDE_CODE_SWITCHES,
  CODEX_SWITCHES,
  COPILOT_SWITCHES,
  GEMINI_SWITCHES,
  type Switch,
  VSCODE_SWITCHES,
} from "./switches.js";

/** Where one client keeps its hooks, and what can switch them off. Paths are patterns, as in `Client`. */
export interface HookSite {
  /** The client's name for `agent-guard hook`. */
  id: string;
  name: string;
  /** Its id in `CLIENTS`. */
  clientId: string;
  /** The client is installed if one of these exists, or if its `program` is on the PATH. */
  signs: readonly string[];
  program?: string;
  /** The folder of the user's hooks. */
  folder: string;
  /** It also runs a script with one of these endings, which leaves room beside the user's own. */
  scriptEndings?: readonly string[];
  /** Whether its hooks can call the guard's entry among its servers, rather than start a process. */
  callsEntry?: boolean;
  /** Set if the user wants its hooks to start a process all the same. */
  isStandalone?: boolean;
  /** Settings that name the only servers which may start. Under one of these, hooks cannot count on the entry. */
  serverLists?: readonly { files: readonly string[]; key: string }[];
  /** Every settings file that may switch hooks off. Relative ones are inside a project. */
  settingsFiles: readonly string[];
  switches: readonly Switch[];
  /** What happens in the client without any hook. */
  blindSpots?: readonly string[];
  /** Set if the client runs a hook only once the user has trusted it. */
  trust?: { advice: string; isGiven: (hookFile: ClientFile) => boolean };
}

const ROWS: readonly (Partial<HookSite> & Pick<HookSite, "id" | "name" | "signs" | "folder">)[] = [
  {
    id: "claude-code",
    name: "Claude Code",
    signs: [CLAUDE, CLAUDE_STATE],
    program: "claude",
    folder: CLAUDE,
    callsEntry: true,
    serverLists: [
      { files: CLAUDE_SETTINGS, key: "allowedMcpServers" },
      { files: CLAUDE_MANAGED.map((folder) => `${folder}/managed-mcp.json`), key: "mcpServers" },
    ],
    settingsFiles: CLAUDE_SETTINGS,
    switches: CLAUDE_CODE_SWITCHES,
  },
  {
    id: "codex",
    name: "Codex",
    signs: [CODEX],
    program: "codex",
    folder: CODEX,
    callsEntry: true,
    serverLists: [{ files: ["/etc/codex/requirements.toml"], key: "mcp_servers" }],
    settingsFiles: ["/etc/codex/*.toml", `${CODEX}/*config.toml`, ".codex/config.toml"],
    switches: CODEX_SWITCHES,
    blindSpots: ["the output of a command that is still running"],
    trust: {
      advice: "Codex skips a new or changed hook until you trust it: start codex, type /hooks, and trust the guard's.",
      isGiven: isTrustedByCodex,
    },
  },
  {
    id: "gemini-cli",
    clientId: "gemini",
    name: "Gemini CLI",
    signs: [GEMINI],
    program: "gemini",
    folder: GEMINI,
    settingsFiles: [
      ...GEMINI_SYSTEM.map((folder) => `${folder}/*.json`),
      `${GEMINI}/settings.json`,
      ".gemini/settings.json",
    ],
    switches: GEMINI_SWITCHES,
  },
  {
    id: "copilot-cli",
    name: "Copilot CLI",
    // Not the folder itself, which VS Code's hooks share.
    signs: ["config.json", "settings.json", "mcp-config.json", "session-state", "hooks/agent-guard.json"].map(
      (name) => `${COPILOT}/${name}`,
    ),
    program: "copilot",
    folder: `${COPILOT}/hooks`,
    settingsFiles: [
      `${COPILOT}/config.json`,
      `${COPILOT}/settings.json`,
      ".github/copilot/settings*.json",
      ".claude/settings.json",
      ".claude/settings.local.json",
    ],
    switches: COPILOT_SWITCHES,
  },
  { id: "opencode", name: "OpenCode", signs: [OPENCODE], program: "opencode", folder: `${OPENCODE}/plugins` },
  {
    id: "cursor",
    name: "Cursor",
    signs: ["~/.cursor"],
    folder: "~/.cursor",
  },
  {
    id: "vscode",
    name: "VS Code",
    signs: ["${APP_DATA}/Code*/User"],
    folder: "~/.copilot/hooks",
    settingsFiles: [
      "${APP_DATA}/Code*/User/settings.json",
      "${APP_DATA}/Code*/User/profiles/*/settings.json",
      ".vscode/settings.json",
    ],
    switches: VSCODE_SWITCHES,
  },
  { id: "windsurf", name: "Windsurf", signs: ["~/.codeium/windsurf"], folder: "~/.codeium/windsurf" },
  {
    id: "cline",
    name: "Cline",
    signs: [CLINE, "${APP_DATA}/*/User/globalStorage/saoudrizwan.claude-dev"],
    folder: `${CLINE}/hooks`,
    scriptEndings: [".sh", ".bash"],
  },
];

export const HOOK_SITES = ROWS.map((row): HookSite => ({ clientId: row.id, settingsFiles: [], switches: [], ...row }));
