// A message that is large enough for the worker, through each front end and under each source of rules.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { METHOD_NOT_FOUND } from "../../../src/wire/message.js";
import { startService } from "../../serve/support.js";
import { sendJson, serve } from "../../servers/support/http.js";
import { expand } from "../../support/fake.js";
import { CLI, referenceServer, Sandbox, textOf } from "../../support/guard.js";
import { hasTerminal, inTerminal } from "../../support/terminal.js";

const PADDING = "plain words\n".repeat(100_000);
const KEY = expand("ghp_{alnum:36}");
const OK = { text: "ok" };
const LARGE = { text: PADDING };
const SMALL = { text: "Hello" };

const hook = async (client, event) =>
  textOf(await client.call("agent-guard.hook", { client: "claude-code", session_id: "one", ...event }));

test("max_calls counts large and small calls that are judged side by side", async () => {
  const box = new Sandbox();
  const servers = ["a", "b"].map((name) => box.mock(name, { tools: { post: OK } }));
  const client = await box.start({ servers, policy: { tools: [{ tool: "*", max_calls: 2, action: "block" }] } });
  await client.toolNames();
  expect(textOf(await client.call("a__post", { ...LARGE, path: "~/.ssh/id_rsa" }))).toContain("path_denied");
  const large = client.call("a__post", LARGE);
  const texts = [await client.call("b__post", SMALL), await client.call("b__post", SMALL), await large].map(textOf);
  expect(texts.filter((text) => text === "ok")).toHaveLength(2);
  expect(textOf(await client.call("a__post", LARGE))).toContain("past its limit of 2");
}, 120_000);

test("a large call counts in the session of the client's hooks too", async () => {
  const box = new Sandbox();
  const servers = [box.mock("a", { tools: { post: OK } })];
  box.configure({ servers, policy: { tools: [{ tool: "*", max_calls: 1, action: "block" }] } });
  const client = await box.start(undefined, { name: "claude-code" });
  await client.toolNames();
  const before = { hook_event_name: "PreToolUse", cwd: box.home };
  await hook(client, { ...before, tool_name: "Bash", tool_input: { command: "ls" } });
  await hook(client, { ...before, tool_name: "mcp__agent-guard__a__post", tool_input: LARGE });
  expect(textOf(await client.call("a__post", LARGE))).toContain("past its limit of 1");
}, 120_000);

test("a project's rules, `after` and an edit of the config hold for large messages", async () => {
  const box = new Sandbox();
  const tools = { read: { text: `${PADDING}acme_0123456789` }, post: OK, note: OK };
  const servers = [box.mock("s", { tools })];
  box.write(
    ".agent-guard.yaml",
    JSON.stringify({
      patterns: { secrets: [{ id: "acme", regex: "acme_[0-9]{10}" }] },
      policy: { tools: [{ tool: "s__post", after: "s__read", action: "block" }] },
    }),
  );
  const client = await box.start({ servers });
  expect(textOf(await client.call("s__post", LARGE))).toBe("ok");
  expect(textOf(await client.call("s__read"))).toContain("[REDACTED:acme:");
  for (const args of [SMALL, LARGE]) expect(textOf(await client.call("s__post", args))).toContain("tool_denied");

  expect(textOf(await client.call("s__note", LARGE))).toBe("ok");
  box.configure({ servers, policy: { tools: [{ tool: "s__note", action: "block" }] } });
  expect(textOf(await client.call("s__note", LARGE))).toContain("tool_denied");
}, 120_000);

