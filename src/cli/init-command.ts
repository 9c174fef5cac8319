import type { Command } from "commander";
import type { InitOptions } from "./init.js";

const EXAMPLES = `
Examples:
  agent-guard init                          Guard every client found, and this folder's project files
  agent-guard init --from .mcp.json --yes   Guard one file without being asked
  agent-guard init --undo --dry-run         Show what undoing would do

Exits 1 if a file could not be handled, if none lists a server, or if the changes were not confirmed.`;

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("move a client's MCP servers behind the guard, or back")
    .option("--from <file>", "use this client config file instead of searching")
    .option("-y, --yes", "make the changes without asking")
    .option("--dry-run", "show the changes and make none")
    .option("--undo", "put the servers back")
    .addHelpText("after", EXAMPLES)
    .action(async (options: InitOptions) => {
      const { init } = await import("./init.js");
      process.exitCode = await init(options);
    });
}
