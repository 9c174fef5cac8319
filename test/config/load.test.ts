import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { withKillSwitch } from "../../src/config/kill-switch.js";
import { parseConfig, settingsOf } from "../../src/config/load.js";
import { expandVariables } from "../../src/config/variables.js";

const SERVERS = "servers:\n  - name: fs\n    command: [node, server.js]\n";

const settings = (text) => settingsOf(parseConfig(text, "guard.yaml"));

function mistakes(text) {
  try {
    parseConfig(text, "guard.yaml");
  } catch (error) {
    return error.message.split("\n");
  }
  return [];
}

test("the example config loads, and shows the defaults", () => {
  const example = settings(readFileSync("agent-guard.example.yaml", "utf8"));
  expect({ ...example, servers: [] }).toEqual(settings("servers: []"));
});

test("every mistake is reported at once, with its line and a suggestion", () => {
  const text = `${SERVERS}    evn: {}\n  - name: fs\n    command: node server.js\nkillswitch: true\nmode: auditonly\nactions:\n  dangerous_command: redact\n  taint_leak: blokc\nlimits: { max_taint_entries: 0 }\n`;
  expect(mistakes(text)).toEqual([
    'guard.yaml:4: servers[0].evn is not a known key. Did you mean "env"?',
    'guard.yaml:5: servers[1].name repeats "fs". Each server needs a name of its own.',
    'guard.yaml:6: servers[1].command must be a list, not text. Write it as ["first", "second"].',
    'guard.yaml:7: killswitch is not a known key. Did you mean "kill_switch"?',
    'guard.yaml:8: mode must be one of enforce, audit-only. Did you mean "audit-only"?',
    expect.stringContaining("guard.yaml:10: actions.dangerous_command cannot be redact"),
    'guard.yaml:11: actions.taint_leak must be one of allow, redact, warn, ask, block. Did you mean "block"?',
    "guard.yaml:12: limits.max_taint_entries must be at least 1.",
  ]);
});

test.each([
  ["- a", "guard.yaml:1: the config must be a group of keys, not a list."],
  ["servers:\n  - name: a\n", "guard.yaml:2: servers[0].command is required."],
  ["servers:\n  - { name: a, command: [x], url: 'https://example.com' }\n", "either a command or a url"],
  ["servers:\n  - { name: a, command: [npx], args: [x] }\n", "Put the arguments in the command list"],
  [`${SERVERS}actions:\n  taint_leak:\n`, "guard.yaml:5: actions.taint_leak must be one of"],
  [`${SERVERS}policy:\n  hosts:\n    allow:\n`, "policy.hosts.allow must be a list, not empty."],
  [`${SERVERS}mode:\u00a0enforce\nkill_switch: true\n`, "guard.yaml:4: This line has a no-break space"],
  [`${SERVERS}policy: { hosts: { deny: [192.0.2.0/33] } }\n`, "policy.hosts.deny[0] is not an address range"],
  [`${SERVERS}mode: enforce\nmode: audit-only\n`, "guard.yaml:5: Map keys must be unique"],
  [`${SERVERS}policy:\n  paths:\n    deny: [*.pem]\n`, "guard.yaml:6: *.pem reads as a YAML alias"],
  [`${SERVERS}policy: { commands: { deny: ["(a"] } }\n`, "policy.commands.deny[0] is not a regular expression"],
  [`${SERVERS}exceptions: [{ action: allow }]\n`, "exceptions[0] would match everything"],
  [
    `${SERVERS}exceptions: [{ rule: external_sink, action: allow }]\n`,
    'is not a known rule. Did you mean "external_sinks"?',
  ],
  [`${SERVERS}exceptions: [{ tool: a, action: redact }]\n`, "exceptions[0].action cannot be redact"],
])("%j is refused in one line", (text, message) => {
  expect(mistakes(text)).toEqual([expect.stringContaining(message)]);
});

