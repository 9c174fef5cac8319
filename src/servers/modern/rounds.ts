import { randomUUID } from "node:crypto";
import { fieldsOf, isObject, type JsonObject } from "../../util/json-value.js";
import { settlesWithin } from "../../util/time.js";
import { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import type { Incoming, RequestOptions } from "../../wire/peer.js";
import { checkCapability } from "./capabilities.js";
import { METHODS_WITH_ROUNDS } from "./revision.js";

export type SendRequest = (method: string, params: JsonObject, options?: RequestOptions) => Promise<Reply>;

interface RoundContext {
  /** The client's, as they were declared to the server. */
  readonly capabilities: JsonObject;
  /** Whether the client takes a round whole. An older one is asked one at a time, as a user fills in one form. */
  readonly asksTogether: boolean;
  readonly askServer: SendRequest;
  readonly askClient: SendRequest;
}

interface InputRequest {
  readonly key: string;
  readonly method: string;
  readonly params: JsonObject;
}

const MAX_ROUNDS = 20;
const MAX_INPUT_REQUESTS = 20;
const PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 15_000;

/** Sends a request until it is complete. Each time the server answers `input_required`, the client is asked. */
export async function completeRounds(request: Incoming, context: RoundContext): Promise<Reply> {
  const { method, cancellation, progress } = request;
  // Answers come from the client's replies alone, which the guard has inspected.
  const { inputResponses: _answers, requestState: _state, ...params } = request.params;
  const nextReporter = progress && risingProgress(progress);
  let continuation: JsonObject = {};
  let pauseMs = PAUSE_MS;
  let isUserInBrowser = false;
  for (let round = 1; ; round++) {
    const options = { cancellation, onProgress: nextReporter?.() };
    const reply = await context.askServer(method, { ...params, ...continuation }, options);
    if ("error" in reply || reply.result.resultType !== "input_required") return reply;
    if (!METHODS_WITH_ROUNDS.includes(method)) return refuse(`asked for input during ${method}, which it may not`);
    if (round === MAX_ROUNDS) return refuse(`still asked for input after ${MAX_ROUNDS} rounds`);

    const { inputRequests, requestState } = reply.result;
    const questions = listInputRequests(inputRequests);
    if (questions.length > 0) {
      const answers = await askAll(questions, context, cancellation);
      if ("error" in answers) return answers;
      continuation = { inputResponses: answers.result, requestState };
      isUserInBrowser = questions.some((question) => question.params.mode === "url");
    } else {
      if (requestState === undefined) return refuse("asked for input without saying which");
      await settlesWithin(new Promise((resolve) => cancellation.onCancel(resolve)), pauseMs);
      // The server is then polling for something that takes a person minutes.
      if (isUserInBrowser) pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
      continuation = { requestState };
    }
  }
}

function listInputRequests(inputRequests: unknown): InputRequest[] {
  return Object.entries(fieldsOf(inputRequests)).map(([key, request]) => {
    const { method, params } = isObject(request) ? request : ({} as JsonObject);
    return { key, method: typeof method === "string" ? method : "", params: fieldsOf(params) };
  });
}

/** Asks none unless all can be asked. */
async function askAll(questions: InputRequest[], context: RoundContext, call: Cancellation): Promise<Reply> {
  if (questions.length > MAX_INPUT_REQUESTS) {
    return refuse(`asked more than ${MAX_INPUT_REQUESTS} questions at once`);
  }
  const unsupported = questions.map(({ method, params }) => checkCapability(method, params, context.capabilities));
  let refusal = unsupported.find(Boolean);
  if (refusal) return refusal;

  const cancellation = new Cancellation();
  call.onCancel((reason) => cancellation.cancel(reason));
  const answers: [string, JsonObject][] = [];
  const roundSize = context.asksTogether ? questions.length : 1;
  const ask = async ({ key, method, params }: InputRequest): Promise<void> => {
    // The older revision requires an id in URL mode.
    const asked = params.mode === "url" ? { ...params, elicitationId: randomUUID() } : params;
    const reply = await context.askClient(method, asked, { cancellation, slot: { key, roundSize } });
    if ("result" in reply) return void answers.push([key, reply.result]);
    refusal ??= {
      error: { ...reply.error, message: `The server's ${method} was not answered: ${reply.error.message}` },
    };
    cancellation.cancel("Another question of this round was not answered.");
  };
  if (context.asksTogether) await Promise.all(questions.map(ask));
  else for (const question of questions) await ask(question);
  return refusal ?? { result: Object.fromEntries(answers) };
}

/** Gives a reporter for each round. Progress must rise throughout, though a round may count from zero again. */
function risingProgress(report: (update: JsonObject) => void): () => (update: JsonObject) => void {
  let highest = Number.NEGATIVE_INFINITY;
  return () => {
    let shift: number | undefined;
    return (update) => {
      const progress = Number(update.progress);
      shift ??= progress > highest ? 0 : highest + 1 - progress;
      highest = progress + shift;
      const total = update.total === undefined ? undefined : Number(update.total) + shift;
      report(shift === 0 ? update : { ...update, progress: highest, total });
    };
  };
}

function refuse(reason: string): Reply {
  return failure(ErrorCode.internal, `The server ${reason}.`);
}
