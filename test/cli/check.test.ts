import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { expand } from "../support/fake.js";
import { referenceServer, Sandbox } from "../support/guard.js";

const KEY = expand("ghp_{alnum:36}");

describe("check", () => {
  test("prints the effective config without its secrets", () => {
    const box = new Sandbox();
    box.configure({
      servers: [
        {
          name: "a",
          command: ["x", `--token=${KEY}`, "--api-key", expand("{alnum:32}")],
          env: { A: "hunter2", B: "${B}", C: "${C:-hunter2}" },
        },
      ],
    });
    const { status, stdout } = box.cli(["check"]);
    expect(status).toBe(0);
    expect(stdout).not.toContain("hunter2");
    expect(parse(stdout)).toMatchObject({
      mode: "enforce",
      servers: [
        { command: ["x", "--token=[REDACTED]", "--api-key", "[REDACTED]"], env: { A: "[REDACTED]", B: "${B}" } },
      ],
    });
  });

  test("explains a call under the defaults if there is no config, but not if the named one is missing", () => {
    const box = new Sandbox();
    const check = (tool, command, ...rest) => box.cli(["check", tool, JSON.stringify({ command }), ...rest]);
    expect(check("claude-code__Bash", "ls")).toMatchObject({ status: 0, stderr: "" });
    expect(check("sh__run", "cat ~/.ssh/id_rsa").stdout).toContain("block: path_denied");
    expect(check("Bash", "ls").stderr).toContain("Give the tool's full name");
    expect(check("sh__run", "ls", "--config", "typo.yaml").stderr).toContain("There is no config at");
  });

  test.each(["check", "run", "doctor"])("%s reports a mistake in a line, without a stack trace", (command) => {
    const box = new Sandbox();
    expect(box.cli([command])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^There is no config at .*\n$/),
    });
    box.configure("servers: []\nkillswitch: true\n");
    expect(box.cli([command])).toMatchObject({
      status: 1,
      stdout: "",
      stderr: 'agent-guard.yaml:2: killswitch is not a known key. Did you mean "kill_switch"?\n',
    });
  });

  test("explains a block, and the line that it offers allows the call; nothing is called or written", () => {
    const box = new Sandbox();
    const inputSchema = {
      type: "object",
      properties: { input: { type: "string", description: "The shell command to run" } },
    };
    box.configure({ servers: [box.mock("m", { tools: { go: { definition: { inputSchema } } } })] });
    const call = ["check", "m__go", '{"input": "sudo rm -rf build"}'];
    const { status, stdout } = box.cli(call);
    expect(status).toBe(1);
    expect(stdout).toMatch(/input +command .*rm -rf build[\s\S]*block: dangerous_command[\s\S]*Verdict: blocked\n$/);

    box.configure(`${readFileSync(box.configFile, "utf8")}exceptions:\n${/^ +- \{.*/m.exec(stdout)[0]}\n`);
    expect(box.cli(call)).toMatchObject({ status: 0, stdout: expect.stringContaining("Verdict: allowed") });
    expect([box.received("m", "tools/call"), existsSync(box.path(".agent-guard"))]).toEqual([[], false]);
  });

  test("says when it would ask, when a server is broken, and when a tool or the JSON is wrong", () => {
    const box = new Sandbox();
    box.configure({
      servers: [box.mock("m", { tools: { read_file: {} } }), { name: "gone", command: ["no-such-program"] }],
      actions: { dangerous_command: "ask" },
    });
    expect(box.cli(["check", "gone__run", "-"], { input: '{"command": "rm -rf x"}' })).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/could not be started[\s\S]*unless you allow it when asked/),
    });
    expect(box.cli(["check", "m__read_fil"]).stderr).toContain('Did you mean "read_file"?');
    expect(box.cli(["check", "x__y"]).stderr).toContain("the servers are: m, gone");
    expect(box.cli(["check", "m__read_file", "{"]).stderr).toContain("not JSON");
  });
});

describe("doctor", () => {
  test("reports tools, shortened names, sinks, unclassified arguments and idle patterns", () => {
    const box = new Sandbox();
    const odd = { definition: { inputSchema: { type: "object", properties: { zorp: { type: "string" } } } } };
    box.configure({
      servers: [
        { name: "fs", command: referenceServer("filesystem", box.home), tools: { exclude: ["move_*", "delete_*"] } },
        box.mock("chat", { tools: { send: {}, odd, ["long".repeat(15)]: {} } }),
      ],
      taint: { external_sinks: { tools: ["*send*", "wikki__*"] } },
    });
    const { status, stdout } = box.cli(["doctor"]);
    expect(status).toBe(0);
    for (const expected of [
      /fs +started +\d+ ms +13 \(1 hidden\)/,
      /Sinks: send\n/,
      /Unclassified arguments: odd\.zorp/,
      /exposed as chat__longlong/,
      /external_sinks\.tools: wikki__\*\n {2}tools of fs: delete_\*\n/,
      /Kill switch: off/,
    ])
      expect(stdout).toMatch(expected);
  });

  test("fails on a broken server, and shows its last words", () => {
    const box = new Sandbox();
    box.configure({ servers: [box.mock("m", { exitAtStart: `cannot sign in with ${KEY}` })], kill_switch: true });
    const { status, stdout } = box.cli(["doctor"]);
    expect(status).toBe(1);
    expect(stdout).toMatch(
      /m +broken[\s\S]*It exited with code 1\n {2}stderr: cannot sign in with \[REDACTED\][\s\S]*Kill switch: ON/,
    );
  });
});

test("every command has help with an example", () => {
  const box = new Sandbox();
  const commands = [
    ...box
      .cli(["--help"])
      .stdout.split("Commands:")[1]
      .matchAll(/^ {2}(?!help|agent)(\w+)/gm),
  ].map(([, name]) => name);
  expect(commands.toSorted()).toEqual([
    "allow",
    "anchor",
    "approve",
    "check",
    "doctor",
    "export",
    "hook",
    "init",
    "kill",
    "login",
    "report",
    "resume",
    "run",
    "serve",
    "tail",
    "verify",
  ]);
  for (const command of commands) {
    expect(box.cli([command, "--help"]).stdout).toMatch(new RegExp(`Examples?:\n +agent-guard ${command}`));
  }
});
