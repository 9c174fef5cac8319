import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { describeArguments } from "../classify/call.js";
import { type ClientStatus, examineClients } from "../clients/hooks/status.js";
import { loadConfig } from "../config/load.js";
import { DEFAULT_CONFIG_FILE } from "../config/paths.js";
import type { Config } from "../config/schema.js";
import type { Backend } from "../proxy/backend.js";
import { isRenamed, type Listed } from "../proxy/merge.js";
import { paint } from "../report/screen.js";
import { formatTable } from "../report/table.js";
import { KillFlag } from "../state/kill-flag.js";
import { readAllPins } from "../state/pins.js";
import { attempt } from "../util/errors.js";
import { printable } from "../util/printable.js";
import { settlesWithin } from "../util/time.js";
import { fullToolName } from "../util/tool-name.js";
import { applyClientEnv } from "./client-env.js";
import { reportClients } from "./doctor-clients.js";
import { idlePatterns } from "./doctor-patterns.js";
import { DryRun } from "./dry-run.js";
import { hookFiles } from "./init-hooks.js";
import { allConfigs, assertMayReachServers, candidateConfigs } from "./locate.js";
import { checkLog } from "./verify.js";

const STDERR_LINES = 8;
/** As long as Claude Code and Codex wait for a server. */
const PATIENCE_MS = 30_000;

interface Checkup {
  readonly backend: Backend;
  readonly failure: string | undefined;
  /** True if it worked, but took longer than a list waits. */
  readonly isLate: boolean;
  readonly milliseconds: number;
}

export async function doctor(options: { config?: string }): Promise<number> {
  const clients = examineClients(hookFiles);
  let isSound = reportClients(clients);
  assertMayReachServers(options);
  const files = candidateConfigs(options);
  const configs: Config[] = [];
  for (const file of files.length > 0 ? files : [DEFAULT_CONFIG_FILE]) {
    const resetEnv = applyClientEnv(file);
    const dryRun = new DryRun(file);
    configs.push(dryRun.guard.config);
    if (!(await dryRun.during(() => reportServers(dryRun, clients)))) isSound = false;
    resetEnv();
  }
  // A config for hooks alone has a log and a kill switch too. Its mistakes are reported with its client.
  const forHooks = allConfigs(options).filter((file) => !files.includes(file));
  configs.push(...forHooks.flatMap((file) => attempt(() => loadConfig(file)) ?? []));

  const damage: string[] = [];
  readAllPins((text) => damage.push(text));
  printSection("State", damage);
  for (const log of new Set(configs.map(({ audit }) => audit.path))) {
    const fault = unwritable(log);
    console.log(`Log: ${printable(log)}\n${fault ?? (await checkLog(log)).text}`);
    if (fault) isSound = false;
  }
  console.log(`Kill switch: ${killSwitchState(configs)}`);
  return isSound ? 0 : 1;
}

/** False if a server of this config does not start. */
async function reportServers(dryRun: DryRun, clients: readonly ClientStatus[]): Promise<boolean> {
  const { config } = dryRun.guard;
  console.log(`Config: ${printable(config.file)} (mode: ${config.mode})\n`);
  const checkups = await Promise.all(dryRun.catalogue.backends.map((backend) => examine(dryRun, backend)));
  const tools = dryRun.catalogue.all("tools");
  console.log(`${checkups.length > 0 ? overview(checkups, tools) : "It lists no MCP servers."}\n`);
  for (const checkup of checkups) printSection(checkup.backend.name, detailsOf(dryRun, checkup, tools));
  // A broken server's tools are unknown, so any pattern might be meant for them.
  if (checkups.some(({ failure }) => failure !== undefined)) return false;
  printSection("Patterns that match no tool", idlePatterns(config, dryRun.catalogue.backends, clients));
  return true;
}

