import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { commandLine } from "../../src/hooks/command-line.js";
import { HOOK_CLIENTS } from "../../src/hooks/table.js";
import { CLI } from "../support/guard.js";
import { HookBox, KEY } from "./support.js";

const isRefusal = ({ status, stdout }) => status === 2 || /"deny"|"cancel":true|"error"/.test(stdout);
const list = { command: "ls" };

it.each(HOOK_CLIENTS.map(({ id }) => id))("%s refuses an event that is not JSON", (client) => {
  const reply = new HookBox().hook(client, '{"tool_name":');
  expect(isRefusal(reply)).toBe(true);
  expect(reply.stdout + reply.stderr).toMatch(/not a JSON object.*agent-guard doctor/s);
});

it("refuses a bad event, bad arguments, a bad config and a log or state that cannot be written", () => {
  const box = new HookBox();
  const [call] = box.events("Bash", list);
  const why = (event, ...args) => {
    const reply = box.hook("claude-code", event, args);
    return isRefusal(reply) ? reply.stdout + reply.stderr : "passed";
  };
  expect(why(`\ufeff${JSON.stringify(call)}\r\n`)).toBe("passed");
  expect(why("")).toContain("not a JSON object");
  expect(why({ ...call, tool_name: 7 })).toContain("names no tool");
  expect(why({ ...call, tool_input: undefined })).toContain("no input");
  expect(why(call, "--confg")).toContain("--confg");
  expect(why(call, "--config", "agent-guard.yaml")).toContain("absolute path");
  expect(why(call, "--config", box.path("gone.yaml"))).toContain("There is no config");
  expect(box.hook("clod", call)).toMatchObject({ status: 2, stderr: expect.stringContaining("Choose from") });

  box.policy("mode: lax");
  expect(why(call)).toMatch(/claude-code.yaml:1: mode must be/);
  expect(box.hook("claude-code", { hook_event_name: "SessionStart" }).json.systemMessage).toContain("mode must be");
  box.policy(`audit: { path: ${JSON.stringify(`${box.write("file", "")}/audit.log`)} }`);
  expect(why(call)).toContain("Cannot write the audit log");

  const full = new HookBox();
  full.write(".agent-guard/sessions", "");
  expect(full.before("Bash", list).permissionDecisionReason).toContain("cannot write");
});

it("scans an unknown event or tool as text", () => {
  const box = new HookBox();
  expect(box.hook("claude-code", { hook_event_name: "New", text: "rm -rf /" })).toMatchObject({
    status: 0,
    stdout: "",
  });
  expect(box.hook("claude-code", { hook_event_name: "New", text: KEY }).stderr).toContain("secret_in_args");
  expect(box.before("constructor", { command: "rm -rf /" })).toEqual({});
  expect(box.before("Novel", { text: KEY }).permissionDecision).toBe("deny");
});

it("masks a result of many megabytes whole", () => {
  const stdout = `${"line of ordinary output\n".repeat(200_000)}TOKEN=${KEY}\nend`;
  const { json } = new HookBox().ran("Bash", list, { stdout });
  expect(json.hookSpecificOutput.updatedToolOutput.stdout.slice(-60)).toMatch(/output\nTOKEN=\[REDACTED:.*\]\nend$/);
});

const hasPowerShell = spawnSync("pwsh", ["-Version"]).status === 0;

describe.each([
  ["linux", "sh", ["-c"], process.platform !== "win32"],
  ["win32", "pwsh", ["-NoProfile", "-Command"], hasPowerShell],
])("the command line for %s", (platform, shell, flags, canRun) => {
  const run = (box, id, launch, event) => {
    const client = HOOK_CLIENTS.find((one) => one.id === id);
    const line = commandLine(client, { node: process.execPath, script: CLI, platform, ...launch });
    const env = { ...box.env, NODE_OPTIONS: "--require ./from-the-project.js" };
    return spawnSync(shell, [...flags, line], { input: JSON.stringify(event), env, encoding: "utf8" });
  };

  it.runIf(canRun)("passes the guard's own answer on, whatever NODE_OPTIONS says", () => {
    const box = new HookBox();
    const config = box.write("it's $HOME/a b.yaml", "kill_switch: true");
    expect(run(box, "claude-code", {}, box.events("Bash", list)[0])).toMatchObject({ status: 0, stdout: "" });
    const event = { agent_action_name: "pre_run_command", tool_info: { command_line: "ls" } };
    const { status, stderr } = run(box, "windsurf", { config }, event);
    expect([status, stderr.includes("kill_switch"), stderr.includes("could not start")]).toEqual([2, true, false]);
  });

  it.runIf(canRun).each(["claude-code", "copilot-cli", "cline"])(
    "refuses for %s if Node or the guard is gone",
    (id) => {
      const box = new HookBox();
      for (const launch of [
        { node: box.path("gone") },
        { script: box.path("gone.js") },
        { script: box.write("a.js", "(") },
      ]) {
        const reply = run(box, id, launch, {});
        expect(isRefusal(reply)).toBe(true);
        expect(reply.stdout + reply.stderr).toContain("run agent-guard init");
      }
    },
  );
});
