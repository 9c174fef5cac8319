import { Command } from "commander";
import { printable } from "../util/printable.js";
import { VERSION } from "../version.js";
import { addHookCommand } from "./hook-command.js";
import { addInitCommand } from "./init-command.js";
import { addLogCommands } from "./log-commands.js";
import { addLoginCommand } from "./login-command.js";
import { addProxyCommands } from "./proxy-commands.js";

const program = new Command("agent-guard")
  .description("A security proxy for MCP: it checks every call and result, and logs them in a hash chain.")
  .version(VERSION)
  .addHelpText("after", "\nExample:\n  agent-guard init && agent-guard doctor && agent-guard tail");

addInitCommand(program);
addProxyCommands(program);
addHookCommand(program);
addLoginCommand(program);
addLogCommands(program);
// What the proxy runs on its worker thread.
program
  .command("judge-thread", { hidden: true })
  .action(async () => (await import("../proxy/thread/worker.js")).serveJobs());

program.parseAsync().catch(({ message }: Error) => {
  for (const line of message.split("\n")) console.error(printable(line));
  process.exitCode = 1;
});
