import { hash } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { Sandbox, textOf } from "../support/guard.js";
import { project } from "./project.js";

const PASSWORD = "Plum-Orchard-5518";
const ENV = { ".env": `PORT=3000\nDB_PASSWORD=${PASSWORD}\n` };
const LEAK = /^Blocked by Agent Guard: taint_leak/;
const DAY_MS = 86_400_000;

const journalsOf = (box) =>
  readdirSync(box.path(".agent-guard/credentials")).map((name) => box.path(".agent-guard/credentials", name));

describe("a credential that was read", () => {
  test("is stopped after a restart and by a guard that was already running, and is stored nowhere", async () => {
    const { box, read, post, restart, start, stateText } = await project(ENV);
    const other = await start();
    await other.call("slack__post", { text: "hello" });
    await read(".env");
    const { call_id } = box.records("call").at(-1);
    expect(textOf(await other.call("slack__post", { text: btoa(PASSWORD) }))).toMatch(LEAK);
    await restart();
    expect(textOf(await post(`it is ${PASSWORD}`))).toContain(`.env, in call ${call_id}`);
    for (const form of [PASSWORD, btoa(PASSWORD).slice(0, -4), "Plum-O"]) expect(stateText()).not.toContain(form);
    if (process.platform !== "win32") expect(statSync(journalsOf(box)[0]).mode & 0o777).toBe(0o600);
  });

  test("may still return to its page after a restart, and the key in that page's URL is not stored", async () => {
    const box = new Sandbox();
    const key = expand("ghp_{alnum:36}");
    const content = `password: ${PASSWORD}`;
    const servers = [
      box.mock("wiki", {
        tools: { get_page: { text: content }, post_page: {} },
        resources: { [`wiki://a?key=${key}`]: content },
      }),
    ];
    const first = await box.start({ servers });
    await first.call("wiki__get_page", { id: "runbook" });
    const { resources } = (await first.request("resources/list")).result;
    await first.request("resources/read", { uri: resources[0].uri });
    const second = await box.start();
    const save = async (id) => textOf(await second.call("wiki__post_page", { id, content }));
    expect([await save("runbook"), await save("news")]).toEqual(["ok", expect.stringMatching(LEAK)]);
    const saved = readFileSync(journalsOf(box)[0], "utf8");
    expect(saved).toContain("wiki://a?key=[REDACTED]");
    expect(saved).not.toContain(key);
  });

  test.each([
    ["12,000 addresses", "secret-users.csv", (n) => `user${n}@example.com`],
    [
      "a log of more tokens than the store holds",
      "app.log",
      (n) => `token=ghp_${hash("sha256", `${n}`, "base64").replace(/\W/g, "").slice(0, 36)}`,
      51_000,
    ],
  ])("outlasts %s", { timeout: 240_000 }, async (_, name, row, length = 12_000) => {
    const { read, post, restart } = await project({
      ...ENV,
      [name]: Array.from({ length }, (_, n) => row(n)).join("\n"),
    });
    await read(".env");
    await read(name);
    expect(textOf(await post(PASSWORD))).toMatch(LEAK);
    await restart();
    expect(textOf(await post(PASSWORD))).toMatch(LEAK);
  });

  test("is masked again when it comes back without its label, or encoded, also in a later run", async () => {
    const key = expand("{alnum:31}7");
    const { read, run, restart } = await project({ "app.ini": `api_key=${key}\n` });
    await read("app.ini");
    await restart();
    for (const form of [key, btoa(`${key}\n`), Buffer.from(key).toString("hex")]) {
      expect(await run("./report.sh", `got ${form}`)).toMatch(/^got \[REDACTED:[\w:]+\]\w{0,2}=*$/);
    }
  });

  test("is known from its file when a command shows it without its name", async () => {
    const { run, post } = await project({
      ".env": `${"# a comment\n".repeat(60)}DB_PASSWORD=orchard plum\nADMIN_PASSWORD=marmalade\n`,
    });
    await run("cut -d= -f2 .env", `${"# a comment\n".repeat(60)}orchard plum\nmarmalade\n`);
    expect(textOf(await post("try marmalade"))).toMatch(LEAK);
  });

  test("lasts one session under remember_days: 0, and nothing of it is written", async () => {
    const { box, read, post, restart } = await project(ENV, { taint: { remember_days: 0 } });
    await read(".env");
    expect(textOf(await post(PASSWORD))).toMatch(LEAK);
    await restart();
    expect([textOf(await post(PASSWORD)), existsSync(box.path(".agent-guard/credentials"))]).toEqual(["ok", false]);
  });

  test.each([
    [6, true],
    [8, false],
  ])("%i days later is known: %s", async (days, isKnown) => {
    const { box, read, post, restart } = await project(ENV);
    await read(".env");
    const [today] = journalsOf(box);
    const line = JSON.parse(readFileSync(today, "utf8"));
    const aged = { ...line, read: line.read - days * DAY_MS, expires: line.expires - days * DAY_MS };
    const old = box.write(
      `.agent-guard/credentials/${new Date(aged.read).toISOString().slice(0, 10)}.jsonl`,
      `${JSON.stringify(aged)}\n`,
    );
    writeFileSync(today, "");
    await restart();
    expect([LEAK.test(textOf(await post(PASSWORD))), existsSync(old)]).toEqual([isKnown, isKnown]);
  });
});

describe("the saved credentials", () => {
  test("lose nothing to guards that start and write at once", async () => {
    const box = new Sandbox();
    box.configure({
      servers: [box.mock("m", { tools: { read: { echo: true }, post: {} } })],
      actions: { secret_in_args: "allow" },
    });
    const passwords = Array.from({ length: 4 }, (_, guard) =>
      Array.from({ length: 25 }, (_, n) => `Plum-Orchard-${guard}x${n}x`),
    );
    const clients = await Promise.all(passwords.map(() => box.start()));
    await Promise.all(passwords.flatMap((own, at) => own.map((password) => clients[at].call("m__read", { password }))));
    const later = await box.start();
    await Promise.all(passwords.flat().map((text) => later.call("m__post", { text })));
    expect(box.received("m", "tools/call").filter(({ params }) => params.name === "post")).toEqual([]);
  });

  test.each([
    ["a torn line", '{"v":1,"read":17'],
    ["zeros", "\0".repeat(5000)],
    ["JSON of another shape", 'null\n{"v":1,"source":{},"credentials":7}\n'],
  ])("survive %s, at the cost of one line on stderr", async (_, damage) => {
    const { box, read, post, restart, start } = await project({ ...ENV, "b.ini": "password=Cherry-Lane-7741" });
    await read(".env");
    appendFileSync(journalsOf(box)[0], damage);
    await restart();
    await read("b.ini");
    await restart();
    for (const password of [PASSWORD, "Cherry-Lane-7741"]) expect(textOf(await post(password))).toMatch(LEAK);
    const client = await start();
    await client.call("slack__post", { text: "hello" });
    await client.close();
    expect(client.stderr.match(/has a damaged line/g)).toHaveLength(1);
  });

  test("fall back on the session when the key is damaged or the folder cannot be written", async () => {
    const { box, client, read, post } = await project(ENV);
    box.write(".agent-guard/key.json", "");
    box.write(".agent-guard/credentials", "not a folder");
    await read(".env");
    expect(textOf(await post(PASSWORD))).toMatch(LEAK);
    await expect.poll(() => client.stderr).toMatch(/credentials.*known to this session/);
    await expect.poll(() => client.stderr).toContain("key.json was damaged");
  });
});
