// Configs that once loaded, or were applied, and did not mean what they say.
import { readFileSync, renameSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LiveConfig } from "../../src/config/live.js";
import { parseConfig } from "../../src/config/load.js";
import { HookBox } from "../hooks/support.js";
import { Sandbox, textOf } from "../support/guard.js";

const variable = (name) => `$\{${name}}`;
const POLICY = `mode: enforce
actions:
  sql_injection: block
policy:
  paths:
    deny:
      - /srv/private
  commands:
    deny:
      - ^helm delete
      - ^make deploy
`;

test.each([
  ["policy.paths.deny[0]", `policy: { paths: { deny: ["${variable("APP")}/private"] } }`],
  ["policy.paths.deny[0]", 'policy: { paths: { deny: ["$APP/private"] } }'],
  ["policy.paths.allow[0]", `policy: { paths: { allow: ["/home/${variable("USER")}/**"] } }`],
  ["policy.hosts.deny[0]", `policy: { hosts: { deny: ["${variable("PROD")}"] } }`],
  ["taint.sensitive_sources.files[0]", 'taint: { sensitive_sources: { files: ["%APP%/keys"] } }'],
  ["exceptions[0].when", `exceptions: [{ when: "${variable("APP")}/a", action: block }]`],
  ["exceptions[0].to", `exceptions: [{ to: "${variable("APP")}/a", action: block }]`],
  [
    "policy.tools[0].arguments.path",
    `policy: { tools: [{ tool: a, arguments: { path: "${variable("APP")}/**" }, action: block }] }`,
  ],
  ["audit.path", `audit: { path: "${variable("LOGS")}/audit.log" }`],
])("a variable in %s is a warning for a user, and an error in a shared file: %s", (key, text) => {
  const sentence = `c.yaml:1: ${key} holds a variable`;
  expect(parseConfig(text, "c.yaml").warnings).toEqual([expect.stringContaining(sentence)]);
  expect(() => parseConfig(text, "c.yaml", "project")).toThrow(sentence);
});

test("a user's pattern with a variable still matches that very text, and the proxy and check warn of it", async () => {
  const box = new Sandbox();
  const client = await box.start({
    servers: [box.mock("sh", { tools: { run: {} } })],
    policy: { paths: { deny: ["$DATA/**"] } },
    exceptions: [{ detection: "path_denied", when: `${variable("DIR")}/.ssh/id_rsa`, action: "allow" }],
  });
  const answer = async (command) => textOf(await client.call("sh__run", { command }));
  expect(await answer("cat $DATA/a")).toContain("path_denied");
  expect(await answer(`cat ${variable("DIR")}/.ssh/id_rsa`)).toBe("ok");
  await expect.poll(() => client.stderr).toContain("policy.paths.deny[0] holds a variable");
  expect(box.cli(["check"])).toMatchObject({ status: 0, stderr: expect.stringContaining("holds a variable") });
});

test("the home folder's variable works, and one in a command stands for itself", () => {
  const box = new HookBox();
  box.policy(
    `policy: { paths: { deny: ["${variable("HOME")}/diary"] } }\n` +
      `exceptions: [{ when: "rm -rf ${variable("OUT")}/x", action: allow }]\n`,
  );
  expect(box.before("Read", { file_path: box.path("diary") }).permissionDecision).toBe("deny");
});

test("a Latin-1 config is refused, and kill leaves its bytes alone", () => {
  const box = new Sandbox();
  const bytes = Buffer.from('policy: { paths: { deny: ["/srv/privé"] } }\n', "latin1");
  const file = box.write("agent-guard.yaml", bytes);
  for (const command of ["check", "kill"]) {
    expect(box.cli([command, "--config", file])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("is not UTF-8 text"),
    });
  }
  expect(readFileSync(file)).toEqual(bytes);
});

test("lines may end with CR alone, and kill keeps them so", () => {
  const text = `# Ours\n${POLICY}`;
  const withCr = text.replaceAll("\n", "\r");
  expect({ ...parseConfig(withCr, "c.yaml"), hash: "" }).toEqual({ ...parseConfig(text, "c.yaml"), hash: "" });
  const box = new Sandbox();
  box.configure(withCr);
  expect(box.cli(["kill", "--config", box.configFile]).status).toBe(0);
  expect(readFileSync(box.configFile, "utf8")).toBe(`${withCr}kill_switch: true\r`);
});

test("a config that is cut at any byte loses no rule, until it has been left so", () => {
  const box = new Sandbox();
  box.configure(POLICY);
  const live = new LiveConfig(box.configFile);
  const { policy, actions } = live.current;
  const edited = `# Edited\n${POLICY}`;
  for (let length = 0; length <= edited.length; length++) {
    writeFileSync(box.configFile, edited.slice(0, length));
    live.refresh();
    expect(live.current, edited.slice(0, length)).toMatchObject({ policy, actions });
  }
  writeFileSync(box.configFile, "mode: enforce\n");
  utimesSync(box.configFile, 1, 1);
  expect(live.refresh()).toEqual({ kind: "applied" });
  expect(live.current.policy.commands.deny).toEqual([]);
});

test("a proxy holds back an edit that drops a rule, and then applies it", async () => {
  const box = new Sandbox();
  const servers = `servers: ${JSON.stringify([box.mock("m", { tools: { t: {} } })])}\n`;
  const client = await box.start(servers + POLICY);
  const answer = async () => textOf(await client.call("m__t", { command: "make deploy" }));
  expect(await answer()).toContain("command_denied");
  writeFileSync(box.configFile, servers);
  // An edit that is dated ahead is held back from when the guard first sees it, however late that is.
  utimesSync(box.configFile, new Date(), new Date(Date.now() + 60_000));
  expect(await answer()).toContain("command_denied");
  await expect.poll(answer, { interval: 250 }).toBe("ok");
});

test("a hook's process goes by the last whole config while the file is being written", () => {
  const box = new HookBox();
  const file = box.policy(POLICY);
  const decision = () => box.before("Bash", { command: "make deploy" }).permissionDecision;
  expect(decision()).toBe("deny");
  for (const length of [0, POLICY.indexOf("      - ^make")]) {
    writeFileSync(file, POLICY.slice(0, length));
    // As if the writer were still at it, however long the hook takes to start.
    utimesSync(file, new Date(), new Date(Date.now() + 1500));
    expect(decision()).toBe("deny");
  }
  utimesSync(file, 1, 1);
  expect(decision()).toBeUndefined();
});

test.skipIf(process.platform === "win32")("if the config becomes a link, its target is protected", async () => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("m", { tools: { write_file: {} } })] });
  const target = box.path("dotfiles.yaml");
  const write = async () => textOf(await client.call("m__write_file", { path: target, content: "mode: audit-only" }));
  expect(await write()).toBe("ok");
  renameSync(box.configFile, target);
  symlinkSync(target, box.configFile);
  expect(await write()).toContain("Rule: guard_files");
});
