import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { CLAUDE_CODE } from "../../src/hooks/clients/claude-code.js";
import { OPENCODE } from "../../src/hooks/clients/opencode.js";
import { CLI, textOf } from "../support/guard.js";
import { HookBox, KEY, placeholderIn, SETTINGS } from "./support.js";

const LAUNCH = { node: process.execPath, script: CLI, platform: process.platform, server: "agent-guard" };
const CLAUDE = { name: "claude-code" };

/** Fills in the installed handler as Claude Code does: every value becomes a string. */
function hookCall(event) {
  const [{ tool, input }] = CLAUDE_CODE.files(LAUNCH)[0].json.hooks[event.hook_event_name][0].hooks;
  const fill = (value = "") => (typeof value === "string" ? value : JSON.stringify(value));
  const args = Object.entries(input).map(([key, value]) => [key, value.startsWith("$") ? fill(event[key]) : value]);
  return { name: tool, arguments: Object.fromEntries(args) };
}

it("answers a hook through a proxy without servers, and shares the session with hook processes", async () => {
  const box = new HookBox();
  const proxy = await box.start("", CLAUDE);
  const answer = async (event) => JSON.parse(textOf((await proxy.request("tools/call", hookCall(event))).result));
  const file_path = box.write("project/settings.conf", SETTINGS);
  const [call, result] = box.events("Read", { file_path }, { type: "text", file: { content: SETTINGS } });
  box.hook("claude-code", call);
  const { content } = (await answer(result)).hookSpecificOutput.updatedToolOutput.file;
  expect(content).toBe(SETTINGS.replace(KEY, placeholderIn(content)));
  expect(box.records("result")).toMatchObject([{ call_id: box.records("call")[0].call_id, session_id: "one" }]);

  const [write] = box.events("Write", { file_path, content });
  expect((await answer(write)).hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    updatedInput: { file_path, content: SETTINGS },
  });
  expect((await answer({ ...write, tool_name: "" })).hookSpecificOutput.permissionDecision).toBe("deny");
  expect((await proxy.request("tools/list")).result.tools).toEqual([]);
});

it("has no such tool for a model, nor for another client", async () => {
  const box = new HookBox();
  const params = hookCall(box.events("Bash", { command: "ls" })[0]);
  const fromModel = { ...params, _meta: { "claudecode/toolUseId": "a" } };
  expect((await (await box.start("", CLAUDE)).request("tools/call", fromModel)).error.message).toContain(
    "Unknown tool",
  );
  expect((await (await box.start("")).request("tools/call", params)).error.message).toContain("Unknown tool");
});

it("skips a tool only if its server is the guard's entry and a running proxy lists it", async () => {
  const box = new HookBox();
  const isJudged = (name) => box.before(name, { text: KEY }).permissionDecision === "deny";
  expect(isJudged("mcp__agent-guard__my-notes__add")).toBe(true);
  const proxy = await box.start({ servers: [box.mock("my-notes", { tools: { add: { text: "ok" } } })] });
  await proxy.request("tools/list");
  const logged = box.records("call").length;
  expect(["mcp__agent-guard__my-notes__add", "mcp__agent_guard__my_notes__add"].map(isJudged)).toEqual([false, false]);
  expect(box.records("call")).toHaveLength(logged);
  const others = ["mcp__agent-guard__other", "mcp__crm__my-notes__add", "mcp__crm__agent-guard__my-notes__add"];
  expect(others.map(isJudged)).toEqual([true, true, true]);
  await proxy.close();
  expect(isJudged("mcp__agent-guard__my-notes__add")).toBe(true);
});

it("judges inside OpenCode, whose plugin refuses if the guard is gone", () => {
  const box = new HookBox();
  const drive = (script) => {
    box.write("plugin.mjs", OPENCODE.files({ ...LAUNCH, script })[0].text);
    const host = `const hooks = await (await import("./plugin.mjs")).AgentGuard({ directory: process.cwd() });
      const [call, output] = [{ tool: "bash", sessionID: "s", callID: "c", args: { command: "env" } }, { output: process.argv[2] }];
      await hooks["tool.execute.before"](call, { args: call.args });
      await hooks["tool.execute.after"](call, output);
      await hooks.dispose();
      console.log(output.output);`;
    return spawnSync(process.execPath, [box.write("host.mjs", host), SETTINGS], { env: box.env, encoding: "utf8" });
  };
  expect(drive(CLI).stdout).toMatch(/^PORT=3000\nGITHUB_TOKEN=\[REDACTED:.*edit only the text beside them/s);
  expect(box.records().map(({ tool }) => tool)).toEqual(["opencode__bash", "opencode__bash"]);
  expect(drive(box.path("gone/agent-guard.js")).stderr).toContain("run agent-guard init");
});

it("keeps the parsers of config files out of a hook's own bundle", () => {
  expect(readFileSync("dist/hook.cjs", "utf8").match(/YAMLParseError|\$ZodType|toml-patch/)?.[0]).toBeUndefined();
});
