// How a user of each client restricts two servers. `git` has a rule outside its entry that denies `push`. `notes` has
// only what can move with it, and an argument and a variable that the client may expand. `runs` is what is left.

const stdio = ([command, ...args], more = {}) => ({ command, args, ...more });
const withVariables = (command, reference) => stdio([...command, reference], { env: { GIVEN: reference } });
const toml = (name, [command, ...args], lines) =>
  `[mcp_servers.${name}]\ncommand = "${command}"\nargs = ${JSON.stringify(args)}\n${lines.join("\n")}\n`;

export const RESTRICTIONS = {
  claude: {
    args: ["-p", "go", "--model", "sonnet", "--permission-mode", "default"],
    files: ({ git, notes }) => ({
      ".claude.json": { mcpServers: { git: stdio(git), notes: withVariables(notes, "${COLOUR}") } },
      ".claude/settings.json": { permissions: { allow: ["mcp__git", "mcp__notes__note_read"] } },
      "app/.claude/settings.local.json": {
        permissions: { allow: ["mcp__notes__note_w*"], deny: ["mcp__git__git_p*"] },
      },
    }),
    runs: ["git_log", "note_read", "note_write"],
  },
  codex: {
    files: ({ git, notes }) => ({
      ".codex/config.toml":
        toml("git", git, ['default_tools_approval_mode = "approve"']) +
        toml("notes", notes, [
          'env_vars = ["COLOUR"]',
          'default_tools_approval_mode = "approve"',
          'disabled_tools = ["note_erase"]',
          'tools.note_write.approval_mode = "prompt"',
        ]),
      "app/.codex/config.toml": '[mcp_servers.git]\ndisabled_tools = ["git_push"]\n',
    }),
    runs: ["git_log", "note_read"],
  },
  gemini: {
    args: ["-m", "gemini-2.5-pro", "-p", "go"],
    files: ({ git, notes }) => ({
      ".gemini/settings.json": {
        mcpServers: {
          git: stdio(git, { trust: true }),
          notes: { ...withVariables(notes, "$COLOUR"), trust: true, excludeTools: ["note_erase"] },
        },
      },
      ".gemini/policies/git.toml":
        '[[rule]]\nmcpName = "git"\ntoolName = "git_push"\ndecision = "deny"\npriority = 900\n',
    }),
    runs: ["git_log", "note_read", "note_write"],
  },
  copilot: {
    files: ({ git, notes }) => ({
      ".copilot/mcp-config.json": {
        mcpServers: {
          git: stdio(git, { type: "local", tools: ["*"] }),
          notes: { ...withVariables(notes, "${COLOUR}"), type: "local", tools: ["note_read", "note_write"] },
        },
      },
      ".copilot/settings.json": { disabledMcpServers: ["git"] },
    }),
    runs: ["note_read", "note_write"],
  },
  opencode: {
    files: ({ git, notes }) => ({
      ".config/opencode/opencode.json": {
        mcp: {
          git: { type: "local", command: git },
          notes: { type: "local", command: [...notes, "{env:COLOUR}"], environment: { GIVEN: "{env:COLOUR}" } },
        },
      },
      "app/opencode.json": { permission: { "git_git_p*": "deny" } },
    }),
    runs: ["git_log", "note_read", "note_write", "note_erase"],
  },
  qwen: {
    args: ["--approval-mode", "default", "-p", "go"],
    files: ({ git, notes }) => ({
      ".qwen/settings.json": {
        mcpServers: { git: stdio(git), notes: { ...withVariables(notes, "$COLOUR"), excludeTools: ["note_erase"] } },
        permissions: { allow: ["mcp__git", "mcp__notes"], deny: ["mcp__git__git_push"] },
      },
    }),
    runs: ["git_log", "note_read", "note_write"],
  },
};
