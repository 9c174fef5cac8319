import { ANSWERS, type Answer } from "../state/questions.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { printable } from "../util/printable.js";
import { Cancellation } from "../wire/cancellation.js";
import type { RpcError } from "../wire/message.js";
import type { Sender } from "../wire/peer.js";

/** Nobody reads a question and declines it sooner. A headless client does so within about 150 ms. */
const MIN_READING_MS = 1000;

const ANSWER_FORM = {
  type: "object",
  properties: {
    answer: {
      type: "string",
      title: "Allow it?",
      enum: ANSWERS,
      enumNames: ["Allow once", "Allow for this run", "Deny"],
    },
  },
  required: ["answer"],
};

/** Names the server that asks, so that it cannot pose as the guard or as another server. */
export function labelElicitation(params: JsonObject, server: string): JsonObject {
  return { ...withScopedId(params, server), message: `Server "${server}" asks: ${params.message}` };
}

/** A server can also ask inside an error, which tells the client to send the user to a URL first. */
export function labelElicitationsIn(error: RpcError, server: string): RpcError {
  const { data } = error;
  if (!isObject(data) || !Array.isArray(data.elicitations)) return error;
  return {
    ...error,
    data: {
      ...data,
      elicitations: data.elicitations.filter(isObject).map((params) => labelElicitation(params, server)),
    },
  };
}

/** Keeps one server from completing another's elicitation. */
export function withScopedId(params: JsonObject, server: string): JsonObject {
  return typeof params.elicitationId !== "string"
    ? params
    : { ...params, elicitationId: `${encodeURIComponent(server)}:${params.elicitationId}` };
}

/** Gives undefined if the client cannot show a form, and `unanswered` if its reply is not the user's choice. */
export type ShowForm = (lines: readonly string[], signal: AbortSignal) => Promise<Answer | "unanswered" | undefined>;

export async function askByElicitation(
  client: Sender,
  capabilities: JsonObject,
  lines: readonly string[],
  signal: AbortSignal,
): ReturnType<ShowForm> {
  const { elicitation } = capabilities;
  // A capability that names no mode means forms.
  if (!isObject(elicitation) || (elicitation.url !== undefined && elicitation.form === undefined)) return undefined;
  const cancellation = new Cancellation();
  signal.addEventListener("abort", () => cancellation.cancel("The question is no longer open."));
  const params = { message: lines.map(printable).join("\n"), requestedSchema: ANSWER_FORM };
  const askedAt = performance.now();
  const reply = await client.request("elicitation/create", params, { cancellation });
  if ("error" in reply) return undefined;
  const { action, content } = reply.result;
  if (action === "decline" && performance.now() - askedAt >= MIN_READING_MS) return "deny";
  return (
    (action === "accept" && isObject(content) && ANSWERS.find((answer) => answer === content.answer)) || "unanswered"
  );
}
