import { isAbsolute } from "node:path";
import type { Evaluation } from "../guard/evaluation.js";
import { type CallBody, type CallMessage, newCallId } from "../guard/message.js";
import type { AskUser } from "../guard/question.js";
import type { Verdict } from "../guard/verdict.js";
import { printable } from "../util/printable.js";
import { fewPerTurn } from "../util/turns.js";
import { callsOf, toolOf } from "./calls.js";
import type { CallAnswer, HookClient, ResultAnswer, ToolEvent } from "./client.js";
import { isBehindProxy } from "./mcp.js";
import { noteOn, refusalOf } from "./notes.js";
import { HOOK_LAYOUT } from "./output.js";
import type { ClientSession, OpenCall } from "./session.js";
import { isTypingUnchecked, TYPED_INPUT, waitsForTyping } from "./typed-input.js";

/** How the calls of one event were judged. The verdicts end at the first refusal. */
interface Judged {
  readonly verdicts: readonly Verdict<CallBody>[];
  /** What the client is to ask the user. */
  readonly lines: readonly string[];
  readonly waitsForTyping?: true | undefined;
}

/** Judges a call before the client runs it. */
export async function judgeCall(event: ToolEvent, client: HookClient, session: ClientSession): Promise<CallAnswer> {
  const opened = newCall(event);
  const calls = callsOf(client, event, opened);
  const messages = calls.map((call): CallMessage => ({ kind: "call", call, isUnalterable: !client.can.rewrite }));
  // A proxy repairs whatever is typed unseen, and lasts as long as the session whose hooks it answers.
  const isInProxy = session.guard.secondJudge !== undefined;
  const mustWatchTyping = isInProxy ? isTypingUnchecked(client) : client.hasUnseenInput;
  const sole = messages.length === 1 && !mustWatchTyping ? messages[0] : undefined;
  const judged = await (sole ? judgeAlone(sole, client, session) : judgeTogether(messages, client, session));

  const args: unknown[] = [];
  for (const verdict of judged.verdicts) {
    if (!verdict.allowed) return { refusal: refusalOf(verdict, client) };
    args.push(verdict.body.arguments);
  }
  const isChanged = calls.some((call, index) => call.args !== args[index]);
  const input = isChanged ? toolOf(client, event).rebuild(event.input, args) : undefined;
  const key = keyOf({ ...event, input: input ?? event.input }, session);
  session.open({ ...opened, key, waitsForTyping: judged.waitsForTyping });
  return { question: judged.lines.map(printable).join("\n") || undefined, input };
}

/** In one step, which lets a proxy give an awkward call to its worker. */
async function judgeAlone(message: CallMessage, client: HookClient, { guard }: ClientSession): Promise<Judged> {
  let lines: readonly string[] = [];
  const leaveToClient: AskUser = async (question) => {
    lines = question.lines;
    return "client";
  };
  const verdict = await guard.judge(message, client.can.ask ? leaveToClient : undefined);
  return { verdicts: [verdict], lines };
}

/** A patch is one call for each of its files. All of them pass, or none. */
async function judgeTogether(
  messages: readonly CallMessage[],
  client: HookClient,
  session: ClientSession,
): Promise<Judged> {
  const { guard } = session;
  const evaluations: Evaluation<CallMessage>[] = [];
  for await (const message of fewPerTurn(messages)) evaluations.push(await guard.evaluateWithEvidence(message));
  const typedInto = client.hasUnseenInput ? evaluations.find(waitsForTyping) : undefined;
  if (typedInto && session.hasMasked && isTypingUnchecked(client)) {
    evaluations.push({ message: typedInto.message, action: "block", fault: TYPED_INPUT });
  }
  const stopped = evaluations.find(({ action }) => action === "block" || (action === "ask" && !client.can.ask));

  const verdicts: Verdict<CallBody>[] = [];
  for await (const evaluation of fewPerTurn(stopped ? [stopped] : evaluations)) {
    const verdict = await guard.commit(evaluation, stopped ? undefined : "client");
    verdicts.push(verdict);
    if (!verdict.allowed) break;
  }
  const lines = evaluations.flatMap((evaluation) => (evaluation.action === "ask" ? evaluation.question.lines : []));
  return { verdicts, lines, waitsForTyping: typedInto && true };
}

/** Judges a result before the model sees it. */
export async function judgeResult(event: ToolEvent, client: HookClient, session: ClientSession): Promise<ResultAnswer> {
  const known = session.close(keyOf(event, session));
  if (!known && event.mcp && isBehindProxy(event.mcp)) return {};
  const opened = known ?? newCall(event);
  const outcome = {
    failed: event.failed ?? false,
    durationMs: Number(event.durationMs) || Date.now() - opened.startedAt,
  };
  const body = event.output ?? "";
  const result = {
    kind: "result",
    body,
    layout: HOOK_LAYOUT,
    outcome,
    isUnalterable: !canReplace(client, event) || (session.waitsForTyping && isTypingUnchecked(client)),
  } as const;

  let answer: ResultAnswer = {};
  for await (const call of fewPerTurn(callsOf(client, event, opened))) {
    const verdict = await session.guard.judge({ ...result, call });
    if (!verdict.allowed) return { refusal: verdict.text };
    answer = {
      output: verdict.body === body ? answer.output : verdict.body,
      note: noteOn(verdict, client) ?? answer.note,
    };
  }
  if (answer.output !== undefined) session.noteMasked();
  return answer;
}

function newCall({ cwd, mcp }: ToolEvent): Omit<OpenCall, "key"> {
  const folder = typeof cwd === "string" && isAbsolute(cwd) ? cwd : undefined;
  return { id: newCallId(), startedAt: Date.now(), cwd: folder, server: mcp?.server, isLocal: mcp?.isLocal };
}

/** Where the client gives a call no id, its result is known by having the same tool and input. */
function keyOf({ toolUseId, tool, mcp, input }: ToolEvent, session: ClientSession): string {
  return session.keyOf(mcp?.tool ?? tool, toolUseId || input);
}

function canReplace({ can: { replace } }: HookClient, { failed, mcp }: ToolEvent): boolean {
  return replace === "all" || (!failed && (replace === "successes" || (replace === "mcp" && mcp !== undefined)));
}
