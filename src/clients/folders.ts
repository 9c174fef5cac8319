// Where clients keep their settings, as patterns for `findFiles`.

export const CLAUDE = "${CLAUDE_CONFIG_DIR:-~/.claude}";
export const CLAUDE_STATE = "${CLAUDE_CONFIG_DIR:-~}/.claude.json";
export const CODEX = "${CODEX_HOME:-~/.codex}";
export const GEMINI = "${GEMINI_CLI_HOME:-~}/.gemini";
export const QWEN = "${QWEN_HOME:-~/.qwen}";
export const COPILOT = "${COPILOT_HOME:-~/.copilot}";
export const OPENCODE = "${XDG_CONFIG_HOME:-~/.config}/opencode";

export const CLINE = "${CLINE_DIR:-~/.cline}";
export const ZED_SETTINGS = ["${XDG_CONFIG_HOME:-~/.config}/zed/settings.json", "${APPDATA}/Zed/settings.json"];

export const CLAUDE_MANAGED = systemFolders("claude-code", "ClaudeCode", "${ProgramFiles}/ClaudeCode");
export const GEMINI_SYSTEM = systemFolders("gemini-cli", "GeminiCli");

export const CLAUDE_SETTINGS = [
  ...CLAUDE_MANAGED.flatMap((folder) => [`${folder}/managed-settings.json`, `${folder}/managed-settings.d/*.json`]),
  // Its copy of the settings that an organisation keeps on the server.
  `${CLAUDE}/remote-settings.json`,
  `${CLAUDE}/settings.json`,
  ".claude/settings.json",
  ".claude/settings.local.json",
];

/** An administrator's folder on Linux, macOS and Windows. */
export function systemFolders(name: string, macName: string, onWindows = `\${ProgramData}/${name}`): string[] {
  return [`/etc/${name}`, `/Library/Application Support/${macName}`, onWindows];
}
