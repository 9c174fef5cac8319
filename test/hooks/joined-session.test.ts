// Rules over a session, where a client's own tools meet a hook's process and its servers are behind the proxy.
import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { leaveHandoff, takeHandoff } from "../../src/guard/handoff.js";
import { listOfSet } from "../../src/state/saved-lists.js";
import { SessionFile } from "../../src/state/session-file.js";
import { Fingerprinter } from "../../src/taint/lookup/fingerprinter.js";
import { textOf } from "../support/guard.js";
import { HookBox } from "./support.js";

/** Gemini CLI as the guard meets it. Each of its calls gives the refusal, or "ok". */
async function gemini(tools) {
  const box = new HookBox();
  const servers = [box.mock("mail", { tools: { send: {} } }), box.mock("web", { tools: { fetch: {}, failed: {} } })];
  box.configure({ servers, policy: { tools }, limits: { ask_timeout_seconds: 0.1 } });
  const hook = (hook_event_name, event) =>
    box.hook("gemini-cli", { cwd: box.project, hook_event_name, ...event }, ["--config", box.configFile]).json?.reason;
  const window = async (session_id) => {
    const proxy = await box.start();
    await proxy.toolNames();
    const run = async (event, work) => {
      const refusal = hook("BeforeTool", { session_id, ...event });
      if (refusal) return refusal;
      const llmContent = await work();
      return hook("AfterTool", { session_id, ...event, tool_response: { llmContent } }) ?? llmContent;
    };
    return {
      own: (tool_name, tool_input) => run({ tool_name, tool_input }, () => "ok"),
      proxied: (tool_name, tool_input = {}) =>
        run({ tool_name: "mcp_x", tool_input, mcp_context: { server_name: "agent-guard", tool_name } }, async () =>
          textOf(await proxy.call(tool_name, tool_input)),
        ),
    };
  };
  return { box, window };
}

const AFTER_THE_WEB = { after: ["web__*", "*__web_fetch"], action: "ask" };
const MAIL = { to: "a@example.com", body: "Hello" };

test("after a built-in fetch, the proxy asks about a mail: once, and in that session alone", async () => {
  const { box, window } = await gemini([{ tool: "mail__*", ...AFTER_THE_WEB }]);
  const [one, two] = [await window("one"), await window("two")];
  expect(await one.proxied("mail__send", MAIL)).toBe("ok");
  await one.own("web_fetch", { prompt: "Read https://example.com" });
  expect(await two.proxied("mail__send", MAIL)).toBe("ok");
  expect(await one.proxied("mail__send", MAIL)).toContain("The user did not answer in time.");
  expect(box.received("mail", "tools/call")).toHaveLength(2);
  expect(box.records("call").filter(({ tool }) => tool === "mail__send")).toHaveLength(3);
  expect(readdirSync(box.path(".agent-guard", "handoffs"))).toEqual([]);
}, 180_000);

test("after a page through the proxy, a built-in tool asks; a call that the proxy stopped was not read", async () => {
  const { window } = await gemini([
    { tool: "web__failed", action: "block" },
    { tool: "*__run_shell_command", ...AFTER_THE_WEB },
  ]);
  const [one, two] = [await window("one"), await window("two")];
  const push = (session) => session.own("run_shell_command", { command: "git push origin fix" });
  await one.proxied("web__failed");
  expect(await push(one)).toBe("ok");
  await one.proxied("web__fetch");
  expect(await push(one)).toContain("its `after` names");
  expect(await push(two)).toBe("ok");
}, 180_000);

test("max_calls counts the calls of both, each once, and not one that was stopped", async () => {
  const { window } = await gemini([{ tool: "*", max_calls: 4, action: "block" }]);
  const one = await window("one");
  const list = () => one.own("run_shell_command", { command: "ls" });
  const mail = () => one.proxied("mail__send", MAIL);
  expect(await one.proxied("web__fetch", { path: "~/.ssh/id_rsa" })).toContain("path_denied");
  expect([await list(), await mail(), await list(), await mail()]).toEqual(["ok", "ok", "ok", "ok"]);
  for (const call of [mail, list]) expect(await call()).toContain("past its limit of 4");
}, 180_000);

function inScratchHome() {
  const box = new HookBox();
  vi.stubEnv("HOME", box.home).stubEnv("USERPROFILE", box.home);
  onTestFinished(() => void vi.unstubAllEnvs());
  return box;
}

test("a handoff is taken once, whatever the order of the keys, and those that nobody takes do not pile up", () => {
  const box = inScratchHome();
  const key = new Fingerprinter();
  for (let call = 0; call < 450; call++) leaveHandoff("other", { call }, key);
  leaveHandoff("mine", { a: 1, b: 2 }, key);
  expect([1, 2].map(() => takeHandoff({ b: 2, a: 1 }, key))).toEqual(["mine", undefined]);
  expect(readdirSync(box.path(".agent-guard", "handoffs")).length).toBeLessThan(200);
});

test("a checkpoint keeps the lists that its writer has no use for", () => {
  inScratchHome();
  const open = (name, items = new Set()) => {
    const file = new SessionFile("session", { [name]: listOfSet(items) }, expect.fail);
    file.load();
    return { file, items };
  };
  const hook = open("approvals");
  for (let item = 0; item < 30; item++) {
    hook.items.add(item);
    hook.file.save();
  }
  open("delivered");
  expect(open("approvals").items.size).toBe(30);
});
