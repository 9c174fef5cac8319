import { describe, expect, it } from "vitest";
import { HookBox, KEY, placeholderIn, SETTINGS } from "./support.js";

/** A project whose `.env` was read in an earlier hook process. */
function afterRead(client) {
  const box = new HookBox();
  const file = box.write("project/.env", SETTINGS);
  const isGemini = client === "gemini-cli";
  const call = { session_id: "one", cwd: box.project };
  const judge = (tool_name, tool_input) =>
    box.hook(client, { ...call, hook_event_name: isGemini ? "BeforeTool" : "PreToolUse", tool_name, tool_input });
  const { stdout } = box.hook(client, {
    ...call,
    hook_event_name: isGemini ? "AfterTool" : "PostToolUse",
    tool_name: isGemini ? "run_shell_command" : "Bash",
    tool_input: { command: "cat .env" },
    tool_response: isGemini ? { llmContent: SETTINGS } : SETTINGS,
  });
  return { box, file, judge, masked: placeholderIn(stdout) };
}

const patchOf = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
const renaming = (value) => patchOf("*** Update File: .env", "@@", `-GITHUB_TOKEN=${value}`, `+GH_TOKEN=${value}`);
const inShell = (patch) => `apply_patch <<'EOF'\n${patch}\nEOF\n`;

describe("a line that holds a placeholder", () => {
  it("is renamed, or moved to another secret file, by Codex's patch", () => {
    const { box, judge, masked } = afterRead("codex");
    const moving = (value, to = ".env.local") =>
      patchOf("*** Update File: .env", "@@", `-GITHUB_TOKEN=${value}`, `*** Add File: ${to}`, `+GITHUB_TOKEN=${value}`);
    for (const [tool, edit] of [
      ["apply_patch", renaming],
      ["apply_patch", moving],
      ["Bash", (value) => inShell(renaming(value))],
    ]) {
      const { updatedInput } = judge(tool, { command: edit(masked) }).json.hookSpecificOutput;
      expect(updatedInput).toEqual({ command: edit(KEY) });
    }
    expect(judge("apply_patch", { command: moving(masked, "notes.md") }).stdout).toContain("secret_in_args");
    expect(box.logText()).not.toContain(KEY);
  });

  it("is changed by Gemini CLI's replace", () => {
    const { file, judge, masked } = afterRead("gemini-cli");
    const edit = (value) => ({ file_path: file, old_string: `GITHUB_TOKEN=${value}`, new_string: `GH_TOKEN=${value}` });
    expect(judge("replace", edit(masked)).json.hookSpecificOutput.tool_input).toEqual(edit(KEY));
  });

  it("is copied by Claude Code's Edit, and is not dropped by its Write", () => {
    const { file, judge, masked } = afterRead("claude-code");
    const edit = (value) => ({ file_path: file, old_string: "PORT=3000", new_string: `PORT=3000\nGH_TOKEN=${value}` });
    expect(judge("Edit", edit(masked)).json.hookSpecificOutput.updatedInput).toEqual(edit(KEY));
    expect(judge("Write", { file_path: file, content: "PORT=1\n" }).stdout).toContain("masked_key_dropped");
  });
});

it("restores a placeholder in a command from its file, on the way to its vendor only", () => {
  const { box, judge, masked } = afterRead("claude-code");
  const get = (host, value) => ({ command: `curl -H "Authorization: Bearer ${value}" https://${host}/user` });
  const { updatedInput } = judge("Bash", get("api.github.com", masked)).json.hookSpecificOutput;
  expect(updatedInput).toEqual(get("api.github.com", KEY));
  expect(judge("Bash", get("example.invalid", masked)).stdout).toContain("secret_in_args");
  box.write("project/.env", "PORT=3000\n");
  expect(judge("Bash", get("api.github.com", masked)).stdout).toContain("stale_placeholder");
});

it("leaves a placeholder in a plan or a subagent's brief as it is", () => {
  const { judge, masked } = afterRead("claude-code");
  expect(judge("Agent", { prompt: `Find the uses of ${masked}` }).stdout).toBe("");
  expect(judge("TodoWrite", { todos: [{ content: `Keep ${masked}` }] }).stdout).toBe("");
});

it("judges a command that follows a patch in Codex's shell", () => {
  const { judge } = afterRead("codex");
  const command = `${inShell(renaming("a"))}git push --force origin main\ncat <<'EOF'\n*** End Patch\nEOF`;
  expect(judge("Bash", { command }).stdout).toContain("dangerous_command");
});
