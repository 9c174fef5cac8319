import * as fs from "node:fs";
import { dirname } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { readState, statePath, writeState } from "../../src/state/folder.js";
import { grantFile, readGrant, replaceGrant } from "../../src/state/tokens.js";
import { loadUserKey } from "../../src/state/user-key.js";
import { Sandbox } from "../support/guard.js";

vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>();
  return { ...real, renameSync: vi.fn(real.renameSync), readFileSync: vi.fn(real.readFileSync) };
});

const SERVER = new URL("https://mcp.example.com/mcp");
const rotate = (refreshToken) => replaceGrant(SERVER, async () => ({ refreshToken }) as never);
const refusal = (code) => () => {
  throw Object.assign(new Error(code), { code });
};

beforeEach(() => {
  const { home } = new Sandbox();
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  return () => void vi.unstubAllEnvs().resetAllMocks();
});

test.each(["EPERM", "EBUSY"])("state outlives a passing %s", (code) => {
  vi.mocked(fs.renameSync).mockImplementationOnce(refusal(code));
  writeState(statePath("a.json"), { v: 1 });
  expect(readState(statePath("a.json"))).toEqual({ v: 1 });
});

test("a key that cannot be read for a moment is not replaced as damaged", () => {
  const onProblem = vi.fn();
  const key = loadUserKey(onProblem);
  vi.mocked(fs.readFileSync).mockImplementationOnce(refusal("EBUSY"));
  expect(loadUserKey(onProblem)).toEqual(key);
  expect(onProblem).not.toHaveBeenCalled();
});

test("a rotated token is kept, even while its file is held open", async () => {
  await rotate("first");
  const held = fs.openSync(grantFile(SERVER), "r");
  onTestFinished(() => fs.closeSync(held));
  // Only Windows minds by itself.
  if (process.platform !== "win32") vi.mocked(fs.renameSync).mockImplementation(refusal("EPERM"));
  await rotate("second");
  expect(readGrant(SERVER).refreshToken).toBe("second");
  expect(fs.readdirSync(dirname(grantFile(SERVER)))).toHaveLength(1);
});
