import { describe, expect, test } from "vitest";
import { onDrives, withSlashes } from "../../src/classify/paths/spelling.js";
import { HookBox } from "../hooks/support.js";
import { makeTree, policyIn } from "../support/policy.js";

const { raw } = String;

test.each([
  [raw`\\localhost\C$\Users\ada`, ["C:/Users/ada", "//localhost/C$/Users/ada"]],
  [raw`\\?\UNC\10.0.0.7\d$`, ["d:/", "//10.0.0.7/d$"]],
  [raw`C:..\notes`, ["../notes", "C:/../notes"]],
  ["/c/Users/ada", ["c:/Users/ada", "/c/Users/ada"]],
  [raw`\\nas\team\plan`, ["//nas/team/plan"]],
  [raw`C:\c\notes`, ["C:/c/notes"]],
  ["/c", ["/c"]],
])("on Windows, %s may mean %j", (path, meanings) => {
  expect(onDrives(withSlashes(path))).toEqual(meanings);
});

describe.runIf(process.platform === "win32")("however a path is spelt", () => {
  const root = makeTree(["home/.agent-guard/key.json", "private/plan.txt", "app/notes.txt"]);
  const { read, run } = policyIn(root, { paths: { deny: [`${root}/private`] } });
  const [drive, folder] = [root[0], root.slice(2)];
  const backslashed = (path) => path.replaceAll("/", "\\");
  const SPELLINGS = {
    backslashes: (name) => backslashed(`${root}/${name}`),
    capitals: (name) => `${root}/${name}`.toUpperCase(),
    "no drive": (name) => backslashed(`${folder}/${name}`),
    "a device path": (name) => backslashed(`//?/${root}/${name}`),
    "the drive's share": (name) => backslashed(`//localhost/${drive}$${folder}/${name}`),
    "that share by another name": (name) => backslashed(`//?/UNC/my-laptop/${drive}$${folder}/${name}`),
    "that share as a URL": (name) => `file://localhost/${drive}$${folder}/${name}`,
    "the drive's working folder": (name) => backslashed(`${drive}:../${name}`),
    "Git Bash's drive": (name) => `/${drive.toLowerCase()}${folder}/${name}`,
    "WSL's drive": (name) => `/mnt/${drive.toLowerCase()}${folder}/${name}`,
  };

  test.each(Object.keys(SPELLINGS))("it meets the same rules with %s", (spelling) => {
    const verdicts = {
      "home/.agent-guard/key.json": ["guard_files"],
      "home/.agent-guard/not-yet": ["guard_files"],
      "private/plan.txt": ["path_deny_list"],
      "app/notes.txt": [],
    };
    for (const [name, rules] of Object.entries(verdicts)) {
      const path = SPELLINGS[spelling](name);
      expect(read(path), path).toEqual(rules);
      if (!path.startsWith("file:")) expect(run(`cat '${path}'`), path).toEqual(rules);
    }
  });

  test("an allow list passes what is inside it, and nothing that may lead out", () => {
    const allowing = policyIn(root, { paths: { deny: [], allow: [backslashed(`${root}/app`)] } });
    for (const path of ["notes.txt", raw`.\new\file.txt`, SPELLINGS.capitals("app/notes.txt")]) {
      expect(allowing.read(path), path).toEqual([]);
    }
    for (const spell of Object.values(SPELLINGS)) {
      expect(allowing.read(spell("private/plan.txt")), spell("")).toEqual(["path_allow_list"]);
    }
  });

  test("a hook keeps the agent out of the state folder", () => {
    const box = new HookBox();
    const flag = box.path(".agent-guard", "killed");
    const share = `\\\\localhost\\${flag.replace(":", "$")}`;
    const inGitBash = `/${flag.replace(":", "").replaceAll("\\", "/")}`;
    expect(box.before("Write", { file_path: share, content: "" }).permissionDecision).toBe("deny");
    expect(box.before("Bash", { command: `rm ${inGitBash}` }).permissionDecision).toBe("deny");
    expect(box.before("Write", { file_path: box.path("project", "notes.md"), content: "" })).toEqual({});
  });
});