test.each([
  ["a BOM and CRLF", `\uFEFF${SERVERS}mode: audit-only\nkill_switch: true\n`.replaceAll("\n", "\r\n")],
  [
    "letter case and YAML 1.1 booleans",
    `${SERVERS}mode: Audit-Only\nkill_switch: Yes\nactions: { taint_leak: BLOCK }\n`,
  ],
  ["empty sections", `${SERVERS}mode: audit-only\nkill_switch: true\nactions:\n  # taint_leak: warn\nexceptions:\n`],
])("%s change nothing", (_, text) => {
  expect(settings(text)).toEqual(settings(`${SERVERS}mode: audit-only\nkill_switch: true\n`));
});

test("launch values reach the server as they were typed", () => {
  const { servers } = settings(
    "servers:\n  - name: 7\n    command: [run, 1.10, 007, true, null]\n    env:\n      ID: 12345678901234567890\n      EMPTY:\n",
  );
  expect(servers[0]).toMatchObject({
    name: "7",
    command: ["run", "1.10", "007", "true", "null"],
    env: { ID: "12345678901234567890", EMPTY: "" },
  });
});

test("the log's path is relative to the config", () => {
  expect(parseConfig(`${SERVERS}audit: { path: logs/a.log }`, "some/guard.yaml").audit.path).toBe(
    resolve("some/logs/a.log"),
  );
});

test("variables expand, and one that cannot is named", () => {
  expect(expandVariables("${A} ${env:A} ${B:-x} ${E:-y} $${A} $A", { A: "a", E: "" })).toBe("a a x y ${A} $A");
  expect(() => expandVariables("${C}", {})).toThrow("the environment variable C is not set");
  expect(() => expandVariables("${input:key}", {})).toThrow("${input:key} is not an environment variable");
});

describe("setting kill_switch keeps every other byte", () => {
  test.each([
    [`${SERVERS}kill_switch: false # stop\n`, `${SERVERS}kill_switch: true # stop\n`],
    [`# kill_switch: false\n${SERVERS}`, `# kill_switch: false\n${SERVERS}kill_switch: true\n`],
    ["\uFEFFservers: []\r\n", "\uFEFFservers: []\r\nkill_switch: true\r\n"],
    ["servers: []", "servers: []\nkill_switch: true\n"],
    ["", "kill_switch: true\n"],
    ["\uFEFF", "\uFEFFkill_switch: true\n"],
    ["# mode: audit-only", "# mode: audit-only\nkill_switch: true\n"],
    ["---\r\n# nothing yet\r\n", "---\r\n# nothing yet\r\nkill_switch: true\r\n"],
    ["  servers: []\n...\n", "  servers: []\n  kill_switch: true\n...\n"],
    ['{"servers": []}', '{"kill_switch": true, "servers": []}'],
  ])("%j", (before, after) => {
    expect(withKillSwitch(before, true)).toBe(after);
    expect(settings(withKillSwitch(after, false)).kill_switch).toBe(false);
  });
});

test("a config needs no servers", () => {
  expect(mistakes("")).toEqual([]);
  expect(mistakes("servers:\nmode: audit-only\n")).toEqual([]);
});

test.each([
  [`policy: { paths: { deny: ["${"{a,b}".repeat(40)}"] } }`, "with aliases and braces written out"],
  [`policy: { tools: [{ tool: "${"{a,".repeat(40)}b${"}".repeat(40)}", action: block }] }`, "braces written out"],
  ["policy: { tools: [{ tool: a, action: block, arguments: &a { x: *a } }] }", "20 levels"],
  [`policy: { commands: { deny: ["${"a{1000}".repeat(6)}"] } }`, "regular expressions of 5000 instructions"],
  [`exceptions: [{ when: ${"a".repeat(1001)}, action: block }]`, "1000 characters in one value"],
  ["limits: { max_scan_bytes: 1 }", "can be set only in a user's own config"],
])("a project cannot make the guard slow or blind: %#", (text, message) => {
  expect(() => parseConfig(text, ".agent-guard.yaml", "project")).toThrow(message);
});
