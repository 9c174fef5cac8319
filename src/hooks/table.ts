import { readFileSync } from "node:fs";
import { HOOK_SITES } from "../clients/hooks/table.js";
import { expandPattern } from "../clients/locations.js";
import { attempt } from "../util/errors.js";
import type { JsonObject } from "../util/json-value.js";
import type { HookClient } from "./client.js";
import { CLAUDE_CODE } from "./clients/claude-code.js";
import { CLINE } from "./clients/cline.js";
import { CODEX } from "./clients/codex.js";
import { COPILOT_CLI } from "./clients/copilot-cli.js";
import { CURSOR } from "./clients/cursor.js";
import { GEMINI_CLI } from "./clients/gemini-cli.js";
import { OPENCODE } from "./clients/opencode.js";
import { VSCODE } from "./clients/vscode.js";
import { WINDSURF } from "./clients/windsurf.js";

export const HOOK_CLIENTS: readonly HookClient[] = [
  CLAUDE_CODE,
  CODEX,
  GEMINI_CLI,
  COPILOT_CLI,
  OPENCODE,
  CURSOR,
  VSCODE,
  WINDSURF,
  CLINE,
];

export function hookClient(id: string): HookClient {
  const client = HOOK_CLIENTS.find((one) => one.id === id);
  if (client) return client;
  throw new Error(`There is no client "${id}". Choose from: ${HOOK_CLIENTS.map((one) => one.id).join(", ")}.`);
}

/**
 * The client that sent an event. Cursor, VS Code and Copilot CLI also run Claude Code's hooks, and the last two share
 * a folder. Gives undefined if the sender has hooks of its own, which judge the same event.
 */
export function senderOf(event: JsonObject, named: HookClient): HookClient | undefined {
  const sender = [CLAUDE_CODE, COPILOT_CLI, VSCODE].includes(named) ? (borrowerOf(event) ?? named) : named;
  return sender !== named && hasOwnHooks(sender) ? undefined : sender;
}

/** Claude Code's own events have neither a version nor a time. Should they gain one, its variable still tells them. */
function borrowerOf({ cursor_version, timestamp, hook_event_name, session_id }: JsonObject): HookClient | undefined {
  if (session_id !== undefined && session_id === process.env.CLAUDE_CODE_SESSION_ID) return undefined;
  if (cursor_version !== undefined) return CURSOR;
  if (timestamp === undefined || hook_event_name === undefined) return undefined;
  return process.env.COPILOT_CLI ? COPILOT_CLI : VSCODE;
}

function hasOwnHooks(client: HookClient): boolean {
  const files = client.files({ node: "", script: "", platform: process.platform });
  const folder = HOOK_SITES.find(({ id }) => id === client.id)?.folder;
  const textOf = (name: string): string =>
    attempt(() => readFileSync(expandPattern(`${folder}/${name}`) ?? "", "utf8")) ?? "";
  return files.every(({ name }) => textOf(name).includes(` hook ${client.id}`));
}
