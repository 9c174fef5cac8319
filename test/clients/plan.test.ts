import { expect, onTestFinished, test, vi } from "vitest";
import { applyPlan, planFile } from "../../src/clients/file-plan.js";
import { makeHome } from "./home.js";

test("a file that its client saves while the user is deciding is not overwritten", () => {
  const home = makeHome({ "a.json": { mcpServers: { a: { command: "a" } } } });
  vi.stubEnv("HOME", home.root).stubEnv("USERPROFILE", home.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  const plan = planFile({ path: home.path("a.json") }, []);
  home.change("a.json", (settings) => Object.assign(settings, { starts: 2 }));
  const saved = home.snapshot();

  expect(() => applyPlan(plan)).toThrow("it changed meanwhile");
  expect(home.snapshot()).toEqual(saved);
});
