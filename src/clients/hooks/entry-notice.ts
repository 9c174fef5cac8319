import type { HookFile, HookLaunch } from "./hook-file.js";

const NOTICE =
  "Agent Guard: --strict-mcp-config leaves out the entry that answers its hooks, so every call is refused unless " +
  "--mcp-config lists that entry. To mend this, the user should run: agent-guard init --standalone-hooks";

/**
 * Claude Code cannot fall back from an `mcp_tool` hook to a command: it refuses the call or lets it run unchecked, and
 * the words of its refusal are its own. So a run that leaves the entry out is told how to mend that as it starts.
 */
export function withEntryNotice(file: HookFile, { server }: HookLaunch): HookFile {
  if (!("json" in file) || server === undefined || process.platform === "win32") return file;
  const answer = {
    systemMessage: NOTICE,
    hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: NOTICE },
  };
  const command = `case $(ps -ww -o args= -p $PPID 2>&1) in *--strict-mcp-config*) echo '${JSON.stringify(answer)}';; esac`;
  const { hooks } = file.json;
  const SessionStart = [...(hooks.SessionStart ?? []), { hooks: [{ type: "command", command }] }];
  return { ...file, json: { ...file.json, hooks: { ...hooks, SessionStart } } };
}
