// How each client is pointed at the scripted model, run without a terminal, and asked to use its built-in tools.
// `files` are the user's settings before `init`, with `servers` as a map from name to command.
import { trustCodexHooks } from "./codex-trust.js";

const API_KEY = "made-up-key";

const mapServers = (servers, entry) =>
  Object.fromEntries(Object.entries(servers).map(([name, command]) => [name, entry(command)]));
const stdio = ([command, ...args]) => ({ command, args });
const patch = (...lines) => ({
  tool: /^apply_patch$/,
  args: ["*** Begin Patch", ...lines, "*** End Patch\n"].join("\n"),
});
const marked = (mark, text) => text.trimEnd().replace(/^/gm, mark);

export const CLIENTS = {
  claude: {
    name: "Claude Code",
    hookFile: ".claude/settings.json",
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: API_KEY,
      ENABLE_TOOL_SEARCH: "false",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    // One server for every project and one for this project, which gives two guards.
    files: ({ project, servers: { mail, ...others } = {} }) => ({
      ".claude.json": {
        hasCompletedOnboarding: true,
        projects: { [project]: { hasTrustDialogAccepted: true, ...(mail && { mcpServers: { mail: stdio(mail) } }) } },
        ...(mail && { mcpServers: mapServers(others, stdio) }),
      },
    }),
    args: [
      "-p",
      "go",
      "--model",
      "sonnet",
      "--permission-mode",
      "default",
      "--allowedTools",
      "Bash,Read,Write,Edit,mcp__agent-guard,mcp__guard-2",
    ],
    shell: (command) => ({ tool: /^Bash$/, args: { command } }),
    read: (file_path) => ({ tool: /^Read$/, args: { file_path } }),
    write: (file_path, content) => ({ tool: /^Write$/, args: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({ tool: /^Edit$/, args: { file_path, old_string, new_string } }),
  },
  codex: {
    name: "Codex",
    hookFile: ".codex/hooks.json",
    env: () => ({ SCRIPTED_KEY: API_KEY }),
    files: ({ url, project, servers = {} }) => ({
      ".codex/config.toml": [
        'model = "gpt-5.5"',
        'model_provider = "scripted"',
        "check_for_update_on_startup = false",
        'web_search = "disabled"',
        "analytics.enabled = false",
        "features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false }",
        `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "SCRIPTED_KEY" }`,
        `projects."${project}".trust_level = "trusted"`,
        ...Object.entries(servers).flatMap(([name, [command, ...args]]) => [
          `[mcp_servers.${name}]`,
          `command = "${command}"`,
          `args = ${JSON.stringify(args)}`,
          'default_tools_approval_mode = "approve"',
        ]),
        "",
      ].join("\n"),
    }),
    afterInit: trustCodexHooks,
    args: ["exec", "--sandbox", "workspace-write", "go"],
    findTools: { tool: /^tool_search$/, args: { query: "read text file, send email", limit: 20 } },
    shell: (cmd) => ({ tool: /^exec_command$/, args: { cmd, login: false } }),
    read: (path) => CLIENTS.codex.shell(`cat ${path}`),
    write: (path, content) => patch(`*** Add File: ${path}`, marked("+", content)),
    edit: (path, old, replacement) =>
      patch(`*** Update File: ${path}`, "@@", marked("-", old), marked("+", replacement)),
  },
  gemini: {
    name: "Gemini CLI",
    hookFile: ".gemini/settings.json",
    env: (url) => ({ GEMINI_API_KEY: API_KEY, GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" }),
    files: ({ servers }) => ({
      ".gemini/settings.json": {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        tools: { useRipgrep: false },
        ...(servers && { mcpServers: mapServers(servers, stdio) }),
      },
    }),
    args: ["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", "go"],
    shell: (command) => ({ tool: /^run_shell_command$/, args: { command } }),
    read: (file_path) => ({ tool: /^read_file$/, args: { file_path } }),
    write: (file_path, content) => ({ tool: /^write_file$/, args: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({
      tool: /^replace$/,
      args: { file_path, old_string, new_string, instruction: "Edit" },
    }),
  },
  copilot: {
    name: "Copilot CLI",
    hookFile: ".copilot/hooks/agent-guard.json",
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: API_KEY,
      COPILOT_MODEL: "scripted",
    }),
    files: ({ servers = {} }) => ({
      ".copilot/mcp-config.json": {
        mcpServers: mapServers(servers, (command) => ({ type: "local", ...stdio(command), tools: ["*"] })),
      },
    }),
    args: ["-p", "go", "--allow-all-tools", "--allow-all-paths"],
    shell: (command) => ({ tool: /^bash$/, args: { command, description: "Run" } }),
    read: (path) => ({ tool: /^view$/, args: { path } }),
    write: (path, file_text) => ({ tool: /^create$/, args: { path, file_text } }),
    edit: (path, old_str, new_str) => ({ tool: /^edit$/, args: { path, old_str, new_str } }),
  },
  opencode: {
    name: "OpenCode",
    hookFile: ".config/opencode/plugins/agent-guard.js",
    env: () => ({
      ...Object.fromEntries(
        ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"].map((name) => [
          `OPENCODE_DISABLE_${name}`,
          "1",
        ]),
      ),
      npm_config_offline: "true",
    }),
    files: ({ url, servers = {} }) => ({
      ".config/opencode/opencode.json": {
        $schema: "https://opencode.ai/config.json",
        share: "disabled",
        model: "scripted/m",
        enabled_providers: ["scripted"],
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: API_KEY },
            models: { m: {} },
          },
        },
        mcp: mapServers(servers, (command) => ({ type: "local", command })),
      },
    }),
    args: ["run", "--auto", "go"],
    shell: (command) => ({ tool: /^bash$/, args: { command, description: "Run" } }),
    read: (filePath) => ({ tool: /^read$/, args: { filePath } }),
    write: (filePath, content) => ({ tool: /^write$/, args: { filePath, content } }),
    edit: (filePath, oldString, newString) => ({ tool: /^edit$/, args: { filePath, oldString, newString } }),
  },
  // It has no hooks, and so only servers.
  qwen: {
    name: "Qwen Code",
    env: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: API_KEY, OPENAI_MODEL: "scripted" }),
    files: () => ({
      ".qwen/settings.json": {
        security: { auth: { selectedType: "openai" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        tools: { toolSearch: { enabled: false } },
      },
    }),
    read: (file_path) => ({ tool: /^read_file$/, args: { file_path } }),
  },
};
