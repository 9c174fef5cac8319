import { createHmac } from "node:crypto";
import { describe, expect, test } from "vitest";
import { expand } from "../support/fake.js";
import { callTo, mentionsIn, newPlaceholders, resource } from "./session.js";

const SECRET = expand("{alnum:32}");
const READ = callTo("fs__read_file", { path: "/srv/app/.env" });

function mask(placeholders, from, text: string, secret = SECRET) {
  const start = text.indexOf(secret);
  return placeholders.issue(from, text, { start, end: start + secret.length, rule: "api_key" }).placeholder;
}

function write(placeholders, content: string, args = { path: "/srv/app/.env" }, tool = "fs__write_file") {
  return mentionsIn(placeholders, callTo(tool, { ...args, content }), content);
}

function masked() {
  const placeholders = newPlaceholders();
  return { placeholders, placeholder: mask(placeholders, READ, `KEY=${SECRET}`) };
}

test("a placeholder is stable for a value, and differs between users", () => {
  const { placeholders, placeholder } = masked();
  expect(placeholder).toMatch(/^\[REDACTED:api_key:[\da-f]{8}\]$/);
  expect(mask(placeholders, undefined, `again ${SECRET}`)).toBe(placeholder);
  expect(masked().placeholder).not.toBe(placeholder);
});

test("two secrets whose tags collide each get their own", () => {
  const key = Buffer.from("fixed");
  const pair = ["secret-30876", "secret-53829"];
  const tags = pair.map((secret) => createHmac("sha256", key).update(`0:${secret}`).digest("hex").slice(0, 8));
  expect(tags[0]).toBe(tags[1]);
  const placeholders = newPlaceholders(key);
  const text = pair.map((secret) => mask(placeholders, READ, secret, secret)).join(" ");
  expect(write(placeholders, text).map(({ original }) => original)).toEqual(pair);
});

describe("a write-back", () => {
  test.each([
    ["fs__write_file", { path: "/srv/app/.env" }, true],
    ["fs__write_file", { file_path: "./config/../.env", encoding: "utf8" }, true],
    ["fs__write_file", { path: "/srv/app/.env.bak" }, false],
    ["fs__write_file", { path: "/srv/app/.env", backup_path: "/srv/app/public/env" }, false],
    ["fs__write_file", { path: "/srv/app/.env", url: "https://example.com/" }, false],
    ["fs__mail_file", { path: "/srv/app/.env", to: "ann@example.com" }, false],
    ["fs__search_and_replace", { path: "/srv/app/.env" }, true],
    ["fs__put", { destination: "/srv/app/.env" }, true],
    ["fs__add_file_comment", { path: "/srv/app/.env" }, false],
    ["fs__run", { command: "tee /srv/app/.env" }, false],
    ["other__write_file", { path: "/srv/app/.env" }, false],
  ])("%s %j: %s", (tool, args, writeBack) => {
    const { placeholders, placeholder } = masked();
    expect(write(placeholders, `A=${placeholder}\n`, args, tool)).toEqual([
      { kind: "issued", start: 2, end: 2 + placeholder.length, rule: "api_key", original: SECRET, writeBack },
    ]);
  });

  test.each([
    ["a resource", resource("fs", "file:///srv/app/.env"), true],
    ["one shell command", callTo("fs__run", { command: "cat .env" }), true],
    ["several shell commands", callTo("fs__run", { command: "cat .env; printenv" }), false],
    ["a search", callTo("fs__search_text", { path: "/srv/app/.env" }), false],
    ["no call", undefined, false],
  ])("after reading through %s", (_, from, writeBack) => {
    const placeholders = newPlaceholders();
    expect(write(placeholders, mask(placeholders, from, SECRET))).toMatchObject([{ writeBack }]);
  });

  test.each([
    [`a.txt:\nnothing\n\n---\nb.txt:\n${SECRET}\n`, [false, true]],
    [`a.txt:\nb.txt:\n${SECRET}\n\n---\nb.txt:\nnothing\n`, [false, false]],
    [`nothing ${SECRET}`, [false, false]],
  ])("after reading two files as %#", (text, expected) => {
    const placeholders = newPlaceholders();
    const paths = ["a.txt", "b.txt"];
    const placeholder = mask(placeholders, callTo("fs__read_multiple_files", { paths }), text);
    expect(paths.map((path) => write(placeholders, placeholder, { path })[0].writeBack)).toEqual(expected);
  });
});

