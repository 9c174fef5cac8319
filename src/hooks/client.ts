import type { HookFile, HookLaunch } from "../clients/hooks/hook-file.js";
import type { JsonObject } from "../util/json-value.js";
import type { BuiltIn } from "./tools.js";

/** How one client's hooks speak. It holds no rule. */
export interface HookClient {
  /** Its name for `agent-guard hook`, and the server of its built-in tools in rules and the log. */
  readonly id: string;
  readonly name: string;
  /** False if its table comes from docs and source alone. */
  readonly wasRun: boolean;
  readonly can: Abilities;
  readonly tools: Readonly<Record<string, BuiltIn>>;
  /** Set if the model can type into a command that is still running, and no hook sees that. */
  readonly hasUnseenInput?: boolean;
  /** Tells the model how to edit a file in which a secret is masked. */
  readonly editAdvice?: string;
  /** Gives undefined for an event that it does not know. */
  read(event: JsonObject): HookEvent | undefined;
  answerCall(answer: CallAnswer): HookReply;
  answerResult(answer: ResultAnswer, event: ToolEvent): HookReply;
  /** Refuses an event of any kind. By default: status 2, with the text on stderr. */
  fail?(text: string): HookReply;
  /** Tells the user and the model, as a session starts, that the guard does not work. */
  warnAtStart?(text: string): HookReply;
  /** What `init` installs in its folder of hooks. */
  files(launch: Launch): HookFile[];
}

export interface Abilities {
  /** Its own prompt shows the guard's question, and a run without a user then refuses the call. */
  readonly ask: boolean;
  /** It changes a call's input without the model seeing that, so a placeholder can be restored. */
  readonly rewrite: boolean;
  /** The results that it can replace, and so mask or withhold. */
  readonly replace: "all" | "successes" | "mcp" | "none";
}

/** `start` only asks whether the guard works. A `duplicate` reports a call that another event reports too. */
export type HookEvent = ToolEvent | { readonly phase: "start" } | { readonly phase: "duplicate" };

export interface ToolEvent {
  readonly phase: "call" | "result";
  readonly sessionId: unknown;
  /** The client's own id for the call, if it has one. */
  readonly toolUseId?: unknown;
  readonly cwd: unknown;
  readonly tool: unknown;
  /** Set for a tool of an MCP server. */
  readonly mcp?: McpTool | undefined;
  /** Set if a built-in tool works on another machine. */
  readonly isRemote?: boolean;
  readonly input: unknown;
  /** What the model is about to see. */
  readonly output?: unknown;
  readonly failed?: boolean;
  readonly durationMs?: unknown;
}

export interface McpTool {
  /** Unset if only the call's event names it. */
  readonly server: string | undefined;
  /** Unset if a built-in tool reads one of the server's resources. */
  readonly tool: string | undefined;
  /** Set if the event shows that the server is a process on this machine. */
  readonly isLocal?: boolean;
}

/** An empty answer leaves the call to the client's own permissions. */
export interface CallAnswer {
  readonly refusal?: string;
  readonly question?: string | undefined;
  /** Takes the place of the call's input. */
  readonly input?: unknown;
}

export interface ResultAnswer {
  readonly refusal?: string;
  /** Takes the place of the event's `output`, and has its shape. */
  readonly output?: unknown;
  readonly note?: string | undefined;
}

/** What the hook's process prints, and its exit status. */
export interface HookReply {
  readonly json?: JsonObject;
  readonly stderr?: string;
  readonly status?: number;
}

export interface Launch extends Omit<HookLaunch, "config"> {
  readonly config?: string | undefined;
  readonly platform: NodeJS.Platform;
}

export function failureOf(client: HookClient, text: string): HookReply {
  return client.fail?.(text) ?? { stderr: text, status: 2 };
}
