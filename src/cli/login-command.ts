import type { Command } from "commander";
import type { LoginOptions } from "./login.js";

const EXAMPLES = `
Example:
  agent-guard login tracker                        Sign in to the server named "tracker"
  agent-guard login tracker --scope issues:write   Sign in again, with one more scope

Opens the browser named by BROWSER, or the system's. A proxy that is running picks the login up by itself.`;

export function addLoginCommand(program: Command): void {
  program
    .command("login")
    .description("sign in to a remote server")
    .argument("<server>", "the server's name in the config")
    .option("--config <file>", "the config (default: ./agent-guard.yaml, else the one that init wrote)")
    .option("--scope <scopes>", "ask for these scopes as well")
    .addHelpText("after", EXAMPLES)
    .action(async (server: string, options: LoginOptions) => {
      const { login } = await import("./login.js");
      await login(server, options);
    });
}
