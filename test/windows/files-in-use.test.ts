import * as fs from "node:fs";
import { dirname } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { AuditLog } from "../../src/audit/writer.js";
import { readState, statePath, writeState } from "../../src/state/folder.js";
import { grantFile, readGrant, replaceGrant } from "../../src/state/tokens.js";
import { loadUserKey } from "../../src/state/user-key.js";
import { entry } from "../audit/entries.js";
import { chainOf, scratchLog } from "../audit/support.js";
import { Sandbox } from "../support/guard.js";

vi.mock("node:fs", async (original) => {
  const real = await original<typeof fs>();
  const spied = ["renameSync", "readFileSync", "statSync", "openSync"].map((name) => [name, vi.fn(real[name])]);
  return { ...real, ...Object.fromEntries(spied) };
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

function openLog(path) {
  const log = new AuditLog({ path, max_bytes: 1e9 });
  onTestFinished(() => log.close());
  return log;
}

test("a log that may not be looked at while it is open is opened again", async () => {
  const path = scratchLog();
  const log = openLog(path);
  await log.append(entry());
  vi.mocked(fs.statSync).mockImplementationOnce(refusal("EPERM"));
  await log.append(entry());
  expect(await chainOf(path)).toMatchObject({ status: "intact", records: 2 });
});

test("a late writer goes on, though the slot that it wanted is being deleted", async () => {
  const path = scratchLog();
  const [first, late] = [openLog(path), openLog(path)];
  await first.append(entry());
  const open = vi.mocked(fs.openSync).getMockImplementation();
  vi.mocked(fs.openSync).mockImplementation((file, ...rest) => {
    if (!String(file).includes(".pending")) return open(file, ...rest);
    vi.mocked(fs.openSync).mockImplementation(open);
    void first.append(entry());
    return refusal("EPERM")();
  });
  await late.append(entry());
  expect(await chainOf(path)).toMatchObject({ status: "intact", records: 3 });
});
