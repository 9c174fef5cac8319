import { existsSync } from "node:fs";
import { text as readText } from "node:stream/consumers";
import { stringify } from "yaml";
import type { RecordedDetection } from "../audit/record.js";
import type { ClassifiedCall } from "../classify/types.js";
import { readRecords, recordedLaunch } from "../clients/record.js";
import type { LiveConfig } from "../config/live.js";
import { loadConfig } from "../config/load.js";
import { DEFAULT_CONFIG_FILE } from "../config/paths.js";
import { didYouMean } from "../config/suggest.js";
import { type AuditFields, verdictOf } from "../guard/audit-fields.js";
import { ControlWatcher } from "../guard/controls.js";
import type { Guard } from "../guard/guard.js";
import { findLayerFiles } from "../guard/layers/files.js";
import { type Message, newCallId } from "../guard/message.js";
import { blockingFindings } from "../guard/verdict.js";
import type { Backend } from "../proxy/backend.js";
import type { Listed } from "../proxy/merge.js";
import { toolRoute } from "../proxy/routes.js";
import { exceptionLine } from "../report/exception.js";
import { paint, paintVerdict } from "../report/screen.js";
import { formatTable } from "../report/table.js";
import { isObject, type JsonObject } from "../util/json-value.js";
import { printable } from "../util/printable.js";
import { fullToolName, splitToolName, toolOfServer } from "../util/tool-name.js";
import { parseJson } from "../wire/json.js";
import { applyClientEnv } from "./client-env.js";
import { DryRun } from "./dry-run.js";
import { assertUsable, describeLayers, openUserConfig } from "./layers.js";
import { allConfigs, assertMayReachServers } from "./locate.js";
import { maskedConfig } from "./masked-config.js";
import { builtInCalls, serverCall } from "./offline-calls.js";

const MAX_ARGUMENTS_SHOWN = 40;

interface CheckOptions {
  readonly config?: string;
  readonly cases?: string;
}

export async function check(tool: string | undefined, json: string, options: CheckOptions): Promise<number> {
  if (options.cases !== undefined) {
    if (tool !== undefined) throw new Error("Give either a tool or --cases, not both.");
    return (await import("./check-cases.js")).checkCases(options.cases, options);
  }
  // Only one config is printed, but a mistake in any other has its client's calls refused.
  if (tool === undefined) for (const file of allConfigs(options)) loadConfig(file);
  const hasNothingElse = tool === undefined && findLayerFiles(process.cwd()).length === 0;
  const config = openUserConfig({ config: options.config ?? hooksConfigFor(tool) }, hasNothingElse);
  if (tool === undefined) return printLayers(config);
  const args = parseArguments(json === "-" ? await readText(process.stdin) : json);
  applyClientEnv(config.current.file);
  const dryRun = new DryRun(config);
  const { servers } = config.current;
  const isServers = servers.some(({ name }) => toolOfServer(tool, name) !== undefined);
  const builtIn = isServers ? undefined : builtInCalls(tool, args, process.cwd());
  // With no servers in the config, it is hooks that guard them, and those see no schema either.
  const isUnderHooks = servers.length === 0 && splitToolName(tool).server !== "";
  const calls = builtIn ?? (isUnderHooks ? [serverCall(tool, args, process.cwd())] : undefined);
  if (!calls && servers.length === 0) {
    throw new Error(`Give the tool's full name, such as claude-code__Bash or fs__read_text_file, not "${tool}".`);
  }
  if (!calls) {
    assertMayReachServers(options);
    return dryRun.during(() => explainCall(dryRun, tool, args));
  }
  let exitCode = 0;
  for (const call of calls) exitCode |= await explain(dryRun.guard, { kind: "call", call });
  return exitCode;
}

/** For a client's own tool, the config that its hooks use. One in the working folder comes first, as in every command. */
function hooksConfigFor(tool = ""): string | undefined {
  if (existsSync(DEFAULT_CONFIG_FILE)) return undefined;
  return recordedLaunch(splitToolName(tool).server, readRecords())?.config;
}

function printLayers(live: LiveConfig): number {
  const { layers } = new ControlWatcher(live);
  assertUsable(layers);
  const { file } = live.current;
  const heading = existsSync(file)
    ? `${printable(file)} is valid. With its defaults:`
    : "You have no config. The defaults:";
  for (const line of [...describeLayers(layers), heading]) console.log(`# ${line}`);
  console.log(stringify(maskedConfig(live.current), { aliasDuplicateObjects: false }).trimEnd());
  return 0;
}

function parseArguments(json: string): JsonObject {
  let args: unknown;
  try {
    args = parseJson(json);
  } catch (error) {
    throw new Error(`The arguments are not JSON: ${(error as Error).message}`);
  }
  if (!isObject(args)) throw new Error(`The arguments must be a JSON object, such as '{"path": "notes.txt"}'.`);
  return args;
}

