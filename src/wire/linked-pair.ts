import { PassThrough } from "node:stream";
import { StreamTransport } from "./streams.js";
import type { Connect } from "./transport.js";

/** Two ends of a connection inside one process. Messages are serialised, so that each end sees only JSON. */
export function linkedPair(): [Connect, Connect] {
  const [there, back] = [new PassThrough(), new PassThrough()];
  const end =
    (input: PassThrough, output: PassThrough): Connect =>
    (events) =>
      new StreamTransport(
        { input, output, close: async () => void output.end() },
        events,
        () => Number.POSITIVE_INFINITY,
      );
  return [end(back, there), end(there, back)];
}
