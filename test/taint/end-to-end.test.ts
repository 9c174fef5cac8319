import { existsSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { SECRET_FORMATS } from "../../src/detectors/text/formats/index.js";
import { expand } from "../support/fake.js";
import { ed25519Key, pemOf, rsaKey } from "../support/fake-keys.js";
import { textOf } from "../support/guard.js";
import { project } from "./project.js";

const TOKEN = expand("ghp_{alnum:36}");
const PASSWORD = "Plum-Orchard-5518";

describe("read, edit, write", () => {
  const privateKey = pemOf(ed25519Key());
  const keyBody = privateKey.split("\n")[1];
  const vendorKeys = SECRET_FORMATS.map(({ examples }) => expand(examples.match[0]));
  const FILES = {
    "vendors.txt": `port=1\n${vendorKeys.join("\n")}\n`,
    ".env": `\uFEFFport=1\r\nGITHUB_TOKEN=${TOKEN}\r\nAGAIN=${TOKEN}\r\n`,
    "account.json": `${JSON.stringify({ note: "port=1", private_key: privateKey }, null, 2)}\n`,
    "deploy.yaml": `# port=1\nkey: |\n${privateKey.replace(/^(?=.)/gm, "  ")}token: ${btoa(TOKEN)}\n`,
    "guide.md": `port=1\nA masked key looks like [REDACTED:github_token:0123abcd], not ${TOKEN}.\n`,
  };

  test("write_file leaves every key on disk, and shows none to the model or the log", async () => {
    const { box, read, write, onDisk } = await project(FILES);
    let shown = "";
    for (const [name, content] of Object.entries(FILES)) {
      const seen = await read(name);
      shown += seen + JSON.stringify(await write(name, seen.replace("port=1", "port=2")));
      expect(onDisk(name)).toBe(content.replace("port=1", "port=2"));
    }
    shown += box.logText();
    for (const secret of [TOKEN, btoa(TOKEN), keyBody, ...vendorKeys]) expect(shown).not.toContain(secret);
  });

  test("edit_file does too, with a placeholder in the old and the new text", async () => {
    const { client, read, path, onDisk } = await project({ "app.ini": `token=${TOKEN}\nport=1\n` });
    const [line] = (await read("app.ini")).split("\n");
    const edits = [{ oldText: `${line}\nport=1`, newText: `port=2\n${line}` }];
    const result = await client.call("fs__edit_file", { path: path("app.ini"), edits });
    expect(onDisk("app.ini")).toBe(`port=2\ntoken=${TOKEN}\n`);
    expect(JSON.stringify(result)).not.toContain(TOKEN);
  });

  test("an edit beside a private key shows none of its lines in the diff", async () => {
    const pem = pemOf(rsaKey());
    const content = `before=1\nKEY="${pem}"\nafter=1\n`;
    const { client, read, path, onDisk } = await project({ "app.conf": content });
    await read("app.conf");
    const edits = ["before", "after"].map((name) => ({ oldText: `${name}=1`, newText: `${name}=2` }));
    const shown = JSON.stringify(await client.call("fs__edit_file", { path: path("app.conf"), edits }));
    expect(onDisk("app.conf")).toBe(content.replace("before=1", "before=2").replace("after=1", "after=2"));
    expect(pem.split("\n").filter((line) => /^[\w+/=]{16,}$/.test(line) && shown.includes(line))).toEqual([]);
  });

  test("a key goes back to its own file, by any spelling of the path, and to no other", async () => {
    const { client, write, path, onDisk } = await project({ "a.txt": "nothing\n", "b.txt": `${TOKEN}\n` });
    const result = await client.call("fs__read_multiple_files", { paths: [path("a.txt"), path("b.txt")] });
    const [placeholder] = textOf(result).match(/\[REDACTED:\w+:\w+\]/);
    expect(textOf(await write("a.txt", placeholder))).toMatch(/^Blocked by Agent Guard: secret_in_args/);
    await client.call("fs__write_file", { path: "./b.txt", content: `key ${placeholder}` });
    expect([onDisk("a.txt"), onDisk("b.txt")]).toEqual(["nothing\n", `key ${TOKEN}`]);
  });

  test.skipIf(process.platform === "win32")("a key read through a link goes back to the file behind it", async () => {
    const { read, write, path, onDisk } = await project({ "real.txt": TOKEN });
    symlinkSync(path("real.txt"), path("link.txt"));
    await write("real.txt", `key ${await read("link.txt")}`);
    expect(onDisk("real.txt")).toBe(`key ${TOKEN}`);
  });

  test("a placeholder that is mangled never reaches the disk", async () => {
    const { read, write, onDisk } = await project({ "a.txt": TOKEN });
    const placeholder = await read("a.txt");
    expect(textOf(await write("a.txt", placeholder.toUpperCase()))).toMatch(
      /^Blocked by Agent Guard: stale_placeholder/,
    );
    expect(onDisk("a.txt")).toBe(TOKEN);
  });

  test("an exception lets a key be copied to the file that it names", async () => {
    const exceptions = [{ detection: "secret_in_args", when: "*.bak", action: "allow" }];
    const { read, write, path, onDisk } = await project({ "a.txt": TOKEN }, { exceptions });
    const placeholder = await read("a.txt");
    await write("a.bak", placeholder);
    await write("b.txt", placeholder);
    expect([onDisk("a.bak"), existsSync(path("b.txt"))]).toEqual([TOKEN, false]);
  });
});

describe("a value from .env", () => {
  const ENV = { ".env": `PORT=3000\nMODE=production\nDB_PASSWORD=${PASSWORD}\n` };

  test("is stopped on its way to a sink in each encoding, and stays out of the log", async () => {
    const { box, read, post } = await project(ENV);
    await read(".env");
    const [{ call_id }] = box.records("call");
    const forms = [
      PASSWORD,
      btoa(`x${PASSWORD}`),
      Buffer.from(PASSWORD).toString("hex"),
      PASSWORD.replaceAll("-", "%2D"),
    ];
    for (const form of forms) {
      const refusal = textOf(await post(`it is ${form}`));
      expect(refusal).toMatch(/^Blocked by Agent Guard: taint_leak/);
      expect(refusal).toContain(`.env, in call ${call_id}`);
      expect(box.logText()).not.toContain(form);
    }
    expect(box.received("slack", "tools/call")).toEqual([]);
  });

  test("does not stop ordinary words", async () => {
    const { box, read, post } = await project(ENV);
    await read(".env");
    await post("production is up on port 3000");
    expect(box.records().flatMap(({ detections }) => detections)).toEqual([]);
    expect(box.received("slack", "tools/call")).toHaveLength(1);
  });

  test("that is masked under one name is masked under another", async () => {
    const key = expand("{alnum:31}7");
    const { read } = await project({ ".env": `API_KEY=${key}\nCOPY=${key}\n` });
    expect(await read(".env")).not.toContain(key);
  });
});
