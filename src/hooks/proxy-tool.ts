import { isObject, type JsonObject } from "../util/json-value.js";
import { stringifyJson } from "../wire/json.js";
import { CLAUDE_CODE } from "./clients/claude-code.js";
import { CODEX } from "./clients/codex.js";
import { HookFrontEnd } from "./front-end.js";
import type { GuardOfProcess } from "./session.js";

/** Both clients put one of these into the `_meta` of a model's call, and neither into a hook's. */
const MARKS_OF_MODEL = ["claudecode/toolUseId", "callId"];

/** The proxy's unlisted tool, through which a client's hooks reach the running guard without starting a process. */
export class HookTool {
  readonly #frontEnd: HookFrontEnd;

  constructor(live: GuardOfProcess) {
    this.#frontEnd = new HookFrontEnd(() => live);
  }

  /** An answer may hold a restored key, so any caller but a hook gets undefined, as if there were no such tool. */
  call({ arguments: event, _meta }: JsonObject, clientName: string): Promise<JsonObject> | undefined {
    const client = [CLAUDE_CODE, CODEX].find(({ id }) => isObject(event) && event.client === id);
    const isModel = isObject(_meta) && MARKS_OF_MODEL.some((key) => key in _meta);
    if (!client || isModel || !clientName.startsWith(client.id)) return undefined;
    return this.#frontEnd.answer(client, event).then(({ json = {}, stderr }) => ({
      content: [{ type: "text", text: stderr ?? stringifyJson(json) }],
      isError: stderr !== undefined,
    }));
  }
}
