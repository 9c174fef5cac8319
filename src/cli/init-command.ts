import { type Command, Option } from "commander";
import { exitWith } from "./declare.js";

const EXAMPLES = `
Examples:
  agent-guard init                          Guard every client found, and this folder's project files
  agent-guard init --from .mcp.json --yes   Guard one file without being asked
  agent-guard init --shared                 Guard this project's servers for everyone who clones it
  agent-guard init --undo --dry-run         Show what undoing would do

Exits 1 if a file could not be handled, if there is nothing to guard, or if the changes were not confirmed.`;

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("put the guard in front of your clients' own tools and MCP servers, or take it away")
    .option("--from <file>", "move the servers of this file only, and install no hooks")
    .option("--no-hooks", "move the MCP servers, and install no hooks")
    .option("--standalone-hooks", "have each hook start a process, so that none needs the guard's MCP entry")
    .addOption(
      new Option("--shared", "guard this project's files with an entry and a config that are fit to commit").conflicts([
        "undo",
        "standaloneHooks",
      ]),
    )
    .option("-y, --yes", "make the changes without asking")
    .option("--dry-run", "show the changes and make none")
    .option("--undo", "put the servers back, and remove the hooks")
    .addHelpText("after", EXAMPLES)
    .action(async (options) => exitWith((await import("./init.js")).init(options)));
}
