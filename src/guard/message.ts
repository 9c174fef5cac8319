import { randomUUID } from "node:crypto";
import type { Phase } from "../audit/record.js";
import type { ToolDefinition } from "../classify/arguments/tool.js";
import type { PathContext } from "../classify/types.js";
import type { Finding } from "../detectors/finding.js";
import type { Pin } from "../state/pins.js";
import type { JsonObject } from "../util/json-value.js";
import { fullToolName } from "../util/tool-name.js";
import type { Layout } from "./layout.js";

/** A server and one of its tools, or a method such as `resources/read`. */
export type Address = { readonly server: string } & ({ readonly tool: string } | { readonly method: string });

/** A request, as plain JSON data. It is all that the guard needs to judge the result, even in another process. */
export type Call = Address & {
  /** Joins the call's records in the log. */
  readonly id: string;
  readonly args?: unknown;
  /** Says what the arguments mean. Without it they are scanned as text, and never taken for paths or commands. */
  readonly definition?: ToolDefinition;
  /**
   * Where relative paths and `~` lead. By default, this process's folder and home.
   * A front end whose shell is known to run here, in the first base, sets `local: "certain"`.
   */
  readonly paths?: PathContext;
  /** Set if the server is remote. */
  readonly serverHost?: string | undefined;
  /** Set if the arguments may leave this machine, though neither a host nor the config says so. */
  readonly isSink?: boolean | undefined;
  /** The resource that the call reads. */
  readonly uri?: string;
};

/** What a call sends: its arguments, and whatever travels beside them. */
export type CallBody = JsonObject & { readonly arguments?: unknown };

/** How a forwarded call ended. */
export interface CallEnding {
  readonly failed: boolean;
  /** What the server said of a failure. */
  readonly reason?: string | undefined;
  readonly durationMs: number;
}

/** From the agent to a server. */
export interface CallMessage {
  readonly kind: "call";
  readonly call: Call;
  /** Sent beside the arguments, such as request metadata. It is scanned too. */
  readonly envelope?: JsonObject;
  /** What the record shows, if not the arguments. */
  readonly shown?: unknown;
  /** A text that this very server handed out, such as a signed URI. Giving it back tells the server nothing. */
  readonly issuedByServer?: string | undefined;
  /** Set if the front end can pass or stop it, but not change it unseen by the model. */
  readonly isUnalterable?: boolean;
}

/** A call that reaches no server. It is judged so that it is recorded, without its secrets. */
export interface UnroutedCall {
  readonly kind: "unrouted";
  readonly call: Call;
  /** Why its tool is hidden. Empty if there is simply no such tool. */
  readonly findings: readonly Finding[];
}

/**
 * Anything that a server sends. `sampling` and `elicitation` are its requests to the model and to the user.
 * A message that belongs to no call has one of its own, without arguments, for its id and address.
 */
export interface ServerMessage<Body> {
  readonly kind: "result" | "notification" | "definition" | "tool_definition" | "sampling" | "elicitation";
  readonly call: Call;
  readonly body: Body;
  /** By default, every string of the body is output. */
  readonly layout?: Layout;
  /** For a result. */
  readonly outcome?: CallEnding;
  /** Set for a result that reaches the model as it is, whatever the verdict. */
  readonly isUnalterable?: boolean;
  /** For a tool's definition: the one that was first seen. */
  readonly pin?: Pin | undefined;
}

/** The model's or the user's reply to a server's request, which is `call`. */
export interface ClientReply<Body> {
  readonly kind: "sampling_reply" | "elicitation_reply";
  readonly call: Call;
  readonly body: Body;
  readonly outcome: CallEnding;
}

/** Everything that a front end can put before the guard. */
export type Message<Body = unknown> = CallMessage | UnroutedCall | ServerMessage<Body> | ClientReply<Body>;

/** What is forwarded if a message is allowed. */
export type BodyOf<Sent extends Message> = Sent extends { readonly body: infer Body } ? Body : CallBody;

const PHASES: Record<Message["kind"], Exclude<Phase, "event">> = {
  call: "call",
  unrouted: "call",
  sampling: "call",
  elicitation: "call",
  result: "result",
  sampling_reply: "result",
  elicitation_reply: "result",
  notification: "notice",
  definition: "notice",
  tool_definition: "notice",
};

export function phaseOf({ kind }: Message): Exclude<Phase, "event"> {
  return PHASES[kind];
}

/** What is forwarded if nothing in the message is masked or restored. */
export function bodyOf(message: Message): unknown {
  if (message.kind === "unrouted") return message.call.args;
  return message.kind === "call" ? { ...message.envelope, arguments: message.call.args } : message.body;
}

export function newCallId(): string {
  return randomUUID().slice(-12);
}

/** `server__tool` or `server__method`. */
export function fullNameOf(address: Address): string {
  return fullToolName(address.server, "tool" in address ? address.tool : address.method);
}

/** What the log calls it: `server__tool`, or the bare method. */
export function loggedNameOf(address: Address): string {
  return "tool" in address ? fullNameOf(address) : address.method;
}
