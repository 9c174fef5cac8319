import { existsSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gatherEvidence, removalsToExamine } from "../../src/evidence/gather.js";
import { createHistory } from "../../src/evidence/history.js";
import { cases } from "../detectors/commands/support.js";
import { expand } from "../support/fake.js";
import { project } from "./project.js";

const COMMIT = "git -c user.name=t -c user.email=t@example.com commit -qm Work";

describe.skipIf(process.platform === "win32")("the agent's own", () => {
  test("is all that its calls made, until the user adds to it or edits it", async () => {
    const { agent, user, actionOf } = await project();
    await agent("mkdir -p a/deep b c && echo 1 > a/deep/x.db && echo 1 > b/x && echo 1 > c/x && git init -q a");
    await user("echo mine > b/notes; echo mine >> c/x");
    expect(await actionOf("rm -rf a")).toBe("allow");
    expect(await actionOf("rm -rf a/missing")).toBe("allow");
    expect(await actionOf("rm -rf a gone.py")).toBe("allow");
    expect(await actionOf("rm a/deep/x.db")).toBe("allow");
    expect(await actionOf("rm -rf b")).toBe("block");
    expect(await actionOf("rm -r c")).toBe("ask");
  });

  test("is not what it moved in, by a command or by a tool", async () => {
    const { agent, actionOf } = await project();
    await agent("mkdir a b && mv uploads a/ && mv src dist/");
    await agent("sed -i.bak s/new/old/ a/uploads/photo.png && rm a/uploads/photo.png.bak");
    await agent("mv web .next/web", "fs__move_file", { source: "web", destination: ".next/web" });
    await agent("mv a b/");
    for (const path of ["b", "dist", "dist/src", ".next"])
      expect.soft(await actionOf(`rm -rf ${path}`), path).toBe("block");
  });

  test("is not a file that it wrote anew, nor work that came back from a stash", async () => {
    const { agent, user, actionOf } = await project();
    await user("mkdir draft && echo mine > draft/plan.md");
    await agent("cp data/shop.db t && mv t data/shop.db");
    await agent("git -c user.name=t -c user.email=t@example.com stash -u");
    await agent("git stash pop");
    expect(await actionOf("rm data/shop.db")).toBe("ask");
    expect(await actionOf("rm -rf draft")).toBe("block");
  });

  test("is not whatever lies in the temp folder", async () => {
    const { user, actionOf, box } = await project();
    await user("mkdir ../notes && echo mine > ../notes/a.md");
    expect(await actionOf(`rm -rf ${box.path("notes")}`)).toBe("block");
    expect(await actionOf("rm -r ~/notes")).toBe("ask");
  });

  test("may lie under `$TMPDIR`, whose value is only likely", async () => {
    const { agent, user, actionOf, box } = await project({ local: "certain" });
    await user("mkdir -p ../temp/notes && echo mine > ../temp/notes/a.md");
    await agent("mkdir ../temp/try && echo 1 > ../temp/try/a");
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv("TMPDIR", box.path("temp"));
    const verdicts = {
      allow: cases`
        rm -rf "$TMPDIR/try"
        dir="§{TMPDIR:-/tmp}/new"; mkdir -p "$dir" && make -C "$dir"; rm -rf "$dir"
      `,
      block: cases`
        rm -rf "$TMPDIR/notes"
        mkdir -p "$TMPDIR/notes"; rm -rf "$TMPDIR/notes"
        rm -rf "$TMPDIR/missing"
        rm -rf "$TMPDIR"/*
        read TMPDIR; rm -rf "$TMPDIR/try"
        source .envrc; rm -rf "$TMPDIR/try"
        sudo sh -c 'rm -rf "$TMPDIR/try"'
      `,
    };
    for (const [action, commands] of Object.entries(verdicts))
      for (const command of commands) expect.soft(await actionOf(command), command).toBe(action);
    vi.stubEnv("TMPDIR", "");
    expect(await actionOf('mkdir "$TMPDIR/new"; rm -rf "$TMPDIR/new"')).toBe("block");
  });

  test("includes what a wildcard moves into a fresh folder, if it matches nothing yet", async () => {
    const { actionOf } = await project({ local: "certain" });
    const line = (steps) => `work=$(mktemp -d); trap 'rm -rf "$work"' EXIT; ${steps} $work`;
    expect(await actionOf(line("npm pack && mv *.tgz"))).toBe("allow");
    for (const steps of ["mv src/*.ts", "mv src/new.ts a.tgz; mv *.tgz", "gzip data/shop.db; mv data/*.gz"])
      expect.soft(await actionOf(line(steps)), steps).toBe("block");
  });
});