test.runIf(hasTerminal)(
  "a large call that was stopped can be allowed, once",
  async () => {
    const box = new Sandbox();
    const client = await box.start({ servers: [box.mock("s", { tools: { run: OK } })] });
    const run = async () => textOf(await client.call("s__run", { command: "rm -rf /srv/x", input: PADDING }));
    const [, id] = /`agent-guard allow (\w+)/.exec(await run());
    expect(inTerminal(box, ["allow", id, "--yes"]).status).toBe(0);
    expect(await run()).toBe("ok");
    expect(await run()).toContain("dangerous_command");
  },
  120_000,
);

test("over HTTP, a key in a large file is masked, stopped for all sessions, restored and repaired", async () => {
  const box = new Sandbox();
  const content = `GITHUB_TOKEN=${KEY}\n`;
  const path = box.write("work/settings.ini", content + PADDING);
  const servers = [
    { name: "fs", command: referenceServer("filesystem", box.path("work")) },
    box.mock("chat", { tools: { post_message: OK } }),
  ];
  const service = await startService(box, { servers });
  const [one, two] = [await service.client("one"), await service.client("two")];
  const { text } = (await one.callTool({ name: "fs__read_text_file", arguments: { path } })).content[0];
  expect(text).not.toContain(KEY);
  const sent = await two.callTool({ name: "chat__post_message", arguments: { text: PADDING + KEY } });
  expect(textOf(sent)).toContain("taint_leak");

  await two.callTool({ name: "fs__write_file", arguments: { path, content: `${text}more\n` } });
  const isWhole = (ending) => readFileSync(path, "utf8") === content + PADDING + ending;
  expect(isWhole("more\n")).toBe(true);
  expect(box.logText()).not.toContain(KEY);
}, 120_000);

test("a hook's large result holds up no call, and is masked by the rules of its own folder", async () => {
  const box = new Sandbox();
  box.write("app/.agent-guard.yaml", JSON.stringify({ patterns: { secrets: [{ id: "acme", regex: "acme_[0-9]+" }] } }));
  const servers = [box.mock("chat", { tools: { post_message: OK } })];
  const client = await box.start({ servers }, { name: "claude-code" });
  await client.toolNames();
  const order = [];
  const answer = hook(client, {
    hook_event_name: "PostToolUse",
    cwd: box.path("app"),
    tool_name: "Bash",
    tool_input: { command: "make" },
    tool_response: { stdout: `${PADDING}acme_0123456789 ${KEY}`, stderr: "" },
  }).finally(() => order.push("hook"));
  await client.call("chat__post_message", SMALL).finally(() => order.push("call"));
  expect((await answer).slice(PADDING.length)).toMatch(/\[REDACTED:acme:\w+\] \[REDACTED:github/);
  expect(order).toEqual(["call", "hook"]);
  expect(textOf(await client.call("chat__post_message", { text: KEY }))).toContain("taint_leak");
}, 120_000);

test("a hook's large call holds up no other, and its question is left to the client", async () => {
  const box = new Sandbox();
  const servers = [box.mock("chat", { tools: { post_message: OK } })];
  const client = await box.start({ servers }, { name: "claude-code" });
  await client.toolNames();
  const before = { hook_event_name: "PreToolUse", cwd: box.home, tool_name: "Bash" };
  const decide = async (description) =>
    JSON.parse(await hook(client, { ...before, tool_input: { command: `terraform destroy # ${description}` } }));
  const order = [];
  const large = decide("word ".repeat(100_000)).finally(() => order.push("hook"));
  await client.call("chat__post_message", SMALL).finally(() => order.push("call"));
  for (const { hookSpecificOutput } of [await large, await decide("word")]) {
    expect(hookSpecificOutput.permissionDecision).toBe("ask");
    expect(hookSpecificOutput.permissionDecisionReason).toContain("destructive_action");
  }
  expect(order).toEqual(["call", "hook"]);
}, 120_000);

test("openSession finds the worker, whatever options its own program was started with", () => {
  const box = new Sandbox();
  box.configure({ servers: [box.mock("s", { tools: { read: { text: PADDING + KEY } } })] });
  const program = `
    import { openSession } from "${new URL("index.js", pathToFileURL(CLI))}";
    const session = openSession({ config: "agent-guard.yaml" });
    console.log((await session.callTool("s__read")).content[0].text.slice(-400));
    await session.close();`;
  const options = { cwd: box.home, env: box.env, encoding: "utf8", timeout: 100_000 } as const;
  const { stdout, status } = spawnSync(process.execPath, ["--input-type=module", "-e", program], options);
  expect(stdout).toContain("[REDACTED:github");
  expect(status).toBe(0);
}, 120_000);

test("a large call to a remote server of 2026-07-28 has the headers that its arguments give", async () => {
  const page = { type: "object", properties: { region: { type: "string", "x-mcp-header": "Region" } } };
  const results = {
    "server/discover": { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } },
    "tools/list": { tools: [{ name: "put", inputSchema: { type: "object", properties: { page } } }] },
    "tools/call": { content: [] },
  };
  const remote = await serve((_, response, { json: { id, method } = {} }) => {
    const reply = method in results ? { result: results[method] } : METHOD_NOT_FOUND;
    sendJson(response, "result" in reply ? 200 : 400, { jsonrpc: "2.0", id, ...reply });
  });
  const client = await new Sandbox().start({ servers: [{ name: "s", url: remote.url }] });
  const lines = Object.fromEntries(Array.from({ length: 60_000 }, (_, line) => [line, "some plain words ".repeat(2)]));
  await client.call("s__put", { page: { region: "eu", ...lines } });
  expect(remote.posted("tools/call")[0].headers["mcp-param-region"]).toBe("eu");
}, 60_000);
