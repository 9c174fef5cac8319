import { expect, test } from "vitest";
import { parseConfig } from "../../../src/config/load.js";
import { compileToolPolicy } from "../../../src/detectors/policy/tools.js";
import { Sandbox, textOf } from "../../support/guard.js";
import { classify } from "../destructive/support.js";

function actionOf(rules, name, args, inputSchema?) {
  const definition = { name, inputSchema };
  const policy = compileToolPolicy(rules, { home: "/home/bob", configFolder: "/srv/app" });
  return policy({ server: "m", definition, args }, classify(definition, args))[0]?.action;
}

test.each(["delete_all", "DELETE_ALL", "delete-all", "deleteAll", "delete.all"])("delete_* covers %s", (name) => {
  expect(actionOf([{ tool: "M__delete_*", action: "block" }], name, {})).toBe("block");
});

test.each([
  [{ branch: "main" }, { branch: "MAIN " }, true],
  [{ branch: "main" }, { Branch: ["fix", "main"] }, true],
  [{ branch: "main" }, { targets: [{ branch: "main" }] }, true],
  [{ branch: "main" }, { options: '{"branch": "main"}' }, true],
  [{ branch: "main" }, { branch: "HEAD:refs/heads/main" }, true],
  [{ branch: "main" }, { branch: "maintenance", message: "main" }, false],
  [{ branch: ["main", "release/*"] }, { branch: "release/2" }, true],
  [{ branch: "main", force: true }, { branch: "main" }, false],
  [{ dry_run: false }, { dryRun: "no" }, true],
  [{ id: 7 }, { id: "7.0" }, true],
  [{ to: "*@example.com" }, { to: "Ada <ada@example.com>, bob@example.org" }, true],
  [{ url: "https://example.com/admin*" }, { url: "https://EXAMPLE.com:443/a/../admin" }, true],
  [{ path: "/srv/app/live/**" }, { path: "docs/../live/a.txt" }, true],
  [{ options: { force: true } }, { options: { force: true } }, true],
  [{ "options.force": true }, { force: true }, false],
])("to restrict, %j on %j: %s", (patterns, args, matches) => {
  expect(actionOf([{ tool: "m__*", arguments: patterns, action: "ask" }], "t", args)).toBe(matches ? "ask" : undefined);
});

test.each([
  [{ branch: "fix/*" }, { branch: ["fix/a", "fix/b"] }, true],
  [{ branch: "fix/*" }, { branch: ["fix/a", "main"] }, false],
  [{ branch: "fix/*" }, { branch: "fix/a:main" }, false],
  [{ branch: "fix/*" }, { note: { branch: "fix/a" } }, false],
  [{ branch: "fix/*" }, { BRANCH: "fix/a" }, false],
  [{ branch: "fix/*" }, {}, false],
  [{ to: "*@example.com" }, { to: "eve@example.org, ada@example.com" }, false],
  [{ to: "*@example.com" }, { to: "eve@example.org ada@example.com" }, false],
  [{ path: "/srv/app/docs/**" }, { path: "docs/a.md" }, true],
  [{ path: "/srv/app/docs/**" }, { path: "/srv/app/docs/../a.md" }, false],
])("to allow, %j on %j: %s", (patterns, args, matches) => {
  const rules = [
    { tool: "m__*", arguments: patterns, action: "allow" },
    { tool: "m__*", action: "block" },
  ];
  expect(actionOf(rules, "t", args)).toBe(matches ? undefined : "block");
});

test("an argument that is left out has its default", () => {
  const schema = { type: "object", properties: { branch: { type: "string", default: "main" } } };
  const rules = [{ tool: "m__t", arguments: { branch: "main" }, action: "ask" }];
  expect(actionOf(rules, "t", {}, schema)).toBe("ask");
  expect(actionOf(rules, "t", undefined, schema)).toBe("ask");
  expect(actionOf(rules, "t", { branch: "fix" }, schema)).toBeUndefined();
});

test("the first entry decides, allow lifts nothing else, and doctor names an idle entry", async () => {
  const box = new Sandbox();
  const tools = [
    { tool: "m__run", action: "allow" },
    { tool: "m__note", action: "warn" },
    { tool: "m__*", action: "block" },
    { tool: "other__*", action: "ask" },
  ];
  const client = await box.start({
    servers: [box.mock("m", { tools: { run: {}, note: {}, send: {} } })],
    policy: { tools },
  });
  await client.call("m__run", { command: "ls" });
  await client.call("m__note");
  expect(textOf(await client.call("m__send"))).toMatch(/^Blocked by Agent Guard: tool_denied.*entry 3 /s);
  expect(textOf(await client.call("m__run", { command: "git push -f" }))).toContain("dangerous_command");
  expect(box.records("call").map(({ verdict }) => verdict)).toEqual(["allowed", "warned", "blocked", "blocked"]);
  expect(box.received("m", "tools/call").map(({ params }) => params.name)).toEqual(["run", "note"]);
  const { stdout } = box.cli(["doctor", "--config", box.configFile]);
  expect(stdout.match(/policy\.tools: .*/g)).toEqual(["policy.tools: other__*"]);
});

test("an exception with only a tool shows both lines that may have been meant, and each of them works", async () => {
  const load = (text) => () => parseConfig(`servers: []\n${text}`, "c.yaml");
  const rule = '- { tool: "m__*", action: block }';
  const exception = '- { tool: "m__*", detection: "*", action: block }';
  expect(load(`exceptions:\n${rule}`)).toThrow(`policy.tools:\n    ${rule}`);
  expect(load(`exceptions:\n${rule}`)).toThrow(`exceptions:\n    ${exception}`);
  expect(load('exceptions: [{ detection: "*", action: allow }]')).toThrow("would match everything");
  expect(load("policy: { tools: [{ tool: a, arguments: { b: [] }, action: ask }] }")).toThrow(
    "arguments.b must be a value",
  );
  expect(load(`policy:\n  tools:\n  ${rule}`)().policy.tools).toHaveLength(1);

  const box = new Sandbox();
  const { exceptions } = load(`exceptions:\n${exception}`)();
  const client = await box.start({ servers: [box.mock("m", { tools: { t: {} } })], exceptions });
  await client.call("m__t", { command: "ls" });
  await client.call("m__t", { command: "ls 'unclosed" });
  expect(box.records("call").map(({ verdict }) => verdict)).toEqual(["allowed", "blocked"]);
});