describe.skipIf(process.platform === "win32")("an output folder", () => {
  test.each([
    ["holds a secret file", "echo A=1 > dist/.env", "dist"],
    ["holds a repository", "git init -q node_modules/left-pad", "node_modules"],
    ["holds a tracked file", "git add -f dist/app.js", "dist"],
    ["is a link to the user's work", "ln -s src target", "target/"],
    ["holds a link that a wildcard follows", "ln -s ../src dist/link", "dist/*/*"],
    [
      "is outside the project",
      "mkdir -p ../other/dist && touch ../other/package.json ../other/dist/a",
      "../other/dist",
    ],
    ["only shares the name", "mkdir src/build && echo mine > src/build/plan.ts", "src/build"],
  ])("is not rebuildable if it %s", async (_, setUp, path) => {
    const { user, actionOf } = await project();
    await user(setUp);
    expect(await actionOf(`rm -rf ${path}`)).toBe("block");
  });

  test("is rebuildable with a link in it, or a package's own fixtures", async () => {
    const { user, actionOf } = await project();
    await user("ln -s ../src dist/link; touch dist/secrets.js.map node_modules/left-pad/.env");
    expect(await actionOf("rm -rf dist node_modules")).toBe("allow");
  });
});

describe.skipIf(process.platform === "win32")("git", () => {
  test("may discard where nothing is uncommitted, unless that drops commits", async () => {
    const { user, actionOf } = await project();
    await user("git add .");
    expect(await actionOf("git restore .")).toBe("allow");
    expect(await actionOf("git reset --hard")).toBe("block");
    await user(`${COMMIT} && touch src/app.ts`);
    for (const command of ["git reset --hard", "git clean -fd", "git checkout -f", "rm -r src"]) {
      expect.soft(await actionOf(command), command).toBe("allow");
    }
    for (const command of ["git reset --hard HEAD~1", "git clean -fdx", "git stash pop; git reset --hard"]) {
      expect.soft(await actionOf(command), command).toBe("block");
    }
  });

  test("is not taken at its word after the line has changed what it tracks or ignores", async () => {
    const { user, actionOf } = await project();
    await user(`git add . && ${COMMIT}`);
    expect(await actionOf("git status && git reset --hard && git clean -fd")).toBe("allow");
    expect(await actionOf("git add -f .env && git reset --hard")).toBe("block");
    expect(await actionOf("rm .gitignore; git clean -fd")).toBe("block");
  });

  test("may not clean what git has ceased to track, unless that is saved too", async () => {
    const { user, actionOf } = await project();
    await user("git add -A");
    for (const steps of ["git reset && git stash", "git rm -r --cached src && git commit -am wip"])
      expect.soft(await actionOf(`${steps} && git clean -fd`), steps).toBe("block");
    expect(await actionOf("git reset && git stash -u && git clean -fd")).toBe("allow");
  });

  test("may not clean after a stash that takes an ignore rule with it", async () => {
    const { user, actionOf } = await project();
    await user("echo notes.md >> .gitignore && echo mine > notes.md");
    expect(await actionOf("git stash -u && git clean -fd")).toBe("block");
  });

  test("may remove a work tree until it holds work", async () => {
    const { user, actionOf } = await project();
    await user("git worktree add -q ../feature");
    expect(await actionOf("git worktree remove --force ../feature")).toBe("allow");
    await user("echo mine > ../feature/src/idea.ts");
    expect(await actionOf("git worktree remove --force ../feature")).toBe("ask");
  });

  test("runs nothing that a repository or its submodule configures, and writes no index", async () => {
    const { user, actionOf, box, folder } = await project();
    const program = box.write("configured.sh", `#!/bin/sh\ntouch ${box.path("ran")}\ncat\n`);
    const keys =
      "core.fsmonitor filter.f.clean filter.f.smudge filter.f.process diff.external diff.f.textconv core.pager core.sshCommand";
    const arm = `for key in ${keys}; do git config $key ${program}; done; echo '* filter=f diff=f' > .gitattributes
      mkdir -p .git/hooks; cp ${program} .git/hooks/post-index-change`;
    await user(`chmod +x ${program}; git init -q lib; (cd lib; echo 1 > a; git add a; ${COMMIT})
      git submodule -q add ./lib lib; ${COMMIT}
      git config remote.origin.url ext::${program}; git config remote.origin.promisor true; git config protocol.ext.allow always
      (cd lib; ${arm}; echo 2 > a); ${arm}; touch docs/intro.md`);
    const indexes = () => [".git/index", "lib/.git/index"].map((name) => readFileSync(`${folder}/${name}`));
    const before = indexes();
    for (const command of [
      "git restore .",
      "git clean -f",
      "rm -r lib",
      "rm -r src docs web/out",
      "git -C lib checkout .",
    ]) {
      expect.soft(await actionOf(command), command).toBe("ask");
    }
    await user("rm .git/objects/$(git rev-parse HEAD^{tree} | sed 's|..|&/|')");
    expect(await actionOf("rm -r docs")).toBe("ask");
    expect([existsSync(box.path("ran")), indexes()]).toEqual([false, before]);
  });
});

