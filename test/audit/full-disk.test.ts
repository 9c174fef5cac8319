// A limit on file sizes stands in for a full disk: it needs no root, and the system refuses the writes in the same way.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { writeState } from "../../src/state/folder.js";
import { CLI, Sandbox, textOf } from "../support/guard.js";

const SERVERS = "servers: [{ name: a, command: [a] }]\n";

function withoutSpace(box, ...args) {
  const command = ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, CLI, ...args];
  return spawnSync("sh", command, { cwd: box.home, env: box.env, encoding: "utf8" });
}

async function startProxy(box) {
  const client = await box.start({ servers: [box.mock("a", { tools: { b: { text: "ran" } } })] });
  return async () => textOf(await client.call("a__b"));
}

describe.skipIf(process.platform === "win32")("without space", () => {
  test("kill halts a running proxy", async () => {
    const box = new Sandbox();
    const call = await startProxy(box);
    expect(withoutSpace(box, "kill").status).toBe(0);
    expect(await call()).toContain("kill_switch");
    expect(withoutSpace(box, "resume").status).toBe(0);
    expect(await call()).toBe("ran");
  });

  test("kill --config leaves the config whole, and names the way that works", () => {
    const box = new Sandbox();
    box.configure(SERVERS);
    const { status, stderr } = withoutSpace(box, "kill", "--config", box.configFile);
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining("run: agent-guard kill") });
    expect(readFileSync(box.configFile, "utf8")).toBe(SERVERS);
  });
});

test("kill works when the state folder cannot be made", async () => {
  const box = new Sandbox();
  const obstacle = box.write(".agent-guard", "");
  expect(box.cli(["kill"]).status).toBe(0);
  rmSync(obstacle);
  const call = await startProxy(box);
  expect(await call()).toContain("kill_switch");
  box.cli(["resume"]);
  expect(await call()).toBe("ran");
});

test("kill --config and resume change no other byte", () => {
  const box = new Sandbox();
  const config = (value) => Buffer.from(`\ufeff# café\r\nkill_switch: ${value}\r\n${SERVERS}`);
  writeFileSync(box.configFile, config(false));
  box.cli(["kill", "--config", box.configFile]);
  expect(readFileSync(box.configFile)).toEqual(config(true));
  box.cli(["resume", "--config", box.configFile]);
  expect(readFileSync(box.configFile)).toEqual(config(false));
});

test("a state file that cannot be written leaves no draft", () => {
  const box = new Sandbox();
  mkdirSync(box.path("pins.json"));
  expect(() => writeState(box.path("pins.json"), {})).toThrow();
  expect(readdirSync(box.home)).toEqual(["pins.json"]);
});
