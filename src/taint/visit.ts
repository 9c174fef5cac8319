import type { ClassifiedCall } from "../classify/types.js";
import type { TextScan } from "../detectors/text/types.js";
import { snakeCase } from "./words.js";

/** One request to a server. Its result is learnt under the same visit. */
export interface Visit {
  readonly server: string;
  /** The full `server__tool` name, or a method such as `resources/read`. */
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
  return snakeCase(tool.startsWith(`${server}__`) ? tool.slice(server.length + 2) : tool).replaceAll("_", " ");
}
