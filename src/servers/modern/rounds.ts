import { randomUUID } from "node:crypto";
import { isObject, type JsonObject } from "../../util/json-value.js";
import type { Cancellation } from "../../wire/cancellation.js";
import { ErrorCode, failure, type Reply } from "../../wire/message.js";
import type { Incoming, RequestOptions } from "../../wire/peer.js";
import { settlesWithin } from "../../wire/wait.js";
import { METHODS_WITH_ROUNDS, ModernErrorCode } from "./revision.js";

export type Ask = (method: string, params: JsonObject, options?: RequestOptions) => Promise<Reply>;

interface RoundContext {
  /** The client's, as they were declared to the server. */
  readonly capabilities: JsonObject;
  readonly askServer: Ask;
  readonly askClient: Ask;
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
const CAPABILITY_BY_METHOD = new Map([
  ["elicitation/create", "elicitation"],
  ["sampling/createMessage", "sampling"],
  ["roots/list", "roots"],
]);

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
  return Object.entries(isObject(inputRequests) ? inputRequests : {}).map(([key, request]) => {
    const { method, params } = isObject(request) ? request : ({} as JsonObject);
    return { key, method: typeof method === "string" ? method : "", params: isObject(params) ? params : {} };
  });
}

/** One at a time, since a user can fill in only one form, and none unless all can be asked. */
async function askAll(questions: InputRequest[], context: RoundContext, cancellation: Cancellation): Promise<Reply> {
  if (questions.length > MAX_INPUT_REQUESTS) {
    return refuse(`asked more than ${MAX_INPUT_REQUESTS} questions at once`);
  }
  const unsupported = questions.map((question) => checkCapability(question, context.capabilities)).find(Boolean);
  if (unsupported) return unsupported;
  const answers: [string, JsonObject][] = [];
  for (const { key, method, params } of questions) {
    // The older revision requires an id in URL mode.
    const asked = params.mode === "url" ? { ...params, elicitationId: randomUUID() } : params;
    const reply = await context.askClient(method, asked, { cancellation });
    if ("error" in reply) {
      return { error: { ...reply.error, message: `The server's ${method} was not answered: ${reply.error.message}` } };
    }
    answers.push([key, reply.result]);
  }
  return { result: Object.fromEntries(answers) };
}

function checkCapability({ method, params }: InputRequest, capabilities: JsonObject): Reply | undefined {
  const name = CAPABILITY_BY_METHOD.get(method);
  if (name === undefined) return refuse("asked for input of an unknown kind");
  const declared = capabilities[name];
  if (isObject(declared) && (params.mode !== "url" || "url" in declared)) return undefined;
  const needed = params.mode === "url" ? `${name} by URL` : name;
  const orConfig = name === "roots" ? ", or the config does not relay (roots: true)" : "";
  const message = `The server needs ${needed} for this request, which the client does not offer${orConfig}.`;
  return failure(ModernErrorCode.missingCapability, message);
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
