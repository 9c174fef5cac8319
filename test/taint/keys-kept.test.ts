import {
  appendFileSync,
  chmodSync,
  linkSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { expand } from "../support/fake.js";
import { pemOf, rsaKey } from "../support/fake-keys.js";
import { textOf } from "../support/guard.js";
import { project } from "./project.js";

const TOKEN = expand("ghp_{alnum:36}");
const LABELLED = expand("{alnum:31}7");
const ENV = `PORT=1\nGITHUB_TOKEN=${TOKEN}\nAPI_KEY=${LABELLED}\n`;
const EDITED = ENV.replace("PORT=1", "PORT=2");
const PEM = pemOf(rsaKey());
const BODY = PEM.split("\n").slice(1, -2);

const edited = (text) => text.replace("PORT=1", "PORT=2");
const indented = (text) => text.replace(/^(?=.)/gm, "  ");
const shownLines = (text) => BODY.filter((line) => line.length > 12 && text.includes(line));
const isPosix = process.platform !== "win32";

describe("a private key", () => {
  test("keeps its lines, and comes back under a new indentation", async () => {
    const yaml = `key: |\n${indented(PEM)}`;
    const { read, write, onDisk } = await project({ "a.yaml": yaml });
    const seen = await read("a.yaml");
    expect([seen.split("\n").length, shownLines(seen)]).toEqual([yaml.split("\n").length, []]);
    await write("a.yaml", `tls:\n${indented(seen)}`);
    expect(onDisk("a.yaml")).toBe(`tls:\n${indented(yaml)}`);
  });

  test("comes back without the numbers that a server put before its lines", async () => {
    const { run, write, onDisk } = await project({ "a.txt": PEM });
    const seen = await run(
      "cat -n a.txt",
      PEM.replace(/^(?=.)/gm, (_, at) => `${String(at).padStart(6)}\t`),
    );
    await write("a.txt", `# note\n${seen.replace(/^ *\d+\t/gm, "")}`);
    expect(onDisk("a.txt")).toBe(`# note\n${PEM}`);
  });

  test.each([
    ["its middle", (lines) => lines.slice(5, 20).join("\n")],
    ["one line", (lines) => lines[7]],
    ["its middle in base64", (lines) => btoa(lines.slice(5, 9).join("\n"))],
  ])("is masked when a command shows only %s", async (_, cut) => {
    const { run } = await project({ "secrets/a.txt": PEM, "notes.txt": PEM });
    const output = cut(PEM.split("\n"));
    const file = output.includes(BODY[6]) ? "notes.txt" : "secrets/a.txt";
    const seen = await run(`sed -n 5,20p ${file}`, output);
    expect(shownLines(seen + Buffer.from(seen.replace(/\[.*?\]/g, ""), "base64"))).toEqual([]);
    expect(seen).toContain("[REDACTED:private_key:");
  });

  test("does not make its own public key a secret", async () => {
    const certificate = `-----BEGIN CERTIFICATE-----\n${BODY.slice(1, 4).join("\n")}\n-----END CERTIFICATE-----\n`;
    const { read, post } = await project({ "a.txt": PEM, "a.crt": certificate });
    await read("a.txt");
    expect([await read("a.crt"), textOf(await post(certificate))]).toEqual([certificate, "ok"]);
  });
});

describe("a placeholder", () => {
  test("is the same after a restart, and is restored from its file without another read", async () => {
    const { read, write, restart, onDisk } = await project({ "app.ini": ENV });
    const seen = await read("app.ini");
    await restart();
    await write("app.ini", edited(seen));
    expect([onDisk("app.ini"), await read("app.ini")]).toEqual([EDITED, edited(seen)]);
  });

  test("is restored through another server, but not for a repository, a sink or an upload with the same path", async () => {
    const { box, read, call, path, onDisk } = await project({ "app.ini": ENV }, { second: true });
    const content = edited(await read("app.ini"));
    await call("other__write_file", { path: path("app.ini"), content });
    expect(onDisk("app.ini")).toBe(EDITED);

    const tools = { write_file: {}, post_file: {}, upload_and_save_file: {} };
    const client = await box.start({ servers: [box.mock("hub", { tools })] });
    const args = { path: path("app.ini"), content };
    await client.call("hub__write_file", { ...args, owner: "acme", repo: "shop" });
    for (const tool of ["post_file", "upload_and_save_file"]) await client.call(`hub__${tool}`, args);
    expect(box.received("hub", "tools/call")).toEqual([]);
  });

  test("that a note quotes is still restored in its own file, and is stale where the key cannot be seen", async () => {
    const { box, read, write, restart, path, onDisk } = await project({ "app.ini": ENV });
    const seen = await read("app.ini");
    writeFileSync(path("notes.md"), seen);
    await restart();
    await read("notes.md");
    await write("app.ini", edited(seen));
    await write("notes.md", edited(seen));
    expect([onDisk("app.ini"), onDisk("notes.md")]).toEqual([EDITED, edited(seen)]);

    const client = await box.start({
      servers: [box.mock("wiki", { tools: { get_page: { text: seen }, save_page: {} } })],
    });
    await client.call("wiki__get_page", { id: "notes" });
    expect(textOf(await client.call("wiki__save_page", { id: "runbook", content: seen }))).toContain(
      "stale_placeholder",
    );
  });

  test("of another user is not written over a key, though a page really held it", async () => {
    const foreign = "GITHUB_TOKEN=[REDACTED:github_token:0123abcd]\n";
    const { read, write, onDisk } = await project({ "app.ini": ENV, "guide.md": foreign });
    await read("guide.md");
    expect(textOf(await write("app.ini", foreign))).toContain("stale_placeholder");
    await write("copy.md", foreign);
    expect([onDisk("app.ini"), onDisk("copy.md")]).toEqual([ENV, foreign]);
  });

  test.each([
    ["a backslash", `{"port": "PORT=1", "password": "${LABELLED}\\\\${LABELLED}"}`],
    ["escaped slashes", JSON.stringify({ port: "PORT=1", private_key: PEM }).replaceAll("/", "\\/")],
  ])("for a value with %s is spelt as its file has it, in an edit and in a write", async (_, json) => {
    const { read, write, call, path, onDisk, questions } = await project({ "a.json": json });
    const seen = await read("a.json");
    const placeholder = seen.match(/\[REDACTED.*?\]/g).at(-1);
    const edit = await call("fs__edit_file", {
      path: path("a.json"),
      edits: [{ oldText: placeholder, newText: placeholder }],
    });
    await write("a.json", edited(seen));
    expect([edit.isError, onDisk("a.json"), questions]).toEqual([undefined, edited(json), []]);
  });

  test.each(["latin1", "utf16le"])("masks a blob in %s, and is restored in it", async (encoding) => {
    const bytes = Buffer.from(`${encoding === "latin1" ? "" : "\uFEFF"}# é\n${ENV}`, encoding);
    const { call, write, path, onDisk } = await project({ "app.ini": bytes });
    const { content } = await call("fs__read_media_file", { path: path("app.ini") });
    const blob = content[0].data ?? content[0].resource.blob;
    expect(Buffer.from(blob, "base64").toString(encoding)).toMatch(/é\nPORT=1\nGITHUB_TOKEN=\[REDACTED:/);
    await write("app.ini", blob);
    expect(onDisk("app.ini")).toBe(bytes.toString("base64"));
  });

  test("inside a blob is restored, and is stopped on its way anywhere else", async () => {
    const { box, call, write, run, path, onDisk } = await project({ "app.ini": ENV });
    const { content } = await call("fs__read_media_file", { path: path("app.ini") });
    const blob = content[0].data ?? content[0].resource.blob;
    expect(atob(blob)).toContain("[REDACTED:");
    await run(`echo ${blob} | base64 -d > app.ini`);
    expect(box.receivedLines("shell").at(-1)).toContain(btoa(ENV));
    expect(await run(`echo ${blob} | base64 -d > copy.txt`)).toMatch(/^Blocked by Agent Guard: secret_in_args/);
    expect(textOf(await write("copy.txt", blob))).toMatch(/^Blocked by Agent Guard: secret_in_args/);
    await write("app.ini", blob);
    expect(atob(onDisk("app.ini"))).toBe(ENV);
  });
});

describe("an overwrite that would drop a masked key", () => {
  test("asks, also after a restart, and the key stays when the answer is no", async () => {
    const { read, write, restart, onDisk, questions } = await project({ ".env": ENV });
    const seen = await read(".env");
    await write(".env", seen.replace(/^API_KEY.*\n/m, ""));
    await restart();
    await write(".env", "PORT=2\n");
    expect(questions).toEqual(Array(2).fill(expect.stringMatching(/masked_key_dropped.*\n.*\.env/)));
    expect(onDisk(".env")).toBe(ENV);
  });

  test("asks for the lines that a partial read never showed", async () => {
    const { read, write, onDisk, questions } = await project({ "a.txt": PEM });
    await write("a.txt", await read("a.txt", { head: 20 }));
    expect([questions.length, onDisk("a.txt")]).toEqual([1, PEM]);
  });

  test("by a command asks once, unless the keys stay somewhere", async () => {
    const cases = [
      ["echo PORT=2 > .env", 1],
      ["cat .env; printf x | tee .env", 1],
      ["cp .env.example .env", 1],
      ["cp .env /dev/null; echo > .env", 1],
      ["cat .env; cp .env.example other.txt; echo > .env", 1],
      ["mv .env.example .env", 1],
      ["echo DEBUG=1 >> .env", 0],
      ["cp -n .env.example .env", 0],
      ["cp saved.txt .env", 0],
      ["cp .env .env.old && echo PORT=2 > .env", 0],
      ["sed s/=1/=2/ .env > next.txt && mv next.txt .env", 0],
      ["sed -i s/=1/=2/ .env", 0],
    ];
    const { box, read, call, path, questions } = await project({ "README.md": "" });
    for (const [at, [command, count]] of cases.entries()) {
      const env = `PORT=1\nGITHUB_TOKEN=${expand("ghp_{alnum:36}", at)}\nAPI_KEY=${expand("{alnum:31}7", at)}\n`;
      for (const [name, text] of Object.entries({ ".env": env, ".env.example": "PORT=\n", "saved.txt": env }))
        box.write(`app/${at}/${name}`, text);
      await read(`${at}/.env`);
      await call("shell__run", { command, cwd: path(`${at}`) });
      expect.soft(questions.splice(0), command).toHaveLength(count);
    }
  });

  test("passes as an edit that names the placeholder, and for a file that was never masked", async () => {
    const { read, write, call, path, onDisk, questions } = await project({ ".env": ENV, "unread.txt": ENV });
    const [oldText] = (await read(".env")).match(/^GITHUB_TOKEN.*\n/m);
    await call("fs__edit_file", { path: path(".env"), edits: [{ oldText, newText: "" }] });
    await write(".env", edited(await read(".env")));
    await write("unread.txt", "nothing");
    expect([onDisk(".env"), onDisk("unread.txt"), questions]).toEqual([`PORT=2\nAPI_KEY=${LABELLED}\n`, "nothing", []]);
  });
});

describe("a placeholder that reaches the disk behind the guard's back", () => {
  const replace = (file, content, mode = 0o644) => {
    writeFileSync(`${file}.tmp`, content, { mode });
    renameSync(`${file}.tmp`, file);
  };

  test.each([
    ["in place", (file, seen) => writeFileSync(file, edited(seen)), EDITED],
    ["by a rename", (file, seen) => replace(file, edited(seen)), EDITED],
    ["after a removal", (file, seen) => [rmSync(file), writeFileSync(file, edited(seen))], EDITED],
    ["at the end", (file, seen) => appendFileSync(file, `COPY=${seen.match(/\[.*?\]/)}`), `${ENV}COPY=${TOKEN}`],
    [
      "with CRLF and a BOM",
      (file, seen) => writeFileSync(file, `\uFEFF${seen.replaceAll("\n", "\r\n")}é`),
      `\uFEFF${ENV.replaceAll("\n", "\r\n")}é`,
    ],
    ["in upper case", (file, seen) => writeFileSync(file, edited(seen).toUpperCase()), EDITED],
  ])("%s is replaced by its value, and that is recorded", async (_, save, expected) => {
    const { box, read, path, onDisk } = await project({ ".env": ENV });
    save(path(".env"), await read(".env"));
    await expect.poll(() => onDisk(".env")).toBe(expected);
    await expect.poll(() => box.records("event").at(-1)).toMatchObject({ event: "placeholder_restored" });
    expect(box.logText()).not.toMatch(new RegExp(`${TOKEN}|${LABELLED}`));
  });

  test.skipIf(!isPosix)("leaves the file its mode and its links", async () => {
    const { read, path, onDisk } = await project({ ".env": ENV });
    const seen = await read(".env");
    writeFileSync(path("new"), edited(seen));
    linkSync(path("new"), path("twin"));
    chmodSync(path("new"), 0o440);
    renameSync(path("new"), path(".env"));
    await expect.poll(() => onDisk("twin")).toBe(EDITED);
    expect(statSync(path(".env")).mode & 0o777).toBe(0o440);
  });

  test.each([
    [
      "saved as UTF-16",
      Buffer.from(ENV),
      (seen) => Buffer.from(`\uFEFF${seen}`, "utf16le"),
      Buffer.from(`\uFEFF${ENV}`, "utf16le"),
    ],
    ["whose key is in Latin-1", Buffer.from(`DB=postgres://u:${LABELLED}é9@h/x`, "latin1"), (seen) => seen],
  ])("is repaired byte for byte in a file %s", async (_, before, save, after = before) => {
    const { read, path } = await project({ "app.ini": before });
    writeFileSync(path("app.ini"), save(await read("app.ini")));
    await expect.poll(() => readFileSync(path("app.ini")).toString("hex")).toBe(after.toString("hex"));
  });

  test.each([
    [
      "a file tool",
      "b.ini",
      (app) => app.call("fs__move_file", { source: app.path("old/a.ini"), destination: app.path("b.ini") }),
    ],
    [
      "a move of its folder",
      "new/a.ini",
      (app) => app.call("fs__move_file", { source: app.path("old"), destination: app.path("new") }),
    ],
    [
      "another program",
      "old/b.ini",
      async (app) => {
        await app.restart();
        renameSync(app.path("old/a.ini"), app.path("old/b.ini"));
        await expect.poll(() => app.stateText()).toContain("b.ini");
      },
    ],
  ])("is repaired after the file was renamed by %s", async (_, name, rename) => {
    const app = await project({ "old/a.ini": ENV });
    const seen = await app.read("old/a.ini");
    await rename(app);
    await app.write(name, "PORT=2\n");
    writeFileSync(app.path(name), edited(seen));
    await expect.poll(() => app.onDisk(name)).toBe(EDITED);
    expect(app.questions).toHaveLength(1);
  });

  test("is repaired in a file that never stops changing", async () => {
    const { box, read, path } = await project({ ".env": ENV });
    writeFileSync(path(".env"), await read(".env"));
    const appending = setInterval(() => appendFileSync(path(".env"), "#\n"), 20);
    onTestFinished(() => clearInterval(appending));
    await expect.poll(() => box.logText()).toContain("placeholder_restored");
  });

  test.skipIf(!isPosix)("is repaired where a save has turned a link into a file", async () => {
    const { read, path, onDisk } = await project({ "real.ini": ENV });
    symlinkSync(path("real.ini"), path("link.ini"));
    replace(path("link.ini"), edited(await read("link.ini")));
    await expect.poll(() => onDisk("link.ini")).toBe(EDITED);
  });

  test("is repaired in a sensitive file after more files were masked than are watched", async () => {
    const names = Array.from({ length: 1100 }, (_, n) => `many/${n}.txt`);
    const others = names.map((name, n) => [name, expand("ghp_{alnum:36}", n + 1)]);
    const { box, read, call, path, onDisk } = await project({ ".env": ENV, ...Object.fromEntries(others) });
    const seen = await read(".env");
    await call("fs__read_multiple_files", { paths: names.map(path) });
    writeFileSync(path(".env"), edited(seen));
    await expect.poll(() => onDisk(".env")).toBe(EDITED);
    await expect.poll(() => readdirSync(box.path(".agent-guard/masked-files"))).toHaveLength(1000);
  });

  test("is repaired before the guard exits, and by a later run that has read nothing", async () => {
    const { read, restart, path, onDisk } = await project({ ".env": ENV });
    const seen = await read(".env");
    for (const port of [2, 3]) {
      writeFileSync(path(".env"), seen.replace("PORT=1", `PORT=${port}`));
      await restart();
      expect(onDisk(".env")).toBe(ENV.replace("PORT=1", `PORT=${port}`));
    }
  });

  test.each([
    ["grep -rn TOKEN .", `./config/app.ini:2:GITHUB_TOKEN=${TOKEN}`, "config/app.ini"],
    ["git diff", `--- a/config/app.ini\n+++ b/config/app.ini\n+GITHUB_TOKEN=${TOKEN}`, "config/app.ini"],
    ["printenv", `GITHUB_TOKEN=${TOKEN}`, ".env"],
  ])("is repaired when only the output of %s showed the file", async (command, output, name) => {
    const { run, path, onDisk } = await project({ [name]: ENV });
    const [placeholder] = (await run(command, output)).match(/\[REDACTED.*?\]/);
    writeFileSync(path(name), EDITED.replace(TOKEN, placeholder));
    await expect.poll(() => onDisk(name)).toBe(EDITED);
  });

  test.skipIf(!isPosix)("stays text in another file, and behind a link that has taken the file's place", async () => {
    const { read, restart, path, onDisk } = await project({ ".env": ENV, "b.ini": expand("gho_{alnum:36}") });
    const seen = await read(".env");
    await read("b.ini");
    for (const name of ["b.ini", "public.txt"]) writeFileSync(path(name), seen);
    rmSync(path(".env"));
    symlinkSync(path("public.txt"), path(".env"));
    await restart();
    expect([onDisk("b.ini"), onDisk("public.txt")]).toEqual([seen, seen]);
  });
});