async function explainCall(dryRun: DryRun, name: string, args: JsonObject): Promise<number> {
  const { guard, catalogue } = dryRun;
  const named = catalogue.backends.filter((backend) => toolOfServer(name, backend.name) !== undefined);
  const bare = catalogue.backends.filter(({ config }) => !config.prefix);
  const backends = [...new Set([...named, ...catalogue.candidateOwners(name), ...bare])];
  const failures = await Promise.all(backends.map((backend) => dryRun.start(backend)));

  const listed = catalogue
    .all("tools")
    .find(({ backend, id, exposed }) => name === exposed || name === fullToolName(backend.name, id));
  const backend = listed?.backend ?? backends[0];
  if (!backend) {
    throw new Error(
      `No server in the config has the tool "${name}". Tools are named server__tool, and the servers are: ${catalogue.backends.map((each) => each.name).join(", ")}.`,
    );
  }
  const id = listed?.id ?? toolOfServer(name, backend.name) ?? splitToolName(name).tool;
  if (!listed) explainAbsence(backend, id, failures[0]);

  return explain(guard, messageFor(backend, id, args, listed));
}

async function explain(guard: Guard, message: Message): Promise<number> {
  const evaluation = await guard.evaluateWithEvidence(message);
  if ("inspection" in evaluation) printArguments(guard, evaluation.inspection.context.call);
  printVerdict(guard.describe(evaluation), evaluation.action === "ask");
  return evaluation.action === "allow" ? 0 : 1;
}

/** What the proxy would put before the guard for this call. */
function messageFor(backend: Backend, tool: string, args: JsonObject, listed: Listed | undefined): Message {
  const verdict = listed?.verdict;
  if (verdict?.allowed !== false)
    return toolRoute(backend, verdict?.body ?? { name: tool }, tool, { arguments: args }).message;
  const call = { id: newCallId(), server: backend.name, tool, args };
  return { kind: "unrouted", call, findings: blockingFindings(verdict) };
}

function explainAbsence({ name, listings }: Backend, tool: string, failure: string | undefined): void {
  if (failure) {
    console.log(printable(`Server "${name}" ${failure}`));
    console.log("Without the tool's schema, arguments are classified by their names and values alone.\n");
  } else if (listings.tools.offeredNames.includes(tool)) {
    throw new Error(
      `Server "${name}" has the tool "${tool}", but it is hidden, so a call would be refused. agent-guard doctor says more.`,
    );
  } else {
    throw new Error(`Server "${name}" has no tool "${tool}".${didYouMean(tool, listings.tools.offeredNames)}`);
  }
}

function printArguments(guard: Guard, call: ClassifiedCall): void {
  const rows = call.arguments
    .slice(0, MAX_ARGUMENTS_SHOWN)
    .map(({ name, kind }) => [name, kind, guard.scrub(parsedFormOf(name, call), 200)].map(printable));
  if (rows.length > 0) {
    console.log(`${formatTable([["Argument", "Kind", "Read as"].map((title) => paint("bold", title)), ...rows])}\n`);
  }
}

function parsedFormOf(name: string, call: ClassifiedCall): string {
  const own = <Use extends { argument: string }>(uses: readonly Use[]): Use[] =>
    uses.filter(({ argument }) => argument === name);
  const commands = own(call.commands).flatMap(({ script }) => script.commands.map(({ text }) => text));
  if (commands.length > 0) return commands.join("  ·  ");
  const tables = own(call.sql).flatMap(({ statements }) => statements.flatMap((statement) => statement.tables));
  return [
    ...tables,
    ...own(call.paths).flatMap(({ candidates }) => candidates),
    ...own(call.hosts).map(({ host }) => host),
  ].join(", ");
}

function printVerdict({ tool, detections }: AuditFields, wouldAsk: boolean): void {
  for (const detection of detections) console.log(`${formatDetection(tool, detection)}\n`);
  const verdict = wouldAsk ? "blocked" : verdictOf(detections);
  console.log(`Verdict: ${paintVerdict(verdict, wouldAsk ? "blocked unless you allow it when asked" : verdict)}`);
}

function formatDetection(tool: string, detection: RecordedDetection): string {
  const {
    type,
    rule,
    action,
    why,
    argument,
    matched,
    variable,
    destination,
    allowance,
    enforced_action: enforced,
  } = detection;
  const exception = action === "allow" ? undefined : exceptionLine(tool, detection);
  const lines = [
    why,
    argument && `${argument}: ${matched ?? `read from ${detection.matched_source}`}`,
    variable && `Variable: ${variable}`,
    destination && `Going to: ${destination.join(", ")}`,
    allowance && `You have allowed it once, with agent-guard allow ${allowance}.`,
    enforced && `With mode: enforce, the action would be ${enforced}.`,
    exception && "To allow it, add this under exceptions: in the config:",
    exception && `  ${exception}`,
  ];
  const details = lines.flatMap((line) => (line ? [`  ${printable(line)}`] : []));
  return [`${paint("bold", action)}: ${type} (${printable(rule)})`, ...details].join("\n");
}
