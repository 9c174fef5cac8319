import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { engine } from "../guard/engine.js";
import { expand } from "../support/fake.js";

export const PASSWORD = "Plum-Orchard-5518";
export const KEY = expand("ghp_{alnum:36}");
export const NEW_KEY = expand("sk_live_{alnum:24}");
export const FIXTURE_KEY = expand("ghp_{alnum:36}", 1);
export const COMMITTED_KEY = expand("ghp_{alnum:36}", 2);

const COMMITTED = {
  ".gitignore": ".env\n.env.bak\n.env.local\ntmp/\n",
  ".env.example": "DB_PASSWORD=\n",
  ".env.production": `GITHUB_TOKEN=${COMMITTED_KEY}\n`,
  "README.md": "# Shop\n",
  "public/index.html": "<p>Shop</p>\n",
  "test/keys.ts": `export const token = "${FIXTURE_KEY}";\n`,
};

/** A guard in this process, and a git repository whose `.env` it has seen. No call is run. */
export async function repository(settings = {}) {
  const { guard, box, callTo } = engine(settings);
  const root = box.path("app");
  const write = (name: string, content: string) => box.write(`app/${name}`, content);
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: root,
      env: box.env,
    });
  for (const [name, content] of Object.entries(COMMITTED)) write(name, content);
  write(".env", `DB_PASSWORD=${PASSWORD}\nGITHUB_TOKEN=${KEY}\nPOSTGRES_PASSWORD=devpass\n`);
  git("init", "-q");
  git("add", "-A");
  git("commit", "-qm", "Start");

  /** Judges a call and, if it passes, the result that it is given. */
  const call = async (tool: string, args, result = "ok", more = {}) => {
    const made = { ...callTo(tool, args), paths: { home: box.home, bases: [root], local: "likely" }, ...more };
    const verdict = await guard.judge({ kind: "call", call: made });
    const findings = verdict.decisions.map(({ finding }) => finding);
    if (!verdict.allowed) return { outcome: findings.length > 0 ? "stop" : verdict.text, findings };
    const outcome = { failed: result.startsWith("Error"), durationMs: 1 };
    const { body } = await guard.judge({ kind: "result", call: made, body: result, outcome });
    return { outcome: "pass", findings, sent: verdict.body.arguments, seen: body };
  };
  const read = async (path: string) =>
    (await call("fs__read_file", { path }, readFileSync(box.path("app", path), "utf8"))).seen;
  const placeholder = /\[REDACTED[^\]]+\]/.exec(await read(".env"))[0];
  const values = { PASSWORD, KEY, NEW_KEY, FIXTURE_KEY, COMMITTED_KEY, PLACEHOLDER: placeholder };
  const fill = (text: string) => text.replace(/<([A-Z_]+)>/g, (_, name) => values[name]);
  return {
    box,
    root,
    git,
    write,
    read,
    call,
    fill,
    run: (command: string, output?: string) => call("shell__run", { command: fill(command) }, output),
    use: (tool: string, args) => call(tool, JSON.parse(fill(JSON.stringify(args)))),
  };
}
