import type { Command } from "commander";

/** For the help text. The command reads its own arguments, so that a mistake in them refuses the call too. */
export function addHookCommand(program: Command): void {
  program
    .command("hook")
    .description("judge one event of a client's hooks, read from stdin; the client launches this")
    .argument("<client>", "claude-code, codex, gemini-cli, copilot-cli, opencode, cursor, vscode, windsurf or cline")
    .option("--config <file>", "the config, as an absolute path (default: the one that init wrote, else the defaults)")
    .addHelpText("after", "\nExample:\n  agent-guard hook claude-code < event.json");
}
