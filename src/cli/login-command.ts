import type { Command } from "commander";
import { addCommand, CONFIG_HELP } from "./declare.js";

const NOTE =
  "Opens the browser named by BROWSER, or the system's. A proxy that is running picks the login up by itself.";

export function addLoginCommand(program: Command): void {
  addCommand(program, "login", "sign in to a remote server", "tracker", "tracker --scope issues:write")
    .argument("<server>", "the server's name in the config")
    .option("--config <file>", CONFIG_HELP)
    .option("--scope <scopes>", "ask for these scopes as well")
    .addHelpText("after", `\n${NOTE}`)
    .action(async (server, options) => (await import("./login.js")).login(server, options));
}
