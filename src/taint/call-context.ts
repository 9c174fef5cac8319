import type { ClassifiedCall } from "../classify/types.js";
import { wordsOf } from "../classify/words.js";
import type { TextScan } from "../detectors/text/types.js";
import { rememberingLast } from "../util/lazy.js";
import { toolOfServer } from "../util/tool-name.js";

/** A call with its arguments classified. Its result is judged in the same context. */
export interface CallContext {
  readonly server: string;
  /** The full name, such as `fs__read_file` or `docs__resources/read`. */
  readonly tool: string;
  readonly callId: string;
  readonly call: ClassifiedCall;
  readonly args: unknown;
  /** The resource that `resources/read` asks for. */
  readonly uri?: string | undefined;
  /** Set if the front end knows it for a sink, whatever the config lists. */
  readonly isSink?: boolean | undefined;
  /** Where its relative paths start, the likeliest first. */
  readonly bases?: readonly string[] | undefined;
  /** For a browser's tool: each host that its page may be on. */
  readonly page?: readonly string[] | undefined;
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

export interface ResultText extends ScannedText {
  /** True for a whole text that the tool gave, and false for one value of its structured data. */
  readonly isWholeOutput: boolean;
}

/** The words of the tool's own name, without its server's, as in `read text file`. */
export function toolWords({ server, tool }: CallContext): string {
  return phraseOf(toolOfServer(tool, server) ?? tool);
}

const phraseOf = rememberingLast((name) => wordsOf(name).join(" "));
