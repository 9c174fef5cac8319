import { Command } from "commander";
import { errorCode } from "../util/errors.js";
import { printable } from "../util/printable.js";
import { VERSION } from "../version.js";
import { addInitCommand } from "./init-command.js";
import { addLogCommands } from "./log-commands.js";
import { addProxyCommands } from "./proxy-commands.js";

const program = new Command("agent-guard")
  .description("Checks every call of a coding agent's own tools and MCP servers, and logs it in a hash chain.")
  .version(VERSION)
  .addHelpText("after", "\nExample:\n  agent-guard init && agent-guard doctor && agent-guard tail");

addInitCommand(program);
addProxyCommands(program);
addLogCommands(program);
// What the proxy runs on its worker thread.
program
  .command("judge-thread", { hidden: true })
  .action(async () => (await import("../proxy/thread/worker.js")).serveJobs());

// A reader that leaves early, like `head`, is no error.
process.stdout.on("error", (error) => {
  if (errorCode(error) !== "EPIPE") fail(error);
});
program.parseAsync().catch(fail);

function fail({ message }: Error): void {
  for (const line of message.split("\n")) console.error(printable(line));
  process.exitCode = 1;
}
