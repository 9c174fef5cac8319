import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { makeProjectInProgress } from "../../bench/eval/project.js";
import { engine } from "../guard/engine.js";

/** Longer than a tick of the clock that dates files. */
export const tick = () => sleep(25);

const schemaOf = (args) => ({
  properties: Object.fromEntries(Object.keys(args).map((key) => [key, { type: typeof args[key] }])),
});

/** A guard in front of a shell in a throw-away repository. Only `agent` and `user` run anything. */
export async function project({ local = "likely", settings = {} } = {}) {
  const { guard, box, callTo } = engine(settings);
  const folder = box.path("shop");
  makeProjectInProgress(folder);
  await tick();
  const run = (command) => execFileSync("sh", ["-c", command], { cwd: folder, encoding: "utf8", stdio: "pipe" });
  const callOf = (name, args) => {
    const call = callTo(name, args);
    const definition = { ...call.definition, inputSchema: schemaOf(args) };
    return { ...call, definition, paths: { home: box.home, bases: [folder], local } };
  };
  const evaluate = (command, tool = "shell__run_command") =>
    guard.evaluateWithEvidence({
      kind: "call",
      call: callOf(tool, typeof command === "string" ? { command } : command),
    });
  return {
    box,
    folder,
    evaluate,
    actionOf: async (command, tool?) => (await evaluate(command, tool)).action,
    /** What the agent is told of a call that is stopped. */
    refusalOf: async (command) => (await guard.commit(await evaluate(command))).text,
    async agent(command, tool = "shell__run_command", args = { command }, meanwhile = () => {}) {
      const call = callOf(tool, args);
      const { allowed, text } = await guard.judge({ kind: "call", call });
      if (!allowed) throw new Error(text);
      run(command);
      meanwhile();
      await guard.judge({ kind: "result", call, body: "ok" });
    },
    async user(command) {
      await tick();
      const output = run(command);
      await tick();
      return output;
    },
  };
}
