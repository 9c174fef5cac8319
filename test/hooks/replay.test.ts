import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { HookBox, KEY, placeholderIn, SETTINGS } from "./support.js";

// Recorded from Claude Code 2.1.358, Codex 0.177.4, Gemini CLI 0.72.0, Copilot CLI 1.0.102 and OpenCode 1.19.5.
function recorded(name, box) {
  const text = readFileSync(new URL(`events/${name}.jsonl`, import.meta.url), "utf8");
  const inJson = (value) => JSON.stringify(value).slice(1, -1);
  const filled = text.replaceAll("{PROJECT}", inJson(box.project)).replaceAll("{HOME}", inJson(box.home));
  return filled.replaceAll("{KEY}", KEY).trim().split("\n");
}

const CLIENTS = {
  "claude-code": { shell: "Bash", shown: (json) => json.hookSpecificOutput.updatedToolOutput.stdout },
  codex: { shell: "Bash", shown: (json) => json.reason },
  "gemini-cli": { shell: "run_shell_command", shown: (json) => json.reason },
  "copilot-cli": { shell: "bash", shown: (json) => json.modifiedResult.textResultForLlm },
  opencode: { shell: "bash", shown: (json) => json.output.output },
};

describe.each(Object.entries(CLIENTS))("%s", (client, { shell, shown }) => {
  it("passes a session's calls in silence, masks its key, and logs each call once", { timeout: 120_000 }, () => {
    const box = new HookBox();
    box.write("project/settings.conf", SETTINGS);
    const events = recorded(client, box);
    const replies = events.map((event) => box.hook(client, event));

    expect(replies.filter(({ status, stdout, stderr }) => status !== 0 || stderr || stdout.includes(KEY))).toEqual([]);
    expect(replies.filter(({ stdout }, at) => stdout !== "" && !events[at].includes(KEY))).toEqual([]);
    expect(shown(replies[1].json)).toMatch(/PORT=3000\nGITHUB_TOKEN=\[REDACTED:github_token:\w{8}\]/);

    const [calls, results] = [box.records("call"), box.records("result")];
    expect(calls.length + results.length).toBe(events.length);
    for (const { call_id, tool } of results) expect(calls.find((call) => call.call_id === call_id).tool).toBe(tool);
    expect(calls[0]).toMatchObject({
      client,
      tool: `${client}__${shell}`,
      targets: { commands: ["cat settings.conf"] },
    });
    expect(calls.map(({ tool }) => tool)).toContain("fs__read_text_file");
    expect(calls.flatMap(({ targets }) => targets.writes ?? []).map((path) => path.split("/").at(-1))).toEqual([
      "new.txt",
      "settings.conf",
    ]);
    expect(calls.flatMap(({ targets }) => targets.unclassified ?? [])).toEqual([]);
    expect(new Set(box.records().map(({ session_id }) => session_id)).size).toBe(1);
    expect(box.logText()).not.toContain(KEY);
    expect(box.cli(["verify"]).status).toBe(0);
  });

  it("stops the loss of uncommitted work, by its own prompt only where that works", () => {
    const box = new HookBox();
    box.write("project/notes/draft.md", "Mine");
    const { stdout } = box.hook(client, recorded(client, box)[0].replace("cat settings.conf", "rm -r notes"));
    const asks = client === "claude-code" || client === "copilot-cli";
    expect(stdout).toContain("only_copy");
    expect(stdout).toMatch(asks ? /"permissionDecision":"ask"/ : /("deny"|"error").*agent-guard allow/);
    expect(box.records("call")).toMatchObject([asks ? { detections: [{ answer: "client" }] } : { verdict: "blocked" }]);
  });

  it("restores a placeholder only where the model does not see that", () => {
    const box = new HookBox();
    box.write("project/settings.conf", SETTINGS);
    const events = recorded(client, box);
    const placeholder = placeholderIn(box.hook(client, events[1]).stdout);
    const write = events.find((event) => event.includes("new.txt")).replace("new.txt", "settings.conf");
    const { stdout } = box.hook(client, write.replace("one\\n", `GITHUB_TOKEN=${placeholder}\\n`));
    if (client === "copilot-cli" || client === "opencode") {
      expect(stdout).toMatch(/Blocked by Agent Guard.*edit only the text beside them/);
      expect(stdout).not.toContain(KEY);
    } else {
      expect(stdout).toContain(`GITHUB_TOKEN=${KEY}\\n`);
      // Codex alone needs the word, and still asks the user.
      expect(stdout.includes('"allow"')).toBe(client === "codex");
    }
  });
});

it("records that the output of a failed command reached Claude Code's model unmasked", () => {
  const box = new HookBox();
  const failure = recorded("claude-code", box).find((event) => event.includes("PostToolUseFailure"));
  expect(box.hook("claude-code", failure).stdout).toBe("");
  expect(box.records("result")).toMatchObject([{ detections: [{ type: "secret_in_output", action: "warn" }] }]);
});

it.each([
  ["cursor", ".cursor/hooks.json", { cursor_version: "2.0", hook_event_name: "preToolUse", tool_name: "Shell" }],
  ["vscode", ".copilot/hooks/agent-guard-vscode.json", { timestamp: "2027-01-01", tool_name: "run_in_terminal" }],
])("judges an event of %s under Claude Code's hook, unless it has hooks of its own", (client, file, fields) => {
  const box = new HookBox();
  const event = { hook_event_name: "PreToolUse", tool_input: { command: "ls" }, ...fields };
  box.hook("claude-code", event);
  box.write(file, `{ "command": "agent-guard hook ${client}" }`);
  box.hook("claude-code", event);
  expect(box.records().map(({ tool }) => tool)).toEqual([`${client}__${fields.tool_name}`]);
});

it("judges Copilot CLI's events under Claude Code's hook, unless it has hooks of its own", () => {
  const box = new HookBox();
  box.env.COPILOT_CLI = "1";
  const [call, result] = recorded("copilot-cli-in-claude-format", box);
  box.hook("claude-code", call);
  expect(box.hook("claude-code", result).json.modifiedResult.textResultForLlm).toContain("[REDACTED:");
  box.write(".copilot/hooks/agent-guard.json", '{ "bash": "agent-guard hook copilot-cli" }');
  box.hook("claude-code", call);
  expect(box.records().map(({ tool }) => tool)).toEqual(["copilot-cli__bash", "copilot-cli__bash"]);
});
