import { type Command, Option } from "commander";
import { addCommand, CONFIG_HELP, exitWith, wholeNumber } from "./declare.js";

const RUN_ID_HELP = "recorded as parent_run_id (default: AGENT_GUARD_RUN_ID)";
const LOGIN_NOTE =
  "Opens the browser named by BROWSER, or the system's. A proxy that is running picks the login up by itself.";
const LOG_HELP = "the audit log (default: audit.path of the config)";

/** Declares the commands that run, question and halt the guard. Each is loaded only when it runs. */
export function addProxyCommands(program: Command): void {
  const add = addCommand.bind(undefined, program);

  add("run", "be the proxy; your MCP client launches this", "--config /path/to/agent-guard.yaml")
    .option("--config <file>", "the config", "agent-guard.yaml")
    .option("--run-id <id>", RUN_ID_HELP)
    .option("--log <file>", LOG_HELP)
    .action(async (options) => exitWith((await import("./run.js")).run(options)));

  add("serve", "be the proxy over HTTP, for clients that hold its token", "--config agent-guard.yaml")
    .option("--config <file>", CONFIG_HELP)
    .option("--port <number>", "0 takes any free one", wholeNumber(0, 65_535), 7428)
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--allow-host <name...>", "a name that Host or Origin may hold, such as a tunnel's")
    .option("--max-sessions <number>", "each session has servers of its own", wholeNumber(1, 1000), 64)
    .option(
      "--idle-seconds <number>",
      "a session ends after this long without a request",
      wholeNumber(1, 604_800),
      1800,
    )
    .option("--run-id <id>", RUN_ID_HELP)
    .option("--log <file>", LOG_HELP)
    .action(async (options) => exitWith((await import("./serve.js")).serve(options)));

  add("doctor", "show what is guarded in each client, and try each server (exit 1 on a fault)", "")
    .option("--config <file>", "the config (default: ./agent-guard.yaml, else all that init wrote)")
    .action(async (options) => exitWith((await import("./doctor.js")).doctor(options)));

  add(
    "check",
    "print the effective config, or explain a call's verdict (exit 1 if it would be stopped)",
    "",
    `shell__run '{"command": "rm -rf build"}'`,
    "--cases cases.yaml",
  )
    .argument("[tool]", "a tool, as server__tool")
    .argument("[json]", "its arguments, or - to read them from standard input", "{}")
    .option("--cases <file>", "run a file of calls and expected verdicts (exit 1 if one differs)")
    .option("--config <file>", CONFIG_HELP)
    .action(async (tool, json, options) => exitWith((await import("./check.js")).check(tool, json, options)));

  add("allow", "show a stopped call, and let it through once", "3f9a01bc77de", "3f9a01bc77de --always")
    .argument("<call-id>", "the id that the refusal gives")
    .option("--always", "write the narrowest exception into the config instead")
    .option("-y, --yes", "skip the question; a terminal is still needed")
    .action(async (id, options) => exitWith((await import("./allow.js")).allow(id, options)));

  add(
    "approve",
    "answer waiting questions, and accept changed tools or a project's policy",
    "",
    "3f9a01bc --answer once",
  )
    .argument("[id]", 'only this question, this changed server__tool, or "project"')
    .option("--list", "show what waits, and answer nothing")
    .addOption(new Option("--answer <answer>", "answer without being asked").choices(["once", "run", "deny"]))
    .addOption(new Option("-y, --yes", "the same as --answer once").implies({ answer: "once" }))
    .action(async (id, options) => exitWith((await import("./approve.js")).approve(id, options)));

  add("kill", "halt every call, at once and in any mode", "")
    .option("--config <file>", "halt only the proxies that use this config")
    .action(async (options) => (await import("./kill.js")).kill(options));

  add("resume", "undo kill", "")
    .option("--config <file>", "release the proxies that use this config")
    .action(async (options) => (await import("./kill.js")).resume(options));

  // Only its help. The command reads its own arguments, so that a mistake in them refuses the call too.
  add(
    "hook",
    "judge one event of a client's hooks, read from stdin; the client launches this",
    "claude-code < event.json",
  )
    .argument("<client>", "claude-code, codex, gemini-cli, copilot-cli, opencode, cursor, vscode, windsurf or cline")
    .option("--config <file>", "the config, as an absolute path (default: the one that init wrote, else the defaults)");

  add("login", "sign in to a remote server", "tracker", "tracker --scope issues:write")
    .argument("<server>", "the server's name in the config")
    .option("--config <file>", CONFIG_HELP)
    .option("--scope <scopes>", "ask for these scopes as well")
    .addHelpText("after", `\n${LOGIN_NOTE}`)
    .action(async (server, options) => (await import("./login.js")).login(server, options));
}
