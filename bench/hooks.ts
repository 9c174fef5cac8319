// Times hooks. Usage: npm run bench:hooks -- [PATH_TO_CC_SAFETY_NET_BIN [ROUNDS]]
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { HOOK_TOOL } from "../src/hooks/clients/claude-format.js";
import { formatTable } from "../src/report/table.js";
import { expand } from "../test/support/fake.js";
import { Connection } from "./support/connection.js";
import { CLI, inProject, Scratch } from "./support/scratch.js";
import { figure, median } from "./support/statistics.js";

const [peer, rounds = "40"] = process.argv.slice(2);
const CREDENTIALS = 2000;
const EARLIER_CALLS = 300;
const CALLS = 300;
const CONFIG = "actions:\n  prompt_injection_marker: block\npolicy:\n  paths:\n    deny: [~/private/**]\n";
const OUTPUT = " PASS  src/orders/total.test.ts (12 tests) 31ms\n".repeat(80);
const COMMANDS = ["git status --short && npm test", "grep -rn 'total' src | head -20", "python3 -m pytest -q tests/"];

type Event = Record<string, unknown>;

const fresh = new Scratch();
const used = new Scratch();
await useForAWeek(used);
timeProcesses();
await timeRunningGuard();

/** Interleaved, so that a busy machine slows all alike. */
function timeProcesses(): void {
  const hook = [...CLI, "hook", "claude-code"];
  const subjects = [
    ...(peer
      ? [{ name: "cc-safety-net", argv: [process.execPath, peer, "hook", "--claude-code"], home: new Scratch() }]
      : []),
    { name: "Node, doing nothing", argv: [process.execPath, fresh.write("empty.cjs", "")], home: fresh },
    { name: "a call, with nothing stored", argv: hook, home: fresh },
    { name: `a call, with ${CREDENTIALS} credentials`, argv: hook, home: used },
    { name: "its result of 4 KB", argv: hook, home: used, isResult: true },
  ].map((subject) => ({ isResult: false, ...subject, times: [] as number[] }));
  for (let round = 0; round < Number(rounds); round++) {
    for (const { argv, home, isResult, times } of subjects) {
      const startedAt = performance.now();
      run(argv, home, claudeEvent(home, EARLIER_CALLS + round, isResult));
      times.push(performance.now() - startedAt);
    }
  }
  const base = median(subjects[0]?.times ?? []);
  const rows = subjects.map(({ name, times }) => [
    name,
    figure(median(times)),
    figure(Math.min(...times)),
    (median(times) / base).toFixed(2),
  ]);
  console.log(formatTable([["One process", "median ms", "fastest ms", "ratio"], ...rows]));
}

async function timeRunningGuard(): Promise<void> {
  const proxy = await new Connection(used.guard({}), used.env).open("claude-code");
  const hooks = await openHooksIn(used, "claude-code");
  const [overMcp, inProcess]: [number[], number[]] = [[], []];
  for (let index = 0; index < CALLS; index++) {
    let [mcpTime, ownTime] = [0, 0];
    for (const isResult of [false, true]) {
      const event = claudeEvent(used, index, isResult);
      mcpTime += await proxy.time(HOOK_TOOL, { ...event, client: "claude-code", session_id: "proxy" });
      const startedAt = performance.now();
      await hooks.answer({ ...event, session_id: "plugin" });
      ownTime += performance.now() - startedAt;
    }
    overMcp.push(mcpTime);
    inProcess.push(ownTime);
  }
  await Promise.all([proxy.close(), hooks.close()]);
  const rows = [
    ["through the proxy's tool", figure(median(overMcp))],
    ["inside the client", figure(median(inProcess))],
  ];
  console.log(`\n${formatTable([["A call and its result", "median ms"], ...rows])}`);
}

/** A config, a week's credentials, and a session that is well under way. */
async function useForAWeek(home: Scratch): Promise<void> {
  home.write(".agent-guard/configs/claude-code.yaml", CONFIG);
  const hooks = await openHooksIn(home, "claude-code");
  for (let file = 0; file < CREDENTIALS / 20; file++) {
    const lines = Array.from({ length: 20 }, (_, line) => expand(`S${line}_PASSWORD={alnum:24}`, file));
    const read = { tool_input: { command: `cat .env.${file}` }, tool_response: { stdout: lines.join("\n") } };
    await hooks.answer({ ...claudeEvent(home, file, true), ...read, session_id: "earlier" });
  }
  await hooks.close();
  const later = await openHooksIn(home, "claude-code");
  for (let index = 0; index < 2 * EARLIER_CALLS; index++)
    await later.answer(claudeEvent(home, index >> 1, index % 2 === 1));
  await later.close();
}

async function openHooksIn({ folder }: Scratch, client: string): Promise<import("../src/index.js").Hooks> {
  Object.assign(process.env, { HOME: folder, USERPROFILE: folder });
  return (await import(pathToFileURL(inProject("dist/index.js")).href)).openHooks({ client });
}

function claudeEvent({ folder }: Scratch, index: number, isResult: boolean): Event {
  const cwd = join(folder, "project");
  mkdirSync(cwd, { recursive: true });
  return {
    session_id: "bench",
    cwd,
    hook_event_name: isResult ? "PostToolUse" : "PreToolUse",
    tool_name: "Bash",
    tool_input: { command: COMMANDS[index % COMMANDS.length], description: "Check the work" },
    tool_use_id: `call_${index}`,
    ...(isResult && { tool_response: { stdout: OUTPUT, stderr: "" } }),
  };
}

function run([program = "", ...args]: readonly string[], { env }: Scratch, event: Event): void {
  const { status, stdout, stderr } = spawnSync(program, args, { env, input: JSON.stringify(event), encoding: "utf8" });
  if (status !== 0 || stdout !== "") throw new Error(`${args.join(" ")} did not pass the call: ${stdout}${stderr}`);
}