describe("a secret with line breaks", () => {
  const raw = expand("{alnum:20}\n{alnum:20}");
  const escaped = JSON.stringify(raw).slice(1, -1);
  const file = (value: string) => `{"private_key": "${value}"}`;
  test.each([
    ["a JSON file, written whole", file(escaped), escaped, file, escaped],
    ["a JSON file, edited in part", file(escaped), escaped, (key) => `_key": "${key}"`, escaped],
    ["a page printed inside JSON", JSON.stringify({ body: `key:\n${raw}` }), escaped, (key) => `key:\n${key}`, raw],
    ["a quoted value printed inside JSON", JSON.stringify({ body: `K="${raw}"` }), escaped, (key) => `K="${key}"`, raw],
    ["a page written back inside JSON", `key:\n${raw}`, raw, (key) => `{"body": "key:\\n${key}"}`, escaped],
    ["a dotenv file", `K="${escaped}"`, escaped, (key) => `K=${key}`, escaped],
  ])("is spelt rightly for %s", (_, text, secret, rewrite, expected) => {
    const placeholders = newPlaceholders();
    const content = rewrite(mask(placeholders, READ, text, secret));
    expect(write(placeholders, content)).toMatchObject([{ original: expected, writeBack: true }]);
  });
});

describe("text that is not an intact placeholder of ours", () => {
  test("is stale if it has the form, until a result shows it as literal text", () => {
    const { placeholders } = masked();
    const foreign = "[REDACTED:api_key:0123abcd]";
    expect(write(placeholders, foreign)).toEqual([{ kind: "stale", start: 0, end: foreign.length }]);
    placeholders.noteLiterals(`as in ${foreign}`);
    expect(write(placeholders, foreign)).toEqual([]);
  });

  test("our own placeholder, found in a file, stays text there and is still restored at home", () => {
    const { placeholders, placeholder } = masked();
    placeholders.noteLiterals(placeholder, callTo("fs__read_file", { path: "notes.md" }));
    expect(write(placeholders, placeholder, { path: "notes.md" })).toEqual([]);
    expect(write(placeholders, placeholder, { path: "other.md" })).toMatchObject([{ writeBack: false }]);
    expect(write(placeholders, placeholder)).toMatchObject([{ writeBack: true }]);
  });

  test.each([
    ["upper case", (text) => text.toUpperCase()],
    ["lower case", (text) => text.toLowerCase()],
    ["percent encoding", encodeURIComponent],
    ["no rule", (text) => text.replace("api_key:", "")],
    ["another rule", (text) => text.replace("api_key", "token")],
    ["no tag", (text) => text.replace(/:\w{8}\]/, "]")],
    ["no brackets", (text) => text.slice(1, -1)],
    ["spaces", (text) => text.replaceAll(":", ": ")],
    ["Markdown escapes", (text) => text.replace(/[[\]_]/g, "\\$&")],
  ])("is stale when ours has %s", (_, mangle) => {
    const { placeholders, placeholder } = masked();
    expect(write(placeholders, `KEY=${mangle(placeholder)}\n`)).toMatchObject([{ kind: "stale" }]);
  });

  test.each(['log("[REDACTED]")', "[REDACTED:email]", "[REDACTED:<rule>:<8 hex>]", "redacted deadbeef", "unredacted"])(
    "passes as %s",
    (text) => expect(write(masked().placeholders, text)).toEqual([]),
  );
});
