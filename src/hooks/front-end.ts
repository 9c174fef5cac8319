import { leaveHandoff } from "../guard/handoff.js";
import { newCallId } from "../guard/message.js";
import { recallPlaceholders } from "../guard/recall.js";
import { loadUserKey } from "../state/user-key.js";
import { Fingerprinter } from "../taint/lookup/fingerprinter.js";
import { dropOldest, touch } from "../taint/recent.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { stringifyJson } from "../wire/json.js";
import { failureOf, type HookClient, type HookReply, type ToolEvent } from "./client.js";
import { judgeCall, judgeResult } from "./exchange.js";
import { isBehindProxy } from "./mcp.js";
import { breakdownText } from "./notes.js";
import { ClientSession, type GuardOfProcess, sessionName } from "./session.js";

const MAX_SESSIONS_KEPT = 32;

/** Puts the events of clients' hooks before a guard, and answers in each client's format. It holds no rule. */
export class HookFrontEnd {
  readonly #open: () => GuardOfProcess;
  readonly #sessions = new Map<string, ClientSession>();
  #live: GuardOfProcess | undefined;

  /** `open` is tried for each event until it works, so that a mended config needs no restart. */
  constructor(open: () => GuardOfProcess) {
    this.#open = open;
  }

  /** Never throws: whatever cannot be judged is refused. */
  async answer(client: HookClient, raw: unknown): Promise<HookReply> {
    let refuse = (text: string): HookReply => failureOf(client, text);
    try {
      if (!isObject(raw)) throw new Error("The hook's event is not a JSON object.");
      const event = client.read(raw);
      if (event === undefined) return await this.#scanAsText(client, raw);
      if (event.phase === "duplicate") return client.answerCall({});
      if (event.phase === "start") {
        refuse = client.warnAtStart ?? refuse;
        this.#guard();
        return {};
      }
      refuse = (refusal) =>
        event.phase === "call" ? client.answerCall({ refusal }) : client.answerResult({ refusal }, event);
      return await this.#judge(client, event);
    } catch (error) {
      return refuse(breakdownText(error));
    }
  }

  async #judge(client: HookClient, event: ToolEvent): Promise<HookReply> {
    const isCall = event.phase === "call";
    if (typeof event.tool !== "string" || event.tool === "") throw new Error("The hook's event names no tool.");
    if (isCall && (event.input ?? "") === "") throw new Error("The hook's event holds no input for its tool.");
    if (event.mcp?.server !== undefined && isBehindProxy(event.mcp)) {
      return isCall ? this.#leaveToProxy(client, event) : client.answerResult({}, event);
    }
    const live = this.#guard();
    const session = this.#sessionOf(client, event.sessionId, live);
    if (isCall && client.can.rewrite) {
      recallPlaceholders(stringifyJson(event.input), { rules: session.guard.rules, session: live.session });
    }
    const reply = isCall
      ? client.answerCall(await judgeCall(event, client, session))
      : client.answerResult(await judgeResult(event, client, session), event);
    session.save();
    return reply;
  }

  /** The proxy judges the call, and is told which session it is in. That takes no config, so no guard is opened. */
  #leaveToProxy(client: HookClient, { sessionId, input }: ToolEvent): HookReply {
    const onProblem = (summary: string): void => this.#guard().guard.warn("state_damaged", summary);
    const fingerprinter = this.#live?.session.fingerprinter ?? new Fingerprinter(() => loadUserKey(onProblem));
    if (isSessionId(sessionId)) leaveHandoff(sessionName(client.id, sessionId), input, fingerprinter);
    return client.answerCall({});
  }

  async #scanAsText(client: HookClient, event: JsonObject): Promise<HookReply> {
    const { guard } = this.#sessionOf(client, event.session_id ?? event.sessionId, this.#guard());
    const call = { id: newCallId(), server: client.id, tool: "unknown_event", args: event };
    const verdict = await guard.judge({ kind: "call", call, isUnalterable: true });
    return verdict.allowed ? client.answerCall({}) : failureOf(client, verdict.text);
  }

  #sessionOf(client: HookClient, given: unknown, live: GuardOfProcess): ClientSession {
    // Events that name no session share nothing but credentials.
    const id = isSessionId(given) ? given : newCallId();
    const session = this.#sessions.get(id) ?? new ClientSession(client.id, id, live);
    touch(this.#sessions, id, session);
    dropOldest(this.#sessions, () => this.#sessions.size > MAX_SESSIONS_KEPT);
    session.load();
    return session;
  }

  #guard(): GuardOfProcess {
    this.#live ??= this.#open();
    this.#live.controls.poll();
    return this.#live;
  }
}

function isSessionId(given: unknown): given is string {
  return typeof given === "string" && given !== "";
}
