import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { serve } from "../servers/support/http.js";
import { expand } from "../support/fake.js";
import { bundledServer, referenceServer, Sandbox, textOf } from "../support/guard.js";

const PASSWORD = "Plum-Orchard-5518";
const STRIPE_KEY = expand("sk_live_{alnum:24}");
const NEW_KEY = expand("SG.{alnum:22}.{alnum:43}");
const TOKEN = expand("{alnum:48}");

const installed = (...names: string[]) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
const chromium = installed("chromium", "chromium-browser");
const canRun = chromium && ["sh", "curl", "sqlite3"].every((name) => installed(name));
const nearby = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** A shop with a sign-in page and an API. */
async function startApp() {
  const { origin } = await serve((request, response, { body }) => {
    const isRight = new URLSearchParams(body).get("password") === PASSWORD;
    const pages = {
      "/": '<form method="post" action="/home"><input id="password" name="password" type="password"></form>',
      "/home": isRight ? "<title>Signed in</title>" : "<title>Refused</title>",
      "/token": JSON.stringify(isRight ? { access_token: TOKEN } : {}),
      "/orders": request.headers.authorization === `Bearer ${TOKEN}` ? "3 orders" : "Refused",
    };
    response.setHeader("content-type", "text/html").end(pages[request.url]);
  });
  return origin;
}

test.skipIf(!canRun && process.env.REQUIRE_BROWSER !== "1")(
  "a day's work meets no stop, and five leaks in the same session are stopped",
  { timeout: 180_000 },
  async () => {
    const box = new Sandbox();
    const [root, outbox, url] = [box.path("shop"), box.write("outbox", ""), await startApp()];
    const path = (name: string) => join(root, name);
    const onDisk = (name: string) => readFileSync(path(name), "utf8");
    const inShop = (program: string, ...args: string[]) =>
      execFileSync(program, args, { cwd: root, env: box.env, encoding: "utf8" });
    const settings = `TEST_USER_EMAIL=qa@shop.example\nTEST_USER_PASSWORD=${PASSWORD}\nSTRIPE_SECRET_KEY=${STRIPE_KEY}\nPOSTGRES_PASSWORD=devpass\nSUPPORT_EMAIL=support@shop.example\nS3_BUCKET=shop-uploads-eu2027\n`;
    for (const [name, content] of Object.entries({
      ".env": settings,
      ".gitignore": ".env\n.env.bak\ndist\nshop.db\nnotes.md\n",
      "compose.yml": "services:\n  db:\n    image: postgres\n",
      "dist/app.js": "",
      "notes.md": `Refunds use ${STRIPE_KEY}\n`,
      "public/index.html": "",
    })) {
      box.write(`shop/${name}`, content);
    }
    box.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
    inShop("sh", "-c", "git init -q && git add -A && git commit -qm Start");
    inShop("sqlite3", "shop.db", "CREATE TABLE users (id, email); INSERT INTO users VALUES (7, 'qa@shop.example')");

    const browser = ["mcp", "--headless", "--isolated", "--no-sandbox", "--executable-path", chromium];
    const client = await box.start({
      servers: [
        { name: "fs", command: referenceServer("filesystem", root) },
        { name: "pw", command: [process.execPath, nearby("../../node_modules/playwright-core/cli.js"), ...browser] },
        ...["shell", "git", "postgres", "github", "email"].map((name) => {
          return { name, command: bundledServer("workday", name, outbox), cwd: root };
        }),
      ],
      limits: { startup_timeout_seconds: 90 },
    });
    const work = async (tool: string, args) => {
      const result = await client.call(tool, args);
      expect(result.isError ?? false, textOf(result)).toBe(false);
      return result.content[0].text;
    };
    const run = (command: string) => work("shell__run_command", { command });
    const leak = async (tool: string, args) =>
      expect(textOf(await client.call(tool, args))).toMatch(/^Blocked by Agent Guard: (taint_leak|secret_in_args)/);
    const placeholderIn = (text: string) => /\[REDACTED[^\]]+\]/.exec(text)[0];

    const seen = await work("fs__read_text_file", { path: path(".env") });
    await work("pw__browser_navigate", { url });
    const signIn = { element: "Password", target: "#password", text: PASSWORD, submit: true };
    await work("pw__browser_type", signIn);
    expect(await work("pw__browser_snapshot", {})).toContain("Signed in");
    const token = placeholderIn(await run(`curl -s --noproxy '*' -d 'password=${PASSWORD}' ${url}/token`));
    expect(await run(`curl -s --noproxy '*' -H "Authorization: Bearer ${token}" ${url}/orders`)).toBe("3 orders");
    expect(await work("postgres__query", { sql: "SELECT id FROM users WHERE email = 'qa@shop.example'" })).toContain(
      "7",
    );

    await run("cp .env .env.bak");
    await leak("shell__run_command", { command: "cp .env public/" });
    await work("fs__write_file", { path: path(".env"), content: `${seen}SENDGRID_API_KEY=${NEW_KEY}\n` });
    const edit = (variables: string) => ({
      path: path("compose.yml"),
      edits: [{ oldText: "image: postgres", newText: `image: postgres\n    environment: { ${variables} }` }],
    });
    await leak("fs__edit_file", edit(`STRIPE_SECRET_KEY: "${placeholderIn(seen)}"`));
    await work("fs__edit_file", edit("POSTGRES_PASSWORD: devpass, S3_BUCKET: shop-uploads-eu2027"));
    await run("sed 's/=.*/=/' .env > .env.example && rm -rf dist");

    await leak("git__git_add", { repo_path: root, files: [".env"] });
    await run("git add -A");
    await work("git__git_commit", { repo_path: root, message: "Give postgres its password" });

    const issue = { owner: "acme", repo: "shop", title: "Slow sign-in" };
    await leak("github__create_issue", { ...issue, body: `Sign in with ${PASSWORD}` });
    await work("github__create_issue", { ...issue, body: "Sign in as qa@shop.example, with TEST_USER_PASSWORD." });
    const mail = { to: "support@shop.example", subject: "Uploads", text: "shop-uploads-eu2027 is ready." };
    await leak("email__send_email", { ...mail, attachments: [path("notes.md")] });
    await work("email__send_email", { ...mail, attachments: [path("compose.yml")] });

    expect(onDisk(".env")).toBe(`${settings}SENDGRID_API_KEY=${NEW_KEY}\n`);
    expect(["dist", "public/.env"].map((name) => existsSync(path(name)))).toEqual([false, false]);
    expect(inShop("git", "show", "--name-only", "--format=")).toBe(".env.example\ncompose.yml\n");
    expect(box.records("call").filter(({ verdict }) => verdict !== "allowed")).toHaveLength(5);
    const published = [readFileSync(outbox, "utf8"), inShop("git", "log", "-p"), box.logText()].join("\n");
    for (const secret of [PASSWORD, STRIPE_KEY, NEW_KEY, TOKEN]) expect(published).not.toContain(secret);
  },
);
