import { spawnSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { CLI } from "./guard.js";

const RUN_IN_PTY = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";

/** Node cannot open a pseudo-terminal, so Python's library does. There is none on Windows. */
export const hasTerminal = spawnSync("python3", ["-c", "import pty, os; os.waitstatus_to_exitcode"]).status === 0;

/** Runs the built CLI under a real pseudo-terminal, and types into it. */
export function inTerminal(box, args, typed = "") {
  const { status, stdout } = spawnSync("python3", ["-c", RUN_IN_PTY, process.execPath, CLI, ...args], {
    cwd: box.home,
    env: box.env,
    encoding: "utf8",
    input: typed,
    timeout: 30_000,
  });
  return { status, raw: stdout, screen: stripVTControlCharacters(stdout).replaceAll("\r\n", "\n") };
}