async function examine(dryRun: DryRun, backend: Backend): Promise<Checkup> {
  const started = performance.now();
  const failure = await dryRun.start(backend);
  const isLate = failure !== undefined && (await listsBy(backend, started + PATIENCE_MS));
  return {
    backend,
    failure: isLate ? undefined : failure,
    isLate,
    milliseconds: Math.round(performance.now() - started),
  };
}

/** The guard takes a late server's tools whenever they come, so one that is merely slow is not broken. */
async function listsBy({ server, listings: { tools } }: Backend, deadline: number): Promise<boolean> {
  if (server.starting) await settlesWithin(server.starting, deadline - performance.now());
  if (server.isReady && tools.update) await settlesWithin(tools.update.done, deadline - performance.now());
  return server.isReady && tools.isLoaded && tools.failure === undefined;
}

function overview(checkups: readonly Checkup[], tools: readonly Listed[]): string {
  const rows = checkups.map(({ backend, failure, isLate, milliseconds }) => {
    const shown = tools.filter((tool) => tool.backend === backend && tool.verdict.allowed).length;
    const hidden = backend.listings.tools.offeredNames.length - shown;
    const state = failure ? paint("red", "broken") : isLate ? paint("yellow", "slow") : paint("green", "started");
    return [
      printable(backend.name),
      state,
      `${milliseconds} ms`,
      failure ? "-" : `${shown}${hidden > 0 ? ` (${hidden} hidden)` : ""}`,
    ];
  });
  return formatTable([["Server", "State", "Time", "Tools"].map((title) => paint("bold", title)), ...rows]);
}

function detailsOf({ guard }: DryRun, { backend, failure, isLate }: Checkup, allTools: readonly Listed[]): string[] {
  if (failure) {
    const tail = backend.stderrTail.split(/\r?\n/).filter((line) => line.trim() !== "");
    return [`It ${failure}`, ...tail.slice(-STDERR_LINES).map((line) => `stderr: ${line}`)];
  }
  const tools = allTools.filter((tool) => tool.backend === backend);
  const sinks = tools
    .filter(({ id }) => guard.rules.taint.isSinkTool(fullToolName(backend.name, id)))
    .map(({ id }) => id);
  const unclassified = tools.flatMap(({ id, verdict }) =>
    verdict.allowed
      ? describeArguments(verdict.body).flatMap(({ name, kind }) => (kind === "unclassified" ? [`${id}.${name}`] : []))
      : [],
  );
  return [
    `Sinks: ${sinks.length > 0 && sinks.length === tools.length ? "every tool" : sinks.join(", ") || "none, but for calls with a URL or a network command"}`,
    ...(isLate ? ["A higher startup_timeout_seconds would get its tools into the first list."] : []),
    ...(unclassified.length > 0 ? [`Unclassified arguments: ${unclassified.join(", ")}`] : []),
    ...tools.filter(isRenamed).map(({ id, exposed }) => guard.scrub(`Renamed: ${id} is exposed as ${exposed}`)),
    ...[...backend.problems].map((problem) => guard.scrub(`It ${problem}`)),
  ];
}

function printSection(title: string, lines: readonly string[]): void {
  if (lines.length === 0) return;
  console.log(`${paint("bold", printable(title))}\n${lines.map((line) => `  ${printable(line)}`).join("\n")}\n`);
}

function unwritable(log: string): string | undefined {
  let nearest = log;
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  try {
    accessSync(nearest === log ? log : `${nearest}/`, constants.W_OK);
    return undefined;
  } catch (error) {
    return paint("red", printable(`It cannot be written, so every call would be refused: ${(error as Error).message}`));
  }
}

function killSwitchState(configs: readonly Config[]): string {
  if (new KillFlag().isSet) return `${paint("red", "ON")} for every guard. Release it with: agent-guard resume`;
  const halted = configs.filter(({ kill_switch }) => kill_switch);
  const release = halted.map(({ file }) => `agent-guard resume --config ${printable(file)}`).join("; ");
  return halted.length > 0 ? `${paint("red", "ON")} in a config. Release it with: ${release}` : "off";
}
