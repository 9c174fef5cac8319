import type { ToolDefinition } from "../../classify/arguments/tool.js";
import { likeliestRealPath } from "../../classify/paths/resolve.js";
import type { PathUse } from "../../classify/types.js";
import { setOf, wordsOf } from "../../classify/words.js";
import { type CallContext, toolWords } from "../call-context.js";
import type { TaintRules } from "../rules.js";
import { distinct, type FileOutlet, type Occurrence, type Outlet, UNKNOWN_HOST } from "./outlet.js";
import { addresseesOf, publishes } from "./publishing.js";
import { signsInArgument } from "./sign-in.js";
import { folderAt, stagingsOf } from "./staging.js";

/** A call, and what its front end knows of the tool. */
export interface Route {
  readonly context: CallContext;
  readonly rules: TaintRules;
  readonly definition?: ToolDefinition | undefined;
  /** Set if the server is remote. */
  readonly serverHost?: string | undefined;
}

/** The words of a tool that does no more than reach the address that it is given. */
const CLIENT_WORDS = setOf(`http https api rest web url uri graphql json html text markdown form data file request
  fetch get post put patch delete head send make call do curl upload submit endpoint connect login sign in auth
  authenticate db database query sql execute test`);
const SEARCHES_FILES = /\b(?:grep|rg|glob|search (?:files|codebase))\b/;
const NAMES_REF = /\bgit (?:create )?(?:branch|tag|checkout|switch)\b/;
const MESSENGER = /\b(?:slack|discord|teams|telegram|e?mail|gmail|smtp|sms|chat)\b/;
/** As in `.env.backup-$(date +%s)`. It cannot lead to another folder, or spell the name of a tracked file. */
const TIMESTAMP = /\$\(date (?:-u )?["']?\+["']?(?:%[YymdHMSFsN][-_.T]?){1,8}["']?\)(?=[^/]{0,64}$)/;

/** Where a tool takes all of its arguments, apart from the files that it writes. */
export function sendingOutletsOf(route: Route): Outlet[] {
  const { context, rules, definition, serverHost } = route;
  const { call, page, server, tool } = context;
  const hosts: Outlet[] = page
    ? page.map((host) => ({ kind: "host", host, known: host !== UNKNOWN_HOST }))
    : call.hosts.map(({ host, known }) => ({ kind: "host", host, known }));
  const isSink = context.isSink || rules.isSinkTool(tool);
  const isService = !page && (isSink || publishes(context, definition)) && !isHttpClient(context);
  if (!isService && serverHost === undefined) return hosts;
  const destinations = addresseesOf(context);
  if (serverHost !== undefined) destinations.push({ kind: "host", name: serverHost });
  for (const use of destinations.length === 0 ? call.paths : []) {
    if (use.effect && !use.inShell) destinations.push({ kind: "path", name: fileOutletOf(use, context).path });
  }
  if (destinations.length === 0) destinations.push({ kind: "scope", name: server });
  return [{ kind: "service", destinations: distinct(destinations) }, ...hosts];
}

/** Where a tool that is no shell takes one value. `sending` is from `sendingOutletsOf`. */
export function toolOutletsOf(context: CallContext, sending: readonly Outlet[], occurrence: Occurrence): Outlet[] {
  const { call, page, server } = context;
  const { argument, value } = occurrence;
  const holder = call.arguments.find(({ name }) => name === argument);
  const isAddress = holder?.kind === "url";
  const signsIn = call.usesNetwork && signsInArgument(argument, holder?.value ?? "", isAddress, value);
  const outlets = sending.map((outlet) => (outlet.kind === "host" ? { ...outlet, signsIn } : outlet));
  // The path that a request is saved to gets the answer, and the path beside a repository is not on this disk.
  if (page || isHttpClient(context) || sending.some(({ kind }) => kind === "service")) return outlets;

  const commits = stagingsOf(context).flatMap(({ commits, folder }) => (commits ? folder : []));
  if (NAMES_REF.test(toolWords(context))) commits.push(folderAt(call.paths[0]?.written ?? ".", context));
  const changed = call.paths.filter(({ effect, inShell }) => effect && !inShell);
  // Where a call writes several files, `files[1].content` goes to `files[1].path`.
  const beside = changed.filter((use) => argument.startsWith(/^.*\]\./.exec(use.argument)?.[0] ?? "\0"));
  const written = beside.length > 0 ? beside : changed;
  const stored: Outlet[] =
    commits.length > 0
      ? commits.map((folder) => ({ kind: "commit", path: folder }))
      : written.map((use) => fileOutletOf(use, context));
  // What travels beside the arguments is not written to the file.
  const isSought = /^(?:pattern|quer(?:y|ies))\b/.test(argument) && SEARCHES_FILES.test(toolWords(context));
  const isExplained = isAddress || isSought || (stored.length > 0 && !argument.startsWith("_meta"));
  return [...outlets, ...stored, ...(isExplained ? [] : [{ kind: "unknown", name: server } as const])];
}

export function fileOutletOf(use: PathUse, { call }: CallContext): FileOutlet {
  const path = likeliestRealPath(use) ?? use.candidates[0];
  const isSettled = !use.inShell || !/[$`*?]/.test(path.replace(TIMESTAMP, ""));
  const isPlaced = call.site !== undefined && (call.site.bases.length > 0 || /^[/~]/.test(use.written));
  return { kind: "file", path, isLocal: isPlaced && isSettled };
}

function isHttpClient(context: CallContext): boolean {
  if (context.call.hosts.length === 0 || MESSENGER.test(wordsOf(context.server).join(" "))) return false;
  const words = toolWords(context).split(" ");
  const isAddressed = addresseesOf(context).some(({ kind }) => kind === "recipient");
  return words.every((word) => CLIENT_WORDS.has(word)) && !isAddressed;
}
