import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname } from "node:path";
import { onTestFinished } from "vitest";
import { CLI } from "../support/guard.js";

/** Starts `export` with the log's folder as its home. `ended` gives its status and output. */
export function startExport(log, args, env = {}) {
  const home = dirname(log);
  const child = spawn(process.execPath, [CLI, "export", "--log", log, ...args], {
    cwd: home,
    env: { HOME: home, USERPROFILE: home, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([status]) => ({ status, ...output }));
  const stop = (signal = "SIGKILL") => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(async () => void (await stop()));
  return { output, ended, stop };
}

export const exportOnce = (log, url, env = {}, ...args) =>
  startExport(log, [...(url ? ["--otlp", url] : []), "--no-follow", ...args], env).ended;
