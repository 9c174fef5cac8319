import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { text } from "node:stream/consumers";
import { expand } from "../support/fake.js";
import { CLI, Sandbox } from "../support/guard.js";

export const KEY = expand("ghp_{alnum:36}");
export const PASSWORD = "Plum-Orchard-5518";
export const SETTINGS = `PORT=3000\nGITHUB_TOKEN=${KEY}\n`;

export const placeholderIn = (text) => /\[REDACTED:\w+:\w{8}\]/.exec(text)[0];

/** A scratch home with a project in it, in which hooks run. */
export class HookBox extends Sandbox {
  project = this.path("project");
  #calls = 0;

  constructor() {
    super();
    mkdirSync(this.project);
    spawnSync("git", ["init", "-q"], { cwd: this.project, env: this.env });
    for (const name of ["COPILOT_CLI", "COPILOT_HOME", "CLAUDE_CONFIG_DIR"]) this.env[name] = "";
  }

  /** The config that hooks find by themselves. */
  policy(yaml) {
    return this.write(".agent-guard/configs/claude-code.yaml", yaml);
  }

  hook(client, event, args = []) {
    const input = typeof event === "string" ? event : JSON.stringify(event);
    const { status, stdout, stderr } = this.cli(["hook", client, ...args], {
      input,
      cwd: this.project,
      maxBuffer: 2 ** 27,
    });
    return { status, stdout, stderr, json: stdout === "" ? undefined : JSON.parse(stdout) };
  }

  async hookInParallel(client, event) {
    const child = spawn(process.execPath, [CLI, "hook", client], { cwd: this.project, env: this.env });
    child.stdin.end(JSON.stringify(event));
    return (await Promise.all([text(child.stdout), once(child, "close")]))[0];
  }

  /** The two events of one call, in the format of Claude Code and Codex. */
  events(tool_name, tool_input, tool_response?, fields = {}) {
    const call = {
      session_id: "one",
      cwd: this.project,
      tool_name,
      tool_input,
      tool_use_id: `id${this.#calls++}`,
      ...fields,
    };
    return [
      { ...call, hook_event_name: "PreToolUse" },
      { ...call, hook_event_name: "PostToolUse", tool_response },
    ];
  }

  /** What the guard says before a call. Empty if it says nothing. */
  before(tool, input, { client = "claude-code", ...fields } = {}) {
    return this.hook(client, this.events(tool, input, undefined, fields)[0]).json?.hookSpecificOutput ?? {};
  }

  /** Both hooks of a call, with `work` in between. Gives the answer to its result. */
  ran(tool, input, output, { client = "claude-code", work = () => {}, ...fields } = {}) {
    const [call, result] = this.events(tool, input, output, fields);
    this.hook(client, call);
    work();
    return this.hook(client, result);
  }
}
