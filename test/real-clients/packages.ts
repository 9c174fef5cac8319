/** Each client's package, and its program inside `node_modules`. No install script is run, so it is named directly. */
export const PACKAGES = {
  claude: {
    name: "@anthropic-ai/claude-code",
    version: "2.1.358",
    program: "@anthropic-ai/claude-code-linux-x64/claude",
  },
  codex: {
    name: "@openai/codex",
    version: "0.177.4",
    program: "@openai/codex-linux-x64/vendor/x86_64-unknown-linux-musl/bin/codex",
  },
  gemini: { name: "@google/gemini-cli", version: "0.72.0", program: ".bin/gemini" },
  copilot: { name: "@github/copilot", version: "1.0.102", program: "@github/copilot-linux-x64/copilot" },
  opencode: { name: "opencode-ai", version: "1.19.5", program: "opencode-linux-x64/bin/opencode" },
  qwen: { name: "@qwen-code/qwen-code", version: "0.24.4", program: ".bin/qwen" },
};

export const programOf = (client) =>
  `${process.env.CLIENTS_DIR}/pkgs/${client}/node_modules/${PACKAGES[client].program}`;
