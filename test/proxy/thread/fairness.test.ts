import { expect, test } from "vitest";
import { expand } from "../../support/fake.js";
import { Sandbox, textOf } from "../../support/guard.js";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
/** A few kilobytes that expand to 20,000 paths. */
const LOOP = `for f in ${times(200, (word) => `w${word}`).join(" ")}; do\n${times(100, (line) => `cat $f.${line}`).join("\n")}\ndone`;
const OK = { text: "ok" };
const SHELL = { tools: { run_command: OK } };

/** Gives the names of the calls in the order in which they were answered. */
async function orderOf(calls) {
  const order = [];
  await Promise.all(Object.entries(calls).map(([name, call]) => call.then(() => order.push(name))));
  return order;
}

test("another server's call overtakes an awkward one, and the same server's does not", async () => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("shell", SHELL), box.mock("other", { tools: { ping: OK } })] });
  await client.request("tools/list");
  const order = await orderOf({
    awkward: client.call("shell__run_command", { command: LOOP }),
    same: client.call("shell__run_command", { command: "ls" }),
    other: client.call("other__ping"),
  });
  expect(order).toEqual(["other", "awkward", "same"]);
  expect(box.received("shell", "tools/call").map(({ params }) => params.arguments.command)).toEqual([LOOP, "ls"]);
});

test.each([
  ["an awkward command", "Bash", LOOP],
  ["a patch of many files", "apply_patch", times(1000, (file) => `*** Add File: ${file}.txt\n+text\n`).join("")],
])("a server's call overtakes %s that Codex's hook has sent", async (_, tool_name, command) => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("other", { tools: { ping: OK } })] }, { name: "codex" });
  await client.request("tools/list");
  const event = { client: "codex", hook_event_name: "PreToolUse", session_id: "one", cwd: box.home, tool_name };
  await Promise.all([
    client.call("agent-guard.hook", { ...event, tool_input: { command } }),
    client.call("other__ping"),
  ]);
  const tools = box.records().map(({ tool }) => tool);
  expect(tools.slice(tools.indexOf("other__ping"))).toContain(`codex__${tool_name}`);
});

test("a call that is cancelled or halted while it is judged never reaches its server", async () => {
  const box = new Sandbox();
  const client = await box.start({ servers: [box.mock("shell", SHELL)] });
  await client.request("tools/list");
  const params = { name: "shell__run_command", arguments: { command: LOOP } };
  client.send({ jsonrpc: "2.0", id: "gone", method: "tools/call", params });
  client.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: "gone" } });
  await client.call("shell__run_command", { command: "ls" });

  const halted = client.call("shell__run_command", { command: LOOP });
  await client.request("ping");
  box.configure({ servers: [box.mock("shell", SHELL)], kill_switch: true });
  // Any call makes the guard look at its config, which it would otherwise do a moment later.
  await client.request("tools/call", { name: "none" });
  expect(textOf(await halted)).toContain("kill_switch");
  expect(box.received("shell", "tools/call").map(({ params }) => params.arguments.command)).toEqual(["ls"]);
});

test("a call and a result that are parsed and written in pieces arrive whole", async () => {
  const box = new Sandbox();
  const key = expand("ghp_{alnum:36}");
  const text = 'a "plain" line \\ é 😀\n'.repeat(200_000);
  const client = await box.start({ servers: [box.mock("s", { tools: { work: { text: `${text}${key}` } } })] });
  const { content } = await client.call("s__work", { text });
  expect(box.received("s", "tools/call")[0].params.arguments.text === text).toBe(true);
  expect(content[0].text.startsWith(`${text}[REDACTED:`)).toBe(true);
}, 120_000);

test("a large notice comes before the result that follows it, and its secret is masked", async () => {
  const box = new Sandbox();
  const key = expand("ghp_{alnum:36}");
  const data = `${"plain words ".repeat(200_000)}${key}`;
  const work = { notify: [{ method: "notifications/message", params: { level: "info", data } }], text: "done" };
  const client = await box.start({ servers: [box.mock("s", { tools: { work } })] });
  await client.call("s__work");
  const [notice] = client.heard("notifications/message");
  expect(notice.data.slice(-60)).toMatch(/words \[REDACTED:/);
});
