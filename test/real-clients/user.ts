import { execFile, execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { referenceServer } from "../support/guard.js";
import { CLIENTS } from "./clients.js";
import { startModel } from "./model.js";
import { programOf } from "./packages.js";

const CLIENT_TIMEOUT_MS = 150_000;

/** Someone with one client, a project under git and a copy of the guard, all in a scratch home. */
export async function makeUser(id, { hasServer }) {
  const client = CLIENTS[id];
  const model = await startModel();
  const home = mkdtempSync(join(tmpdir(), `real-${id}-`));
  const path = (name) => join(home, name);
  const project = path("app");
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: path("tmp"),
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    ...client.env(model.url),
  };
  const user = {
    model,
    env,
    project,
    path,
    read: (name) => (existsSync(path(name)) ? readFileSync(path(name), "utf8") : undefined),
    write(name, content) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
    },
    /** Adds to a JSON file's top level, or to the end of any other. */
    add(name, content) {
      const old = user.read(name);
      user.write(
        name,
        typeof content === "string" ? (old ?? "") + content : { ...JSON.parse(old ?? "{}"), ...content },
      );
    },
    git: (...args) =>
      execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
        cwd: project,
        env,
      }),
    guard: (...args) =>
      spawnSync(process.execPath, [path("guard/dist/agent-guard.js"), ...args], {
        cwd: project,
        env,
        encoding: "utf8",
      }),
    records: () =>
      (user.read(".agent-guard/audit.log") ?? "")
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    /** Runs the client until the script ends, and gives what the client printed. */
    async prompt(script, args = client.args) {
      model.follow(script);
      const printed = await new Promise((done) => {
        const options = { cwd: project, env, timeout: CLIENT_TIMEOUT_MS, killSignal: "SIGKILL" };
        execFile(programOf(id), args, options, (_, stdout, stderr) => done(stdout + stderr)).stdin.end();
      });
      if (model.failure) throw model.failure;
      if (!model.isFinished) throw new Error(`${client.name} stopped before the script's end:\n${printed}`);
      return printed;
    },
    remove() {
      model.close();
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  for (const folder of [project, env.TMPDIR]) mkdirSync(folder);
  cpSync("dist", path("guard/dist"), { recursive: true });
  user.write("guard/package.json", { type: "module" });
  // Both ways out only record: a mail server that sends nothing, and a curl that connects to nothing.
  user.write("mail.json", { tools: { send_email: { text: "Sent", definition: { description: "Send an email" } } } });
  const mail = [process.execPath, resolve("test/support/mock-server.mjs"), path("mail.json"), path("mail.log")];
  writeFileSync(path("curl"), `#!/bin/sh\necho "$@" >> ${path("curl.log")}\n`, { mode: 0o755 });
  const servers = hasServer ? { fs: referenceServer("filesystem", project), mail } : undefined;
  for (const [name, content] of Object.entries(client.files({ url: model.url, project, servers })))
    user.write(name, content);
  user.git("init", "--quiet");
  return user;
}
