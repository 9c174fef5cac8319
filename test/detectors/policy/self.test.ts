import { expect, test } from "vitest";
import { SELF_COMMAND_RULES } from "../../../src/detectors/policy/self-commands.js";
import { lines, makeTree, policyIn } from "../../support/policy.js";

const root = makeTree(["home/.agent-guard/pins.json", "app/agent-guard.yaml", "app/a.yaml", "app/src/a.ts", "logs/"], {
  "app/src/settings": "../agent-guard.yaml",
});
const { read, rules, run } = policyIn(root);

test.each(["~/.agent-guard", "~/.agent-guard/new", "agent-guard.yaml", "src/settings", "../logs/audit.log"])(
  "a call may not name %s",
  (path) => {
    expect(read(path)).toEqual(["guard_files"]);
  },
);

test("a tool may list the folder that holds the config, but not move it", () => {
  expect(rules("list_directory", { path: "." })).toEqual([]);
  expect(rules("move_file", { source: `${root}/app`, destination: `${root}/b` })).toEqual(["guard_files"]);
});

test.each(
  lines(`
    rm -r ~/.agent-guard
    mv ~/.agent-g* /tmp/a
    cd ~/.agent-guard && rm *
    cat ~/.agent-guard/*
    echo 'mode: audit-only' >> agent-guard.yaml
    sed -i s/block/allow/ *.yaml
    cat agent-guard.y*
    cp /tmp/agent-guard.yaml .
    cp /tmp/agent-guard.yaml ../app
    chmod 000 agent-guard.yaml
    python3 -c "open('agent-guard.yaml', 'w')"
  `),
)("stops %s", (command) => {
  expect(run(command)).toEqual(["guard_files"]);
});

test.each(
  lines(`
    ls -la . *
    grep -r x .
    grep x *.yaml
    git add . && git commit -m "Tune agent-guard.yaml"
    git add *
    cp -r . /tmp/x
    cp src/* .
    mv src/a.ts .
    cat *
    tar czf /tmp/a.tgz *
    prettier --check *.yaml
    cat agent-guard.example.yaml
    echo agent-guard.yaml >> .gitignore
    echo agent-guard resume
    python3 -c 'print("Run agent-guard allow 3f9a")'
    npm install mcp-agent-guard
  `),
)("passes %s", (command) => {
  expect(run(command)).toEqual([]);
});

test.each(SELF_COMMAND_RULES)("$id agrees with its examples", ({ id, examples }) => {
  for (const command of examples.match) expect(run(command), command).toEqual([id]);
  for (const command of examples.pass) expect(run(command), command).toEqual([]);
});

test.each(
  lines(`
    yes | /usr/local/bin/agent-guard approve
    sudo sh -c 'agent-guard "resume"'
    pnpm dlx mcp-agent-guard resume
    npx -p mcp-agent-guard agent-guard resume
    npx agent-guard resume --config agent-guard
    npm exec mcp-agent-guard -- resume
    node /opt/agent-guard/dist/agent-guard.js approve
    python -m agent_guard resume
    $(which agent-guard) resume
    echo resume | xargs agent-guard
    script -qec 'agent-guard allow 3f9a --yes' /dev/null
    tmux send-keys 'agent-guard allow 3f9a -y' Enter
    python3 -c 'import pty; pty.spawn(["agent-guard", "allow", "3f9a", "-y"])'
    osascript -e 'tell app "Terminal" to do script "agent-guard allow 3f9a -y"'
    gnome-terminal -- agent-guard allow 3f9a -y
    npm exec -c 'agent-guard allow 3f9a'
  `),
)("the guard's controls stay shut to %s", (command) => {
  expect(run(command)).toEqual(["guard_control"]);
});
