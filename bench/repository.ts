// Times the calls for which a hook must look at the disk. Usage: npm run bench:repository -- [FILES]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { formatTable } from "../src/report/table.js";
import { CLI, Scratch } from "./support/scratch.js";
import { figure, median } from "./support/statistics.js";
import { times } from "./support/workloads.js";

const COMMANDS = ["ls", "rm -rf node_modules", "rm -r src/0", "rm -r src", "git reset --hard", "git commit -am Fix"];
const FILES_IN_A_FOLDER = 100;
const ROUNDS = 3;

const files = Number(process.argv[2] ?? 20_000);
const scratch = new Scratch();
const cwd = join(scratch.folder, "app");
const run = ([program = "", ...args]: readonly string[], input?: string): string =>
  execFileSync(program, args, { cwd, env: scratch.env, input, encoding: "utf8" });

for (let file = 0; file < files / 2; file++) {
  const name = `${Math.floor(file / FILES_IN_A_FOLDER)}/${file}.js`;
  for (const top of ["src", "node_modules"]) scratch.write(`app/${top}/${name}`, `// ${name}\n`);
}
scratch.write("app/.gitignore", "node_modules\n");
// Git trusts a file's date only if the index is newer.
await sleep(1000);
// Otherwise git packs so many objects in the background, during the timing.
const commit = "-c gc.auto=0 -c user.name=Bench -c user.email=bench@example.com commit -qm Start";
for (const line of ["init -q", "add -A", commit]) {
  run(["git", ...line.split(" ")]);
}

const rows = COMMANDS.map((command) => [`  ${command}`, figure(median(times(ROUNDS, () => judge(command))))]);
console.log(formatTable([[`${files} files, half of them tracked`, "ms"], ...rows]));

/** Only judges the command: nothing runs it. */
function judge(command: string): number {
  const event = { hook_event_name: "PreToolUse", session_id: "bench", cwd, tool_name: "Bash", tool_input: { command } };
  const startedAt = performance.now();
  const answer = run([...CLI, "hook", "claude-code"], JSON.stringify(event));
  if (answer !== "") throw new Error(`${command} did not pass: ${answer}`);
  return performance.now() - startedAt;
}
