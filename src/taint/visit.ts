import { wordsOf } from "../classify/arguments/words.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { TextScan } from "../detectors/text/types.js";

/** One request to a server. Its result is learnt under the same visit. */
export interface Visit {
  readonly server: string;
  /** The full name, such as `fs__read_file` or `docs__resources/read`. */
  readonly tool: string;
  readonly callId: string;
  readonly call: ClassifiedCall;
  readonly args: unknown;
  /** The resource that `resources/read` asks for. */
  readonly uri?: string | undefined;
}

/** One string, or one long number, from a call's arguments or from its result. */
export interface ScannedText {
  readonly text: string;
  /** The nearest object key, such as `oldText`. */
  readonly key: string;
  /** Where it stands, such as `edits[0].oldText`. */
  readonly name: string;
  readonly scan: TextScan;
}

/** The words of the tool's own name, without its server's, as in `read text file`. */
export function toolWords({ server, tool }: Visit): string {
  return wordsOf(tool.startsWith(`${server}__`) ? tool.slice(server.length + 2) : tool).join(" ");
}
