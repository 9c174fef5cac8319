import type { Command } from "commander";
import { addCommand, CONFIG_HELP, exitWith, wholeNumber } from "./declare.js";

/** Declares the commands that read the audit log. Each is loaded only when it runs. */
export function addLogCommands(program: Command): void {
  const add = (name: string, description: string, ...examples: string[]): Command =>
    addCommand(program, name, description, ...examples)
      .option("--log <file>", "the audit log (default: audit.path of the config, else ~/.agent-guard/audit.log)")
      .option("--config <file>", CONFIG_HELP);

  const tailExamples = ["--verdict blocked,warned", "--no-follow -n 50 --tool 'fs__*'"];
  addFilters(add("tail", "show the latest records and follow the log", ...tailExamples))
    .option("-n, --lines <count>", "how many records to show first (default: 20; all with --no-follow)", wholeNumber(0))
    .option("-f, --follow", "keep showing new records", true)
    .option("--no-follow", "exit at the end of the log")
    .option("--json", "print each record as a line of JSON")
    .action(async (options) => (await import("./tail.js")).tail(options));

  const reportExamples = ["--since 12h --access write", "--html report.html", "--run-id build-41 --fail-on blocked"];
  addFilters(add("report", "summarise what the agent touched, and what was stopped", ...reportExamples))
    .option("--json", "print everything in full, as JSON")
    .option("--html <file>", "write a self-contained web page")
    .option(
      "--fail-on <verdicts>",
      "exit 1 on a block or on these verdicts, and 2 if the log is missing or not intact",
      collectVerdicts,
    )
    .action(async (options) => exitWith((await import("./report.js")).report(options)));

  add("verify", "check the log's hash chain (exit 0 intact, 1 broken, 2 nothing to check)", "--anchor anchors.txt")
    .option("--anchor <anchor>", 'a line from "agent-guard anchor", or a file that ends with one')
    .action(async (options) => exitWith((await import("./verify.js")).verify(options)));

  add(
    "anchor",
    "print one line that vouches for the log so far, to keep elsewhere",
    ">> /mnt/backup/anchors.txt",
  ).action(async (options) => exitWith((await import("./verify.js")).anchor(options)));

  add(
    "export",
    "send the log to an OpenTelemetry collector, from where it last stopped",
    "--otlp http://localhost:4318",
  )
    .option("--otlp [url]", "the collector's OTLP/HTTP address (default: OTEL_EXPORTER_OTLP_ENDPOINT)")
    .option("--no-follow", "exit at the end of the log")
    .option("--since <when>", "leave out records from before an age (30m, 12h, 7d) or a time (2027-01-31T09:30)")
    .action(async (options) => exitWith((await import("./export.js")).exportCommand(options)));
}

function addFilters(command: Command): Command {
  return command
    .option("--verdict <verdicts>", "only allowed, warned, blocked or error; commas join several", collectVerdicts)
    .option("--tool <patterns>", "only these tools, such as fs__* or shell__run", collect)
    .option("--server <patterns>", "only these servers", collect)
    .option("--client <patterns>", "only these clients, such as claude-code", collect)
    .option(
      "--path <glob>",
      "only calls on these paths, such as 'src/**/*.ts'; repeat it for several",
      // Not split, since a comma may be part of a name or of `{a,b}`.
      (glob, earlier: string[] = []) => [...earlier, glob],
    )
    .option("--access <kind>", "only calls that read, or that write, a path: read or write")
    .option("--host <patterns>", "only calls to these hosts, such as '*.example.com'", collect)
    .option("--run, --run-id <id>", "only this run id")
    .option("--session-id, --session <id>", "only this session (its first 8 characters will do)")
    .option("--call, --call-id <id>", "only this call")
    .option("--since <when>", "only from an age (30m, 12h, 7d) or a time (2027-01-31T09:30) on");
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").map((item) => item.trim())];
}

function collectVerdicts(value: string, earlier: string[] | undefined): string[] {
  return collect(value.toLowerCase(), earlier);
}
