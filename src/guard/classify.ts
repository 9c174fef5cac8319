import { homedir } from "node:os";
import type { ToolDefinition } from "../classify/arguments/tool.js";
import { type Classifier, createClassifier } from "../classify/call.js";
import type { ClassifiedCall } from "../classify/types.js";
import type { CallContext } from "../taint/call-context.js";
import { getOrMake } from "../util/lazy.js";
import { type Call, fullNameOf } from "./message.js";

export type { CallContext };

const UNCLASSIFIED: ClassifiedCall = { arguments: [], commands: [], sql: [], paths: [], hosts: [], usesNetwork: false };

/** Says what a call's arguments are: paths, commands, queries, addresses or text. */
export class CallClassifier {
  readonly #byDefinition = new WeakMap<ToolDefinition, Classifier>();
  readonly #byCall = new WeakMap<Call, CallContext>();

  /** Classifies the call afresh, with other arguments if its placeholders have been restored. */
  classify(call: Call, args: unknown = call.args): CallContext {
    const { id: callId, server, uri, isSink, definition, paths = { home: homedir(), bases: [process.cwd()] } } = call;
    const classified = definition ? this.#classifierFor(definition)(args ?? {}, paths) : UNCLASSIFIED;
    const context = {
      server,
      tool: fullNameOf(call),
      callId,
      args: args ?? {},
      uri,
      isSink,
      bases: paths.bases,
      call: classified,
    };
    this.#byCall.set(call, context);
    return context;
  }

  /** For a result. A call that this process has judged is not parsed twice. */
  recall(call: Call): CallContext {
    return this.known(call) ?? this.classify(call);
  }

  known(call: Call): CallContext | undefined {
    return this.#byCall.get(call);
  }

  /** Takes over what another thread has made of a call. */
  adopt(call: Call, context: CallContext): void {
    this.#byCall.set(call, context);
  }

  #classifierFor(definition: ToolDefinition): Classifier {
    return getOrMake(this.#byDefinition, definition, () => createClassifier(definition));
  }
}
