import { generateKeyPairSync } from "node:crypto";
import { describe, expect, test } from "vitest";
import { secretsIn } from "./support.js";

const pemOf = (kind, options, encoding) =>
  generateKeyPairSync(kind, options)
    .privateKey.export({ format: "pem", ...encoding })
    .toString()
    .trim();

const rsa = pemOf("rsa", { modulusLength: 1024 }, { type: "pkcs1" });
const lines = rsa.split("\n");

describe.each([
  ["RSA", rsa],
  ["encrypted", pemOf("rsa", { modulusLength: 1024 }, { type: "pkcs1", cipher: "aes-128-cbc", passphrase: "test" })],
  ["EC", pemOf("ec", { namedCurve: "P-256" }, { type: "sec1" })],
  ["Ed25519", pemOf("ed25519", {}, { type: "pkcs8" })],
])("a whole %s key", (_kind, pem) => {
  test.each([
    ["as it is", (key) => key],
    ["with CRLF", (key) => key.replaceAll("\n", "\r\n")],
    ["in JSON", (key) => key.replaceAll("\n", "\\n")],
    ["in JSON twice", (key) => key.replaceAll("\n", "\\\\n")],
    ["in PHP's JSON", (key) => key.replaceAll("\n", "\\n").replaceAll("/", "\\/")],
    ["indented", (key) => key.replaceAll("\n", "\n        ")],
    ["with line numbers", (key) => key.replaceAll("\n", (_, at) => `\n   ${at}\t`)],
    ["as grep prints it", (key) => key.replaceAll("\n", (_, at) => `\ndeploy/keys/server.pem:${at}:`)],
    ["with a long margin", (key) => key.replaceAll("\n", `\n${"log - ".repeat(25)}`)],
    ["as joined strings", (key) => key.replaceAll("\n", '\\n" +\n  "')],
    ["on one line", (key) => key.replaceAll("\n", " ")],
  ])("is one secret %s", (_form, write) => {
    expect(secretsIn(`private_key = "${write(pem)}"\nport = 1`)).toEqual([write(pem)]);
  });
});

test("two keys are two secrets, and the text between them stays", () => {
  expect(secretsIn(`${rsa}\nand also\n${rsa}`)).toEqual([rsa, rsa]);
});

test("a key that is cut off is masked as far as it goes", () => {
  const head = lines.slice(0, 4).join("\n");
  expect(secretsIn(`${head}\n[output truncated]`)).toEqual([head]);
  expect(secretsIn(`${head}\n${lines[4].slice(0, 9)}`)).toEqual([`${head}\n${lines[4].slice(0, 9)}`]);
});

test("the tail of a key is masked without its header", () => {
  const tail = lines.slice(-4).join("\n");
  expect(secretsIn(`$ tail -4 server.pem\n${tail}\n`)).toEqual([tail]);
});

test("a key in base64, as a cluster's config holds it, is masked", () => {
  expect(secretsIn(`client-key-data: ${btoa(rsa)}`)).toEqual([btoa(rsa)]);
});

test("code that only names the markers is left alone", () => {
  const code = `const HEADER = "${lines[0]}";\nconst body = encodeAsBase64WithLineBreaks(der);\nconst FOOTER = "${lines.at(-1)}";`;
  expect(secretsIn(code)).toEqual([]);
});