describe.skipIf(process.platform === "win32")("where the shell is", () => {
  test("decides whether absence is evidence", async () => {
    expect(await (await project()).actionOf("rm -rf missing")).toBe("block");
    const { actionOf } = await project({ local: "certain" });
    expect(await actionOf("rm -rf missing")).toBe("allow");
    expect(await actionOf("cd missing; rm -rf *")).toBe("block");
    expect(await actionOf("rm -rf $OUT/")).toBe("block");
  });

  test("is matched against the disk where the line gives only a part of a name", async () => {
    const { actionOf, user } = await project({ local: "certain" });
    await user("mv uploads web/uploads && mkdir run-7 && echo mine > run-7/notes");
    const verdicts = {
      allow: cases`
        npx create-vite kit && cd kit && rm -rf src
        for d in */; do (cd $d && rm -rf node_modules); done
        mkdir try-$$ && make -C try-$$; rm -rf try-$$
        dir=try-$(date +%s); mkdir $dir; rm -rf $dir
        rm -r run-$$
      `,
      block: cases`
        cd kit && rm -rf src
        make; for d in */; do (cd $d && rm -rf uploads); done
        rm -rf run-$RANDOM
        mv src try-$$; rm -rf try-$$
      `,
    };
    for (const [action, commands] of Object.entries(verdicts))
      for (const command of commands) expect.soft(await actionOf(command), command).toBe(action);
  });

  test("leaves the usual verdicts where that may be another machine or folder", async () => {
    const { actionOf } = await project();
    expect(await actionOf({ command: "rm -rf dist", host: "app.example.com" })).toBe("block");
    expect(await actionOf({ command: "rm -rf dist", session_id: "1" })).toBe("block");
    expect(await actionOf({ command: "rm -rf dist" }, "box__ssh_exec")).toBe("block");
    expect(await actionOf({ command: "rm -rf *", cwd: "dist" })).toBe("allow");
    const remote = await project({ local: null });
    expect(await remote.actionOf("rm -rf dist")).toBe("block");
    expect(await remote.actionOf("rm -r src")).toBe("allow");
    expect(await remote.actionOf("git checkout -f")).toBe("ask");
  });

  test("includes the folder in which an earlier call may have left it", async () => {
    const { user, agent, actionOf } = await project();
    await user("mkdir -p ../notes/dist && echo mine > ../notes/dist/a.md");
    await agent("cd ../notes");
    expect(await actionOf("rm -rf dist")).toBe("block");
    expect(await actionOf("export PYTHONPATH=$PWD; cd dist; rm -rf app.js")).toBe("allow");
  });
});

test.skipIf(process.platform === "win32")("past a limit, nothing is lifted", async () => {
  const { evaluate } = await project();
  const { call } = (await evaluate("rm -rf node_modules")).inspection.context;
  const circumstances = { site: call.site, server: "shell", history: createHistory(), isSecretFile: () => false };
  const evidence = await gatherEvidence(call.removals, call, circumstances, { milliseconds: 5000, entries: 1 });
  expect([...evidence.values()]).toMatchObject([{ isHarmless: false, losses: [{ kind: "unchecked" }] }]);
});

test.skipIf(process.platform === "win32")("each removal counts the moves before it towards the limit", async () => {
  const { evaluate } = await project({ local: "certain" });
  const { call } = (await evaluate("mv a b; rm -r c; ".repeat(6))).inspection.context;
  const circumstances = { site: call.site, server: "shell", history: createHistory(), isSecretFile: () => false };
  const evidence = await gatherEvidence(call.removals, call, circumstances, { milliseconds: 5000, entries: 1 + 2 + 3 });
  expect([...evidence.values()].map(({ isComplete }) => isComplete)).toEqual([true, true, true, false, false, false]);
});

test.skipIf(process.platform === "win32")("a private key is known by its name, wherever it lies", async () => {
  const { evaluate } = await project();
  const isExamined = async (command) =>
    removalsToExamine((await evaluate(command)).inspection.context.call, () => false).length > 0;
  expect(await isExamined("rm deploy/id_ed25519")).toBe(true);
  expect(await isExamined("rm deploy/id_ed25519.pub")).toBe(false);
});

test.skipIf(process.platform === "win32")("a secret in a target's name stays out of the stop and the log", async () => {
  const { user, refusalOf, box } = await project();
  const key = expand("ghp_{alnum:36}");
  await user(`mv src ${key}`);
  const refusal = await refusalOf(`rm -r ${key}`);
  expect(refusal).toContain("2 uncommitted files in");
  expect(refusal + box.logText()).not.toContain(key);
});
