import type { IncomingMessage } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Cancellation } from "../../wire/cancellation.js";
import { BodyMessageReader } from "../../wire/framing.js";
import { isRequest, type Message, type Reply, type RequestId } from "../../wire/message.js";
import { inTurns } from "../../wire/slices.js";
import type { Receiver } from "../../wire/transport.js";
import type { HttpClient } from "./client.js";
import { EventStreamReader } from "./event-stream.js";
import { asFailure, CUT_SHORT, RemoteFailure } from "./failure.js";
import { type HttpHeaders, isEventStream } from "./http.js";
import { reconnectDelay } from "./retry.js";

// A server should end a stream after its reply, and a stream left to end keeps its connection for the next call.
const LINGER_MS = 1000;

interface ExchangeResult {
  /** Absent if the message was not a request. */
  readonly reply?: Reply;
  readonly sessionId?: string | undefined;
}

/** An event stream that ended before the reply. */
interface Interruption {
  readonly events: EventStreamReader;
  readonly endedCleanly: boolean;
}

/** Posts one message over Streamable HTTP and waits for its reply. A reply stream that ends early is resumed. */
export async function exchange(
  http: HttpClient,
  message: Message,
  headers: HttpHeaders,
  cancellation: Cancellation,
): Promise<ExchangeResult> {
  const signal = cancellation.toSignal();
  let response = await http.post(message, headers, signal);
  if (!isRequest(message)) {
    closeSoon(response.resume());
    return {};
  }
  const sessionId = response.headers["mcp-session-id"] as string | undefined;
  let lastEventId: string | undefined;
  let retryMs: number | undefined;
  for (;;) {
    const read = await readReply(http, response, message.id);
    if (!("events" in read)) return { reply: read, sessionId };

    // A server that closes its streams on purpose sets `retry`. Any other is resumed only while it sends new events.
    retryMs = read.events.retryMs ?? retryMs;
    const isPlanned = read.endedCleanly && retryMs !== undefined;
    const eventId = read.events.lastEventId ?? lastEventId;
    if (eventId === undefined || (eventId === lastEventId && !isPlanned)) {
      throw new RemoteFailure(CUT_SHORT);
    }
    lastEventId = eventId;
    await sleep(reconnectDelay(retryMs), undefined, { signal });
    // One try, because a call should not wait on a server that is gone.
    const inSession = { ...(sessionId && { "mcp-session-id": sessionId }), ...headers };
    response = await http.getEvents(inSession, signal, lastEventId).catch((error: unknown) => {
      // Never an `HttpError`, which could be taken as proof that the call did not run and may be sent again.
      throw new RemoteFailure(`${CUT_SHORT}, and then ${asFailure(error).message}`);
    });
  }
}

/** Settles as soon as the reply to request `id` is read. Other messages, before or after it, are passed on. */
function readReply(http: HttpClient, response: IncomingMessage, id: RequestId): Promise<Reply | Interruption> {
  return new Promise<Reply | Interruption>((resolve, reject) => {
    const fail = (problem: string): void => reject(new RemoteFailure(`sent a reply that ${problem}`));
    const message: Receiver["message"] = (received) => {
      if ("method" in received || (received.id !== id && received.id !== null)) http.receiver.message(received);
      else resolve("error" in received ? { error: received.error } : { result: received.result });
    };
    if (isEventStream(response)) {
      const unreadable: Receiver["unreadable"] = (input) =>
        input.id === id && !input.isRequest ? fail(input.reason) : http.receiver.unreadable(input);
      const events = new EventStreamReader({ message, unreadable }, http.maxBytes);
      http.read(response, events).then((endedCleanly) => resolve({ events, endedCleanly }));
    } else {
      const body = new BodyMessageReader({ message, unreadable: ({ reason }) => fail(reason) }, http.maxBytes);
      http
        .read(response, body)
        .then(async (endedCleanly) => {
          if (!endedCleanly) throw new RemoteFailure(CUT_SHORT);
          await inTurns(body.finishLine());
          // Has no effect if the body was the reply.
          fail("is empty or answers another request");
        })
        .catch(reject);
    }
  }).finally(() => closeSoon(response));
}

function closeSoon(response: IncomingMessage): void {
  if (!response.complete) setTimeout(() => response.complete || response.destroy(), LINGER_MS).unref();
}
