import type { HookClient } from "../client.js";
import { commandLine, quotePosix } from "../command-line.js";
import { joinParagraphs, textOf } from "../output.js";
import { patch, shellOrPatch } from "../patch.js";
import { conversation, read } from "../tools.js";
import { answerCall, proxyHandler, readEvent, specific, warnAtStart } from "./claude-format.js";

export const CODEX: HookClient = {
  id: "codex",
  name: "Codex",
  wasRun: true,
  // It runs a call that a hook asks about.
  can: { ask: false, rewrite: true, replace: "all" },
  tools: {
    Bash: shellOrPatch("command"),
    apply_patch: patch("command"),
    view_image: read({ path: "path" }),
    ...conversation("update_plan", "spawn_agent", "request_user_input"),
  },
  // Through write_stdin.
  hasUnseenInput: true,
  editAdvice:
    "Change such a file with apply_patch, with each placeholder exactly as it is, and the real value is restored.",

  read: (event) => readEvent(event),

  answerCall(answer) {
    if (answer.input === undefined) return answerCall(answer);
    // It takes new input only beside "allow", which here skips none of its own prompts.
    return specific("PreToolUse", { permissionDecision: "allow", updatedInput: answer.input });
  },

  answerResult({ refusal, output, note }) {
    // The reason for a block is the only thing that can take a result's place.
    const reason = refusal ?? (output === undefined ? undefined : joinParagraphs(textOf(output), note));
    if (reason) return { json: { decision: "block", reason } };
    return note ? specific("PostToolUse", { additionalContext: note }) : {};
  },

  warnAtStart,

  files(launch) {
    const { server, platform } = launch;
    // It uses the user's own shell, which may be fish.
    const command = (line: string) => ({
      type: "command",
      command: platform === "win32" ? line : `/bin/sh -c ${quotePosix(line)}`,
    });
    const on = (...fields: string[]) => [
      {
        hooks: [
          server
            ? proxyHandler(server, this.id, fields)
            : { ...command(commandLine(this, launch)), onFailure: "block" },
        ],
      },
    ];
    const hooks = {
      PreToolUse: on(),
      PostToolUse: on("tool_response"),
      // A proxy that does not start cannot say why.
      ...(server && { SessionStart: [{ hooks: [command(commandLine(this, launch, warnAtStart))] }] }),
    };
    return [{ name: "hooks.json", json: { hooks } }];
  },
};
