import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { describeArguments } from "../classify/call.js";
import type { Config } from "../config/schema.js";
import { DEFAULT_SINKS } from "../config/taint-defaults.js";
import { compileWildcards } from "../detectors/match/wildcard.js";
import { compileToolName } from "../detectors/policy/tools.js";
import type { Backend } from "../proxy/backend.js";
import { isRenamed, type Listed } from "../proxy/merge.js";
import { paint } from "../report/screen.js";
import { formatTable } from "../report/table.js";
import { KillFlag } from "../state/kill-flag.js";
import { readAllPins } from "../state/pins.js";
import { printable } from "../util/printable.js";
import { settlesWithin } from "../util/time.js";
import { fullToolName } from "../util/tool-name.js";
import { applyClientEnv } from "./client-env.js";
import { reportClients } from "./doctor-clients.js";
import { DryRun } from "./dry-run.js";
import { candidateConfigs, findConfig } from "./locate.js";
import { checkLog } from "./verify.js";

const STDERR_LINES = 8;
/** As long as Claude Code and Codex wait for a server. */
const PATIENCE_MS = 30_000;
/** An exception's `tool` can also name a method, or a server's instructions. */
const NOT_A_TOOL = /\/|instructions$/;

interface Checkup {
  readonly backend: Backend;
  readonly failure: string | undefined;
  /** True if it worked, but took longer than a list waits. */
  readonly isLate: boolean;
  readonly milliseconds: number;
}

export async function doctor(options: { config?: string }): Promise<number> {
  const areClientsSound = reportClients();
  const configs = candidateConfigs(options);
  if (configs.length > 1) {
    console.log(`There are several configs. To test one's servers and log, add:`);
    for (const config of configs) console.log(`  --config ${printable(config)}`);
    return areClientsSound ? 0 : 1;
  }
  const file = findConfig(options);
  applyClientEnv(file);
  const dryRun = new DryRun(file);
  const { config } = dryRun.guard;
  console.log(`Config: ${printable(config.file)} (mode: ${config.mode})\n`);

  const isBroken = await dryRun.during(async () => {
    const checkups = await Promise.all(dryRun.catalogue.backends.map((backend) => examine(dryRun, backend)));
    const tools = dryRun.catalogue.all("tools");
    console.log(checkups.length > 0 ? overview(checkups, tools) : "It lists no MCP servers.");
    for (const checkup of checkups) printSection(checkup.backend.name, detailsOf(dryRun, checkup, tools));
    // A broken server's tools are unknown, so any pattern might be meant for them.
    const allStarted = checkups.every(({ failure }) => failure === undefined);
    if (allStarted) printSection("Patterns that match no tool", idlePatterns(config, checkups));
    return !allStarted;
  });

  const damage: string[] = [];
  readAllPins((text) => damage.push(text));
  printSection("State", damage);

  const logFault = unwritable(config.audit.path);
  console.log(`\nLog: ${printable(config.audit.path)}\n${logFault ?? (await checkLog(config.audit.path)).text}`);
  console.log(`Kill switch: ${killSwitchState(config)}`);
  return isBroken || logFault || !areClientsSound ? 1 : 0;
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

function idlePatterns({ taint, exceptions, policy }: Config, checkups: readonly Checkup[]): string[] {
  const namesOf = ({ name, listings }: Backend): string[] =>
    listings.tools.offeredNames.map((tool) => fullToolName(name, tool));
  const fullNames = checkups.flatMap(({ backend }) => namesOf(backend));
  const servers = checkups.map(({ backend }) => fullToolName(backend.name, ""));
  const excepted = exceptions.flatMap(({ tool }) => (tool === undefined || NOT_A_TOOL.test(tool) ? [] : tool));
  const idle = (key: string, patterns: readonly string[], names: readonly string[]): string[] =>
    patterns.filter((pattern) => !names.some(compileWildcards([pattern]))).map((pattern) => `${key}: ${pattern}`);
  return [
    // The default sinks are for servers that the user may add later.
    ...idle(
      "taint.external_sinks.tools",
      taint.external_sinks.tools.filter((pattern) => !DEFAULT_SINKS.includes(pattern)),
      fullNames,
    ),
    ...idle("taint.sensitive_sources.tools", taint.sensitive_sources.tools, fullNames),
    ...policy.tools
      .filter((entry) => !fullNames.some(compileToolName(entry)))
      .map(({ tool }) => `policy.tools: ${tool}`),
    ...idle("exceptions", excepted, [...fullNames, ...servers]),
    ...checkups.flatMap(({ backend }) => {
      const { include = [], exclude } = backend.config.tools;
      return idle(
        `tools of ${backend.name}`,
        [...include, ...exclude],
        [...backend.listings.tools.offeredNames, ...namesOf(backend)],
      );
    }),
  ];
}

function printSection(title: string, lines: readonly string[]): void {
  if (lines.length > 0) {
    console.log(`\n${paint("bold", printable(title))}\n${lines.map((line) => `  ${printable(line)}`).join("\n")}`);
  }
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

function killSwitchState({ kill_switch, file }: Config): string {
  if (new KillFlag().isSet) return `${paint("red", "ON")} for every guard. Release it with: agent-guard resume`;
  return kill_switch
    ? `${paint("red", "ON")} in this config. Release it with: agent-guard resume --config ${printable(file)}`
    : "off";
}
