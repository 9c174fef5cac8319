import { expect, test } from "vitest";
import { makeProjectInProgress } from "../../bench/eval/project.js";
import { referenceServer, Sandbox, textOf } from "../support/guard.js";
import { tick } from "./project.js";

test("the built proxy and `check` judge a removal by the same disk", async () => {
  const box = new Sandbox();
  const cwd = box.path("shop");
  makeProjectInProgress(cwd);
  const tools = { run_command: { text: "done" } };
  const files = { name: "fs", command: referenceServer("filesystem", cwd) };
  const client = await box.start({
    servers: [box.mock("shell", { tools }, { cwd }), box.mock("ssh", { tools }, { cwd }), files],
  });
  const run = async (command, server = "shell") => textOf(await client.call(`${server}__run_command`, { command }));

  await tick();
  await client.call("fs__create_directory", { path: `${cwd}/scratch` });
  await client.call("fs__write_file", { path: `${cwd}/scratch/try.py`, content: "print(1)" });
  expect(await run("rm -rf scratch node_modules")).toBe("done");
  expect(await run("rm -rf node_modules", "ssh")).toContain("dangerous_command");
  expect(await run("rm -r src")).toMatch(/destructive_action.*2 uncommitted files in src/s);
  await client.call("fs__move_file", { source: `${cwd}/uploads`, destination: `${cwd}/scratch/uploads` });
  expect(await run("rm -rf scratch")).toMatch(/dangerous_command.*1 uncommitted file in scratch/s);

  const check = (command) => box.cli(["check", "shell__run_command", JSON.stringify({ command })]);
  expect(check("rm -rf dist").status).toBe(0);
  expect(check("git restore .")).toMatchObject({ status: 1, stdout: expect.stringContaining("2 uncommitted files") });
});
