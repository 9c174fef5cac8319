import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { parseConfig } from "../../src/config/load.js";
import { compileRuleset } from "../../src/guard/ruleset.js";
import { createScratchSession } from "../../src/guard/session.js";
import { SessionLog } from "../../src/guard/session-log.js";
import { TimedGuard } from "../../src/hooks/timed-guard.js";
import { HookBox } from "./support.js";

const POLICY = `policy: { commands: { deny: [^npm publish] } }
exceptions: [{ detection: path_denied, when: id_rsa, action: allow }]
`;

const refusal = (box, command, fields?) => box.before("Bash", { command }, fields).permissionDecisionReason;

test("a session that leaves its project keeps what tightens, and not what was approved", () => {
  const box = new HookBox();
  const file = box.write("project/.agent-guard.yaml", POLICY);
  box.write("project/vendor/.agent-guard.yaml", "policy: { commands: { deny: [^make] } }\n");
  box.cli(["approve", "project", "--yes"], { cwd: box.project });
  expect(refusal(box, "cat id_rsa")).toBeUndefined();
  for (const cwd of [box.home, box.path("project/vendor")]) {
    expect(refusal(box, "npm publish", { cwd })).toContain(`Decided by ${file}:1. That file applied earlier`);
    expect(refusal(box, "cat id_rsa", { cwd })).toMatch(/^(?!.*approve).*path_denied/s);
    expect(refusal(box, "npm publish", { cwd, session_id: cwd })).toBeUndefined();
  }
  expect(refusal(box, "make", { cwd: box.path("project/vendor") })).toContain("command_denied");
  expect([refusal(box, "make"), refusal(box, "cat id_rsa")]).toEqual([undefined, undefined]);
}, 180_000);

test("a session keeps the rules of a file that git takes away", () => {
  const box = new HookBox();
  const git = (...args) =>
    spawnSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: box.project,
      env: box.env,
    });
  git("commit", "--allow-empty", "-m", "Begin");
  const file = box.write("project/.agent-guard.yaml", POLICY);
  expect(refusal(box, "git rm .agent-guard.yaml")).toContain("guard_files");
  git("stash", "--include-untracked");
  expect(existsSync(file)).toBe(false);
  expect(refusal(box, "npm publish")).toContain(`Decided by ${file}:1. That file applied earlier`);
  expect(refusal(box, "npm publish", { session_id: "two" })).toBeUndefined();
  git("stash", "pop");
  expect(refusal(box, "npm publish")).not.toContain("applied earlier");
}, 180_000);

test("a result that a project's patterns cannot scan in time is withheld, and the next one is judged", async () => {
  const project = parseConfig(
    "patterns: { secrets: [{ id: slow, regex: '(?:[a-z ]?){1000}[0-9]{3}' }] }",
    "/app/.agent-guard.yaml",
    "project",
  );
  const rules = compileRuleset({ ...parseConfig("", "/c.yaml"), floors: [{ config: project }] });
  const log = new SessionLog({ stderr: () => {} });
  const guard = new TimedGuard({ controls: { rules }, session: createScratchSession(), log });
  const judge = (body, limitMs) => {
    guard.beginEvent(limitMs);
    return guard.judge({ kind: "result", call: { id: "1", server: "fs", tool: "read" }, body });
  };
  expect((await judge("lorem ipsum ".repeat(1_000_000), 50)).text).toMatch(/in time with the patterns of .*app/);
  expect((await judge("code 123", 60_000)).body).toContain("REDACTED");
});
