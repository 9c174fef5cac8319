import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import { createClassifier } from "../../src/classify/call.js";
import { createPolicy, type PolicySettings } from "../../src/detectors/policy/detect.js";

/** A scratch folder that holds the given files and symlinks. A name that ends in `/` is an empty folder. */
export function makeTree(files: string[], links: Record<string, string> = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), "policy-"))).replaceAll("\\", "/");
  afterAll(() => rmSync(root, { recursive: true }));
  for (const file of files) {
    mkdirSync(join(root, file.endsWith("/") ? file : dirname(file)), { recursive: true });
    if (!file.endsWith("/")) writeFileSync(join(root, file), "made up\n");
  }
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(root, link));
  return root;
}

/** Classifies and judges calls for a user whose home is `ROOT/home` and whose project is `ROOT/app`. */
export function policyIn(root: string, settings: Partial<PolicySettings> = {}, bases = [`${root}/app`]) {
  const home = `${root}/home`;
  const detect = createPolicy({
    paths: { deny: [] },
    commands: { deny: [] },
    hosts: { deny: [] },
    denyUnclassified: false,
    home,
    configFolder: `${root}/app`,
    ownPaths: [`${home}/.agent-guard`, `${root}/app/agent-guard.yaml`, `${root}/logs/audit.log`],
    ...settings,
  });
  const findings = (name: string, args: unknown) => detect(createClassifier({ name })(args, { home, bases }));
  const rules = (name: string, args: unknown) => [...new Set(findings(name, args).map(({ rule }) => rule))];
  return {
    findings,
    rules,
    read: (path: string) => rules("read_file", { path }),
    run: (command: string) => rules("run_command", { command }),
  };
}

export function lines(text: string) {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
